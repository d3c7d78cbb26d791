"""One's credits: balance, daily, rescue, gifts, statistics and history."""

import discord

from blackjack.core.member import Member
from blackjack.reports import history
from blackjack.ui.options import AmountText, PageNumber
from blackjack.ui.ranks import Rank
from blackjack.ui.request import Request, member_of
from blackjack.ui.routes import Routes
from blackjack.ui.screens.history import history_screen
from blackjack.ui.screens.wallet import balance_screen, daily_screen, statistics_screen
from blackjack.wallets import claims, gifts
from blackjack.wallets.accounts import account_of

routes = Routes()


@routes.command("balance")
async def balance(request: Request, member: discord.User | None = None) -> None:
    other = request.other_member(member)
    account = await account_of(request.server, (other or request.caller).user_id)
    await request.reply.private(**balance_screen(request.words, account, other))


@routes.command("daily")
@routes.click("daily")
async def daily(request: Request) -> None:
    claim = await claims.daily(request.server, request.caller)
    await request.reply.page(**daily_screen(request.words, claim))


@routes.click("rescue")
async def rescue(request: Request) -> None:
    claim = await claims.rescue(request.server, request.caller)
    text = request.words.say("wallet.rescue", amount=claim.amount, balance=claim.balance)
    await request.reply.update(content=text, view=None)


@routes.command("give", server_only=True)
async def give(request: Request, member: discord.User, amount: AmountText) -> None:
    request.require_play_channel()
    words, sender, receiver = request.words, request.caller, member_of(member)
    given = await gifts.give(request.server, sender, receiver, words.read_amount(amount))
    text = words.say("wallet.gift", sender=sender.name, receiver=receiver.name, amount=given)
    await request.reply.public(content=text)


@routes.command("stats")
async def stats(request: Request, member: discord.User | None = None) -> None:
    owner = request.other_member(member) or request.caller
    account = await account_of(request.server, owner.user_id)
    chart = await history.balance_chart(request.server, account, request.words.say("stats.chart"))
    await request.reply.private(**statistics_screen(request.words, owner.name, account, chart))


@routes.command("history")
async def history_command(request: Request, page: PageNumber = 1) -> None:
    await _show_history(request, request.caller, page)


@routes.click("history")
async def history_page(request: Request, owner: str, page: str) -> None:
    """It turns the pages of `/mod history` too."""
    if int(owner) != request.user_id:
        request.require(Rank.MODERATOR)
    await _show_history(request, await history.member_by_id(request.server, int(owner)), int(page))


async def _show_history(request: Request, owner: Member, page: int) -> None:
    found = await history.page_of_lines(request.server, owner.user_id, page)
    await request.reply.page(**history_screen(request.look, found, owner, request.user_id))
