"""Brings back the tables that were open at the last stop.

One is refunded instead if it is damaged, or if it was dealt before a backup was restored, as its cards may be known.
"""

import logging
from collections import defaultdict
from functools import partial

from blackjack.core.runtime import Runtime
from blackjack.lifecycle.servers import Servers
from blackjack.tables.commit import change_table
from blackjack.tables.kinds import format_of
from blackjack.tables.stored import decode_table
from blackjack.wallets.reasons import EntryReason
from storage.book import Book
from storage.rows import OPEN, Account, TableRow

log = logging.getLogger(__name__)

_RECENT_SECONDS = 600
_UNSHOWN_SECONDS = 15
"""A round that ended this shortly before the last stop may not have shown its results."""


async def resume_tables(servers: Servers) -> None:
    runtime = servers.runtime
    staked: dict[tuple[int, str], list[Account]] = defaultdict(list)
    for account in await runtime.queries.staked_accounts():
        if runtime.shards.owns(account.server_id) and account.table_key:
            staked[account.server_id, account.table_key].append(account)
    for row in await _rows_to_resume(runtime):
        if await _resume(servers, row, staked[row.server_id, row.key]):
            del staked[row.server_id, row.key]
    for (server_id, key), accounts in staked.items():
        user_ids = [account.user_id for account in accounts]
        await servers.get(server_id).commit(user_ids, partial(_refund_table, key, user_ids))
        log.warning("Closed table %s in server %d, and refunded %d stakes.", key, server_id, len(user_ids))


async def _rows_to_resume(runtime: Runtime) -> list[TableRow]:
    recent = await runtime.queries.tables_active_since(runtime.clock.now() - _RECENT_SECONDS)
    rows = [row for row in recent if runtime.shards.owns(row.server_id)]
    last_end = max((row.active_at for row in rows if row.active_at != OPEN), default=0)
    return [row for row in rows if row.active_at >= last_end - _UNSHOWN_SECONDS]


async def _resume(servers: Servers, row: TableRow, accounts: list[Account]) -> bool:
    """Returns False if the table is damaged."""
    try:
        state, round_ = decode_table(row.state)
        if format_of(row.key).stakes.at_stake(state, round_) != {account.user_id: account.held for account in accounts}:
            raise ValueError("its stakes differ from the ledger's")
    except ValueError as error:
        log.error("Table %s in server %d is damaged (%s).", row.key, row.server_id, error)
        return False
    tables = servers.tables_of(row.server_id)
    table = tables.add(
        row.key, row.channel_id, state, round_, {account.user_id: account.balance for account in accounts}
    )
    if state.round_is_unpaid and state.era != servers.runtime.database.era:
        await change_table(tables, table, lambda change: change.seating.withdraw_all(change))
        log.warning("Refunded table %s in server %d, whose cards may be known.", row.key, row.server_id)
    return True


def _refund_table(key: str, user_ids: list[int], book: Book) -> None:
    for user_id in user_ids:
        account = book.open_account(user_id)
        book.release(account, key, EntryReason.REFUND, f"damaged:{account.entries}", account.held, account.held)
    book.drop_table(key)
