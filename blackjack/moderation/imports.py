"""Balances out to a spreadsheet, and in from one."""

from collections.abc import AsyncIterator, Sequence
from functools import partial

from blackjack.core.member import Member
from blackjack.core.refusals import ServerBusy
from blackjack.core.server import Server
from blackjack.moderation import bulk, sheets
from blackjack.moderation.log import ActionKind, BulkTotals, log_action
from blackjack.moderation.sheets import Balance
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_every_table
from blackjack.tables.registry import Tables
from blackjack.wallets import seasons
from storage.book import Book
from storage.rows import Action, ImportRow

_STEP_ROWS = 1_000


async def export_balances(server: Server) -> AsyncIterator[bytes]:
    wallets = seasons.all_wallets(server, (await seasons.counted(server))[-1])
    return sheets.write(server.queries.whole_board(wallets, _STEP_ROWS))


async def preview_import(server: Server, balances: Sequence[Balance]) -> tuple[list[Balance], int]:
    """The rows that would be applied, and what those members hold now. Deleted accounts are left out."""
    kept, total = [], 0
    for start in range(0, len(balances), bulk.STEP_ROWS):
        rows = balances[start : start + bulk.STEP_ROWS]
        user_ids = [row.user_id for row in rows]
        holdings = await server.dry_run(user_ids, partial(_holdings, user_ids))
        kept += [row for row in rows if row.user_id in holdings]
        members = await server.queries.members_among(server.id, user_ids)
        total += sum(holdings.get(user_id, 0) for user_id in members)
    return kept, total


def _holdings(user_ids: list[int], book: Book) -> dict[int, int]:
    return {user_id: book.open_account(user_id).worth for user_id in user_ids if not book.is_erased(user_id)}


async def import_balances(tables: Tables, moderator: Member, reason: str, balances: Sequence[Balance]) -> bulk.Progress:
    """Stage the rows, accept them all in one commit, then apply them in steps that outlive a crash."""
    server = tables.server
    async with server.moderating:
        if (await server.queries.server(server.id)).job:
            raise ServerBusy
        await server.commit((), lambda book: book.drop_abandoned_imports(ActionKind.IMPORT))
        for start in range(0, len(balances), _STEP_ROWS):
            rows = balances[start : start + _STEP_ROWS]
            await server.commit([row.user_id for row in rows], partial(_stage, rows))
        listed = {balance.user_id for balance in balances}

        def accept(book: Book, changes: list[TableChange]) -> Action:
            for change in changes:
                change.seating.withdraw_together(change, listed)
            # Each step adds its rows to the count and the totals.
            action = log_action(book, ActionKind.IMPORT, moderator, reason, **BulkTotals().details())
            book.server_row.job, book.server_row.job_cursor = action.number, 0
            return action

        return await bulk.finish(tables, await change_every_table(tables, accept))


def _stage(balances: Sequence[Balance], book: Book) -> None:
    for balance in balances:
        if not book.is_erased(balance.user_id):
            book.save(
                ImportRow(
                    book.server_row.server_id,
                    book.server_row.actions + 1,
                    balance.user_id,
                    balance.amount,
                    balance.name,
                )
            )
