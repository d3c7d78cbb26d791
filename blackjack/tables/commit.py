"""The one way by which a table changes: lock it, change a copy, commit that with its credits, and then show it."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import TypeVar

from blackjack.core.refusals import ServerBusy
from blackjack.tables.change import TableChange
from blackjack.tables.live.table import Table
from blackjack.tables.registry import Tables
from blackjack.tables.stored import TableState, encode_table
from storage.book import Book
from storage.rows import OPEN, TableRow

T = TypeVar("T")


async def change_tables(
    tables: Tables,
    changing: Sequence[Table],
    user_ids: Collection[int],
    act: Callable[[Book, list[TableChange]], T],
    check: Callable[[], object] | None = None,
    read: Callable[[], Awaitable[object]] | None = None,
    alone: bool = False,
) -> T:
    """Store one change to some tables, to the accounts of those at them, and to those of `user_ids`.

    `check`, `read` and `act` run in that order, while nothing else can change those tables. `check` refuses what
    needs no account, which saves a transaction. `read` fetches what `act` must know. `act` runs in the ledger's
    next batch, by itself if `alone`. It may run twice, so it changes nothing but its arguments.
    """
    server = tables.server

    def decide(book: Book) -> tuple[T, list[TableChange], dict[int, int]]:
        changes = [TableChange(table, book, server, tables.recorders) for table in changing]
        result = act(book, changes)
        for table, change in zip(changing, changes, strict=True):
            change.finish()
            if change.state.open:
                store(book, table, change.state)
            elif table.state.open:
                book.drop_table(table.key)
        return result, changes, book.balances()

    locked: list[Table] = []
    for table in changing:
        table.changes_waiting += 1
    try:
        for table in sorted(changing, key=lambda table: table.key):
            await table.lock.acquire()
            locked.append(table)
        if check:
            check()
        if read:
            await read()
        involved = set(user_ids).union(*[table.state.user_ids() for table in changing])
        result, changes, balances = await server.runtime.ledger.run(server.terms, involved, decide, alone)
        for table, change in zip(changing, changes, strict=True):
            tables.adopt(table, change)
            if change.round and not change.round_is_unchanged:
                # Work on new rules starts now, so that it is done by the first hint.
                server.runtime.odds.prepare(change.round.rules)
        tables.note_balances(balances, apart_from=changing)
        return result
    finally:
        for table in locked:
            table.lock.release()
        for table in changing:
            table.changes_waiting -= 1


async def change_table(
    tables: Tables,
    table: Table,
    act: Callable[[TableChange], T],
    user_id: int | None = None,
    check: Callable[[], object] | None = None,
) -> T:
    """`user_id` is someone whose account `act` needs, and whom the table may not know yet."""
    user_ids = [user_id] if user_id else []
    return await change_tables(tables, [table], user_ids, lambda _book, changes: act(changes[0]), check)


async def change_user(
    tables: Tables, user_id: int, act: Callable[[Book, list[TableChange]], T], alone: bool = False
) -> T:
    """Store one change to an account, and to every table that knows of its user."""

    def act_on_all(book: Book, changes: list[TableChange]) -> T:
        account = book.find(user_id)
        if account and account.table_key and all(change.key != account.table_key for change in changes):
            raise ServerBusy
        return act(book, changes)

    try:
        return await change_tables(tables, tables.knowing(user_id), [user_id], act_on_all, alone=alone)
    except ServerBusy:
        # The user sat down at another table while this change was waiting for its turn.
        return await change_tables(tables, tables.knowing(user_id), [user_id], act_on_all, alone=alone)


async def change_every_table(
    tables: Tables, act: Callable[[Book, list[TableChange]], T], read: Callable[[], Awaitable[object]] | None = None
) -> T:
    """Store one change to all the play in a server. Nothing new begins there meanwhile."""
    tables.server.paused = True
    try:
        busy = [table for table in tables.by_key.values() if table.changes_waiting or table.must_resume]
        return await change_tables(tables, busy, (), act, read=read)
    finally:
        tables.server.paused = False


def store(book: Book, table: Table, state: TableState) -> None:
    state.message_id = 0 if state.private else table.message_id
    state.era = table.server.runtime.database.era
    active_at = OPEN if table.seating.must_resume(state) else int(book.now)
    book.save(TableRow(book.server_row.server_id, table.key, table.channel_id, active_at, encode_table(state)))
