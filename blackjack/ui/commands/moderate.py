"""`/mod`, but for its settings. The router has already checked that the caller moderates."""

from collections.abc import Iterable

import discord
from discord import app_commands

from blackjack.moderation import bulk, closing, imports, members, new_season, sheets, undo
from blackjack.reports import history
from blackjack.text.names import clean_text
from blackjack.text.words import say
from blackjack.ui.commands.confirm import ask_to_confirm
from blackjack.ui.commands.learn import RoundNumber
from blackjack.ui.commands.tables import AmountText
from blackjack.ui.commands.wallet import PageNumber, show_history
from blackjack.ui.confirmations import Rank
from blackjack.ui.refusals import FileNotDelivered
from blackjack.ui.request import Ask, attachment, caller_of
from blackjack.ui.routing import Routes
from blackjack.ui.screens import hands
from blackjack.ui.screens.buttons import pager
from blackjack.ui.screens.moderation import describe, report
from blackjack.ui.screens.table import FELT, fit, player_name, rules_summary
from blackjack.ui.services import REQUEST_ERRORS

routes = Routes()

ReasonText = app_commands.Range[str, None, 200]
_LOG_PAGE = 5
_MOVES_IN_EMBED_LENGTH = 1500
"""What is left of a message's 6,000 characters beside the largest round."""


@routes.command("mod reset")
async def reset(ask: Ask, member: discord.User, reason: ReasonText = "") -> None:
    action = await members.reset(ask.room, ask.caller, caller_of(member), clean_text(reason))
    await ask.private(report(ask, action))


@routes.command("mod adjust")
async def adjust(ask: Ask, member: discord.User, amount: AmountText, reason: ReasonText = "") -> None:
    action = await members.adjust(ask.room, ask.caller, caller_of(member), amount, clean_text(reason))
    await ask.private(report(ask, action))


@routes.command("mod ban")
async def ban(ask: Ask, member: discord.User, reason: ReasonText = "") -> None:
    action = await members.set_banned(ask.room, ask.caller, caller_of(member), True, clean_text(reason))
    await ask.private(report(ask, action))


@routes.command("mod unban")
async def unban(ask: Ask, member: discord.User, reason: ReasonText = "") -> None:
    action = await members.set_banned(ask.room, ask.caller, caller_of(member), False, clean_text(reason))
    await ask.private(report(ask, action))


@routes.command("mod close-table")
async def close_table(ask: Ask, reason: ReasonText = "") -> None:
    action = await closing.close_tables(ask.room, ask.caller, ask.caller.channel_id, clean_text(reason))
    await ask.private(report(ask, action))


@routes.command("mod reset-all")
async def reset_all(ask: Ask, reason: ReasonText = "") -> None:
    totals = await new_season.totals(ask.room)

    async def run() -> str:
        return report(ask, await new_season.reset_all(ask.room, ask.caller, clean_text(reason), totals))

    preview = ask.say(
        "mod.reset_all_preview",
        current=totals.season_number,
        next=totals.season_number + 1,
        members=totals.members,
        start=totals.starting_balance,
        before=totals.credits + totals.forfeited,
        after=totals.members * totals.starting_balance,
        stakes=totals.open_stakes,
    )
    await ask_to_confirm(ask, preview, run, Rank.MODERATOR)


def _report_progress(ask: Ask, progress: bulk.Progress) -> str:
    lines = [report(ask, progress.action)]
    if not progress.finished:
        lines.append(say("mod.unfinished"))
    return "\n".join(lines)


@routes.command("mod undo")
async def undo_command(ask: Ask, action: app_commands.Range[int, 1] | None = None, reason: ReasonText = "") -> None:
    found = await undo.find(ask.room, action)
    rank = Rank.MANAGER if found.subject == "mod_role" else Rank.MODERATOR
    ask.require(rank)

    async def run() -> str:
        return _report_progress(ask, await undo.undo(ask.room, ask.caller, found.number, clean_text(reason)))

    preview = say("mod.undo_preview", action=describe(found))
    if found.kind in undo.ON_BALANCES:
        preview = say("mod.undo_withdraws", preview=preview)
    await ask_to_confirm(ask, preview, run, rank)


