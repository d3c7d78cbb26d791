"""Balances out to a spreadsheet, and in from one."""

from collections.abc import AsyncIterator, Sequence
from functools import partial

from msgspec.structs import astuple

from blackjack.core.member import Caller
from blackjack.core.refusals import ServerBusy
from blackjack.moderation import bulk, sheets
from blackjack.moderation.bulk import change_all_tables
from blackjack.moderation.log import ActionKind, log_action
from blackjack.moderation.sheets import Balance
from blackjack.tables.change import Dealer
from blackjack.tables.registry import Room
from blackjack.wallets import seasons
from storage.book import Book
from storage.rows import Action, ImportRow

_STEP_ROWS = 1_000


async def export_balances(room: Room) -> AsyncIterator[bytes]:
    wallets = seasons.all_wallets(room, (await seasons.standing(room))[-1])
    return sheets.write(room.house.records.whole_board(wallets, _STEP_ROWS))


async def preview_import(room: Room, balances: Sequence[Balance]) -> tuple[list[Balance], int]:
    """The rows that would be applied, and what those members hold now. Deleted accounts are left out."""
    kept, total = [], 0
    for start in range(0, len(balances), bulk.STEP_ROWS):
        rows = balances[start : start + bulk.STEP_ROWS]
        user_ids = [row.user_id for row in rows]
        holdings = await room.preview(user_ids, partial(_holdings, user_ids))
        kept += [row for row in rows if row.user_id in holdings]
        members = await room.house.records.members_among(room.server_id, user_ids)
        total += sum(holdings.get(user_id, 0) for user_id in members)
    return kept, total


def _holdings(user_ids: list[int], book: Book) -> dict[int, int]:
    return {user_id: book.account(user_id).worth for user_id in user_ids if not book.is_erased(user_id)}


async def import_balances(room: Room, moderator: Caller, reason: str, balances: Sequence[Balance]) -> bulk.Progress:
    """Stage the rows, accept them all in one commit, then apply them in steps that outlive a crash."""
    async with room.moderating:
        server = await room.house.records.server(room.server_id)
        if server.job:
            raise ServerBusy
        await room.run((), lambda book: book.drop_abandoned_imports(ActionKind.IMPORT))
        for start in range(0, len(balances), _STEP_ROWS):
            rows = balances[start : start + _STEP_ROWS]
            await room.run([row.user_id for row in rows], partial(_stage, rows))
        listed = {balance.user_id for balance in balances}

        def accept(book: Book, dealers: list[Dealer]) -> Action:
            for dealer in dealers:
                dealer.withdraw_all(listed)
            # Each step adds its rows to the count and the totals.
            action = log_action(book, ActionKind.IMPORT, moderator, reason, None, subject="0", old="0", new="0")
            book.server.job, book.server.job_cursor = action.number, 0
            return action

        return await bulk.finish(room, await change_all_tables(room, accept))


def _stage(balances: Sequence[Balance], book: Book) -> None:
    for balance in balances:
        if not book.is_erased(balance.user_id):
            book.save(ImportRow(book.server.server_id, book.server.actions + 1, *astuple(balance)))
