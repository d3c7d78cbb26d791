"""One's credits: balance, daily, rescue, gifts, statistics and history."""

import discord

from blackjack.core.feats import Feat
from blackjack.core.member import Member
from blackjack.reports import balances, history
from blackjack.ui.options import AmountText, PageNumber
from blackjack.ui.payload import Payload
from blackjack.ui.ranks import Rank
from blackjack.ui.request import Request, member_of
from blackjack.ui.routes import Routes
from blackjack.ui.screens.feats import feats_screen
from blackjack.ui.screens.history import history_screen
from blackjack.ui.screens.statistics import has_record, statistics_screen
from blackjack.ui.screens.wallet import balance_screen, daily_screen, rescue_screen
from blackjack.wallets import claims, gifts
from blackjack.wallets.accounts import account_of
from storage.rows import Account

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
    await request.reply.update(**rescue_screen(request.words, claim))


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
    may_share = owner.user_id == request.user_id and has_record(account) and request.is_in_server
    await request.reply.private(**await _statistics(request, owner, account, may_share))


@routes.click("share")
async def share(request: Request) -> None:
    """It posts the figures of whoever presses it, and then goes away."""
    request.require_server()
    request.require_play_channel()
    assert request.interaction.message
    message_id = request.interaction.message.id
    account = await account_of(request.server, request.user_id)
    screen = await _statistics(request, request.caller, account, may_share=False)
    await request.reply.update(view=screen["view"])
    if request.context.shares.is_first(message_id):
        await request.reply.public(**screen)


@routes.click("feats")
async def feats(request: Request, owner: str) -> None:
    account = await account_of(request.server, int(owner))
    await request.reply.private(**feats_screen(request.words, Feat(account.feats)))


async def _statistics(request: Request, owner: Member, account: Account, may_share: bool) -> Payload:
    chart = await balances.balance_chart(request.server, account, request.words.say("stats.chart"))
    return statistics_screen(request.words, owner.name, account, chart, may_share)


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
    in_play = history.round_in_play(request.tables, owner.user_id)
    found = await history.page_of_lines(request.server, owner.user_id, page, in_play)
    await request.reply.page(**history_screen(request.look, found, owner, request.user_id))