@routes.command("mod log")
async def log_command(ask: Ask, page: PageNumber = 1) -> None:
    actions = await ask.room.house.records.actions(ask.room.server_id, (page - 1) * _LOG_PAGE, _LOG_PAGE + 1)
    text = "\n".join(describe(action) for action in actions[:_LOG_PAGE]) or say("mod.log_empty")
    embed = discord.Embed(title=say("mod.log_title"), description=text, colour=FELT)
    embed.set_footer(text=say("board.page", page=page))
    await ask.page(embed=embed, view=pager("log", page, len(actions) > _LOG_PAGE))


@routes.click("log")
async def log_page(ask: Ask, page: str) -> None:
    ask.require_moderator()
    await log_command(ask, int(page))


@routes.command("mod history")
async def member_history(ask: Ask, member: discord.User, page: PageNumber = 1) -> None:
    await show_history(ask, caller_of(member), page)


@routes.command("mod round")
async def round_command(ask: Ask, number: RoundNumber) -> None:
    past = await history.past_round(ask.room, number, ask.user_id)
    record, played = past.record, past.record.replay()
    stored = await ask.room.house.records.names(ask.room.server_id, past.user_ids)

    def describe_round(show: hands.ShowCards, named: bool) -> list[str]:
        names = [player_name(stored.get(user, ""), seat, named) for seat, user in enumerate(past.user_ids, 1)]
        lines = [say("round.dealt", at=record.at), *hands.dealer_lines(played.dealer, False, show)]
        return lines + [
            line for seat, name in enumerate(names) for line in hands.result_lines(name, played, seat, show)
        ]

    moves = []
    for step in record.moves:
        name = player_name(stored.get(past.user_ids[step.seat], ""), step.seat + 1, True)
        line = say("round.move", seconds=step.after_seconds, name=name, move=say(f"move.{step.move}"))
        moves.append(say("round.timed_out", line=line) if step.timed_out else line)
    cards = discord.Embed(
        title=say("round.title", number=number),
        description=fit(describe_round, ask.services.faces),
        colour=FELT,
    )
    embeds = [cards.set_footer(text=rules_summary(record.deal.rules))]
    listed = "\n".join(moves)
    if len(listed) > _MOVES_IN_EMBED_LENGTH:
        await ask.private(embeds=embeds, file=attachment(f"round-{number}-moves.md", listed.encode()))
        return
    if listed:
        embeds.append(discord.Embed(title=say("round.moves"), description=listed, colour=FELT))
    await ask.private(embeds=embeds)


@routes.command("mod export")
async def export(ask: Ask) -> None:
    with ask.services.exporting(ask.room.server_id):
        await ask.files(say("mod.exported"), "balances.csv", await imports.export_balances(ask.room))


@routes.command("mod import")
async def import_command(ask: Ask, file: discord.Attachment, reason: ReasonText = "") -> None:
    if file.size > sheets.MAX_IMPORT_BYTES:
        raise sheets.too_large()
    try:
        data = await file.read()
    except REQUEST_ERRORS as error:
        ask.services.note_failure("downloading an import", error)
        raise FileNotDelivered from None
    sheet = await ask.room.house.worker.run(sheets.read, data)
    balances, before = await imports.preview_import(ask.room, sheet.balances)

    async def run() -> str:
        progress = await imports.import_balances(ask.room, ask.caller, clean_text(reason), balances)
        return _report_progress(ask, progress)

    sample = [
        say(
            "mod.import_named_row" if row.name else "mod.import_row",
            user_id=row.user_id,
            name=row.name,
            balance=row.amount,
        )
        for row in balances[:3]
    ]
    if skipped := len(sheet.balances) - len(balances):
        sample.append(say("mod.import_skips", count=skipped))
    after = sum(row.amount for row in balances)
    preview = ask.say(
        "mod.import_preview",
        members=len(balances),
        columns=_columns(sheet),
        before=before,
        after=after,
        sample="\n".join(sample),
    )
    await ask_to_confirm(ask, preview, run, Rank.MODERATOR, rows=len(balances))


def _columns(sheet: sheets.Sheet) -> str:
    def quoted(titles: Iterable[str | None]) -> str:
        return ", ".join(say("mod.column", title=title) for title in titles if title)

    line = say("mod.import_columns", taken=quoted([sheet.id_column, sheet.balance_column, sheet.name_column]))
    return say("mod.import_left", line=line, left=quoted(sheet.left_columns)) if sheet.left_columns else line
