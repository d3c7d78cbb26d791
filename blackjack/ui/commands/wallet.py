"""One's credits: balance, daily, rescue, gifts, statistics and history."""

from contextlib import suppress

import discord
from discord import app_commands

from blackjack.core.member import Caller
from blackjack.engine.rules import CREDIT
from blackjack.reports import history
from blackjack.tables.change import EXPECTED_PER_HUNDREDTH
from blackjack.text.words import say
from blackjack.ui.commands.tables import AmountText
from blackjack.ui.request import Ask, attachment, caller_of
from blackjack.ui.routing import Routes
from blackjack.ui.screens.buttons import pager, view_of
from blackjack.ui.screens.hands import ShowCards
from blackjack.ui.screens.table import FELT, fit
from blackjack.wallets import claims, gifts
from blackjack.worker import jobs
from blackjack.worker.pool import WorkerError

routes = Routes()

PageNumber = app_commands.Range[int, 1, 10**9]


@routes.command("balance")
async def balance(ask: Ask, member: discord.User | None = None) -> None:
    owner = ask.member_or_self(member)
    account = await claims.account_of(ask.room, owner.user_id)
    line = ask.say("wallet.balance", balance=account.balance)
    if account.held:
        line = say("wallet.held", line=line, held=account.held)
    await ask.private(line if owner is ask.caller else say("wallet.of_member", line=line, name=owner.name))


@routes.command("daily")
@routes.click("daily")
async def daily(ask: Ask) -> None:
    claim = await claims.daily(ask.room, ask.caller)
    lines = [ask.say("wallet.daily", amount=claim.amount, balance=claim.balance)]
    if claim.bonus:
        lines.append(say("wallet.streak", streak=claim.streak, bonus=claim.bonus))
    await ask.page(content="\n".join([*lines, say("wallet.next_daily", at=claim.next_at)]), view=view_of([]))


@routes.click("rescue")
async def rescue(ask: Ask) -> None:
    claim = await claims.rescue(ask.room, ask.caller)
    await ask.update(content=ask.say("wallet.rescue", amount=claim.amount, balance=claim.balance), view=None)


@routes.command("give", server_only=True)
async def give(ask: Ask, member: discord.User, amount: AmountText) -> None:
    ask.require_play_channel()
    receiver = caller_of(member)
    given = await gifts.give(ask.room, ask.caller, receiver, amount)
    await ask.public(content=ask.say("wallet.gift", sender=ask.caller.name, receiver=receiver.name, amount=given))


@routes.command("stats")
async def stats(ask: Ask, member: discord.User | None = None) -> None:
    owner = ask.member_or_self(member)
    account = await claims.account_of(ask.room, owner.user_id)
    counts = {name: getattr(account, name) for name in ("balance", "hands", "wins", "pushes", "naturals", "net")}
    lines = [ask.say("stats.body", name=owner.name, **counts)]
    if account.decisions:
        lines.append(say("stats.skill", share=account.best_moves / account.decisions, decisions=account.decisions))
    if account.hands:
        expected = round(account.expected / EXPECTED_PER_HUNDREDTH)
        lines.append(say("stats.luck", luck=account.net - expected, expected=expected))
    embed = discord.Embed(title=say("stats.title"), description="\n".join(lines), colour=FELT)
    points = [(at, credits / CREDIT) for at, credits in await history.balance_over_time(ask.room, account)]
    files = []
    if len(points) > 1:
        # The figures are worth sending even when the worker is too busy for their chart.
        with suppress(WorkerError):
            picture = await ask.room.house.worker.run(jobs.draw_balances, points, say("stats.chart"), keep_warm=True)
            files.append(attachment("balance.png", picture, say("stats.chart")))
            embed.set_image(url=files[0].uri)
    await ask.private(embed=embed, files=files)


def _history_lines(line: history.Line, show: ShowCards) -> list[str]:
    entry = line.entry
    reason = say(f"reason.{entry.reason}")
    if entry.round:
        reason = say("history.round", reason=reason, number=entry.round)
    lines = [say("history.line", reason=reason, amount=entry.amount, balance=entry.balance, at=entry.at)]
    if line.dealer:
        hands = " · ".join(show(hand.cards) for hand in line.hands)
        lines.append(say("history.cards", hands=hands, dealer=show(line.dealer)))
    return lines


async def show_history(ask: Ask, owner: Caller, page: int) -> None:
    found, has_more = await history.page_of_lines(ask.room, owner.user_id, page)

    def describe(show: ShowCards, named: bool) -> list[str]:
        whose = [say("history.of_member", name=owner.name)] if named and owner.user_id != ask.user_id else []
        return whose + ([text for line in found for text in _history_lines(line, show)] or [say("history.empty")])

    embed = discord.Embed(title=say("history.title"), description=fit(describe, ask.services.faces), colour=FELT)
    embed.set_footer(text=say("board.page", page=page))
    await ask.page(embed=embed, view=pager(f"history:{owner.user_id}", page, has_more))


@routes.command("history")
async def history_command(ask: Ask, page: PageNumber = 1) -> None:
    await show_history(ask, ask.caller, page)


@routes.click("history")
async def history_page(ask: Ask, owner: str, page: str) -> None:
    user_id = int(owner)
    if user_id != ask.user_id:
        ask.require_moderator()
    names = await ask.room.house.records.names(ask.room.server_id, [user_id])
    await show_history(ask, Caller(user_id, names.get(user_id) or owner), int(page))
