"""`/mod`, but for its settings. The router has already checked that the caller moderates."""

import discord
from discord import app_commands

from blackjack.moderation import closing, imports, members, new_season, sheets, undo
from blackjack.moderation.bulk import Progress
from blackjack.moderation.log import ActionKind, page_of_actions
from blackjack.reports import history
from blackjack.text.names import clean_text
from blackjack.ui.delivery.failures import REQUEST_ERRORS
from blackjack.ui.options import AmountText, PageNumber, ReasonText, RoundNumber
from blackjack.ui.ranks import Rank, rank_to_change
from blackjack.ui.refusals import FileNotDelivered
from blackjack.ui.request import Request, member_of
from blackjack.ui.routes import Routes
from blackjack.ui.screens.history import history_screen, round_screen
from blackjack.ui.screens.moderation import import_preview, log_screen, new_season_preview, undo_preview
from storage.rows import Action

routes = Routes()


@routes.command("mod reset")
async def reset(request: Request, member: discord.User, reason: ReasonText = "") -> None:
    action = await members.reset(request.tables, request.caller, member_of(member), clean_text(reason))
    await request.reply.private(request.report(action))


@routes.command("mod adjust")
async def adjust(request: Request, member: discord.User, amount: AmountText, reason: ReasonText = "") -> None:
    typed = request.words.read_amount(amount)
    action = await members.adjust(request.server, request.caller, member_of(member), typed, clean_text(reason))
    await request.reply.private(request.report(action))


@routes.command("mod ban")
async def ban(request: Request, member: discord.User, reason: ReasonText = "") -> None:
    action = await members.set_banned(request.tables, request.caller, member_of(member), True, clean_text(reason))
    await request.reply.private(request.report(action))


@routes.command("mod unban")
async def unban(request: Request, member: discord.User, reason: ReasonText = "") -> None:
    action = await members.set_banned(request.tables, request.caller, member_of(member), False, clean_text(reason))
    await request.reply.private(request.report(action))


@routes.command("mod close-table")
async def close_table(request: Request, reason: ReasonText = "") -> None:
    action = await closing.close_tables(request.tables, request.caller, request.caller.channel_id, clean_text(reason))
    await request.reply.private(request.report(action))


@routes.command("mod reset-all")
async def reset_all(request: Request, reason: ReasonText = "") -> None:
    totals = await new_season.totals(request.tables)

    async def run() -> str:
        return request.report(await new_season.reset_all(request.tables, request.caller, clean_text(reason), totals))

    await request.ask_to_confirm(new_season_preview(request.words, totals), run, Rank.MODERATOR)


@routes.command("mod undo")
async def undo_command(
    request: Request, action: app_commands.Range[int, 1] | None = None, reason: ReasonText = ""
) -> None:
    found = await undo.find(request.server, action)
    rank = rank_to_change(found.subject) if found.kind == ActionKind.SETTING else Rank.MODERATOR
    request.require(rank)

    async def run() -> str:
        progress = await undo.undo(request.tables, request.caller, found.number, clean_text(reason))
        return _report_progress(request, progress, undone=found)

    await request.ask_to_confirm(undo_preview(request.words, found), run, rank)


@routes.command("mod log")
async def log_command(request: Request, page: PageNumber = 1) -> None:
    await request.reply.page(**log_screen(request.words, await page_of_actions(request.server, page)))


@routes.click("log")
async def log_page(request: Request, page: str) -> None:
    request.require(Rank.MODERATOR)
    await log_command(request, int(page))


@routes.command("mod history")
async def member_history(request: Request, member: discord.User, page: PageNumber = 1) -> None:
    owner = member_of(member)
    in_play = history.round_in_play(request.tables, owner.user_id)
    found = await history.page_of_lines(request.server, owner.user_id, page, in_play)
    await request.reply.private(**history_screen(request.look, found, owner, request.user_id))


@routes.command("mod round")
async def round_command(request: Request, number: RoundNumber) -> None:
    past = await history.past_round(request.server, number, request.user_id)
    view = await history.view_of_past_round(request.server, past)
    await request.reply.private(**round_screen(request.look, past.record, view))


@routes.command("mod export")
async def export(request: Request) -> None:
    with request.context.exports.one_for(request.server.id):
        parts = await imports.export_balances(request.server)
        await request.reply.files(request.words.say("mod.exported"), "balances.csv", parts)


@routes.command("mod import")
async def import_command(request: Request, file: discord.Attachment, reason: ReasonText = "") -> None:
    sheet = await request.server.runtime.worker.run(sheets.read, await _download(request, file))
    kept, before = await imports.preview_import(request.server, sheet.balances)

    async def run() -> str:
        progress = await imports.import_balances(request.tables, request.caller, clean_text(reason), kept)
        return _report_progress(request, progress)

    preview = import_preview(request.words, sheet, kept, before)
    await request.ask_to_confirm(preview, run, Rank.MODERATOR, rows=len(kept))


async def _download(request: Request, file: discord.Attachment) -> bytes:
    if file.size > sheets.MAX_IMPORT_BYTES:
        raise sheets.too_large()
    try:
        return await file.read()
    except REQUEST_ERRORS as error:
        request.context.outbox.failures.note("downloading an import", error)
        raise FileNotDelivered from None


def _report_progress(request: Request, progress: Progress, undone: Action | None = None) -> str:
    lines = [request.report(progress.action, undone)]
    if not progress.finished:
        lines.append(request.words.say("mod.unfinished"))
    return "\n".join(lines)
