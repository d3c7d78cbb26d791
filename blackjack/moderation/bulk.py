"""Actions on more wallets than one transaction may take: an import, and the undoing of one or of a season.

One commit accepts the action and marks the server busy. Small steps then apply it, with other servers' moves
in between. A stop in the middle is carried on by `finish`, so the action is never left half done.
"""

from collections.abc import Callable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from blackjack.core.server import Server
from blackjack.moderation.log import ActionKind, BulkTotals, action_key
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_tables
from blackjack.tables.registry import Tables
from blackjack.wallets.reasons import EntryReason
from storage.book import Book, reversal_of, season_key
from storage.errors import UnavailableError
from storage.rows import LARGEST_INTEGER, Action, Best, Entry

STEP_ROWS = 200


class _Step(Struct):
    user_ids: list[int]
    apply: Callable[[Book, list[TableChange]], Action]
    """Returns the action, with this step added to its totals."""


class Progress(Struct):
    """An action, and whether all of it is applied yet."""

    action: Action
    finished: bool = True


def withdraw_if_short(book: Book, changes: list[TableChange], entries: list[Entry]) -> None:
    """Credits at stake are not spent. They come back if a balance cannot give up its entry without them."""
    short = {entry.user_id for entry in entries if entry.amount > book.open_account(entry.user_id).balance}
    for change in changes:
        change.seating.withdraw_each(change, short)


def take_back(book: Book, undoing: Action, entries: list[Entry]) -> Action:
    """Reverse the entries, and return the undo with what could not be taken back added to it."""
    shortfalls = [book.reverse(entry, EntryReason.UNDO, action_key(undoing.number)) for entry in entries]
    short_balances = undoing.short_balances + sum(shortfall > 0 for shortfall in shortfalls)
    shortfall = min(undoing.shortfall + sum(shortfalls), LARGEST_INTEGER)
    return replace(undoing, shortfall=shortfall, short_balances=short_balances)


async def finish(tables: Tables, action: Action) -> Progress:
    """Apply what is left of the server's job. The caller holds `server.moderating`."""
    server = tables.server
    try:
        undone = await server.queries.action(server.id, action.undoes)
        while (row := await server.queries.server(server.id)).job == action.number:
            if undone is None:
                step = await _import_step(server, action, row.job_cursor)
            elif undone.kind == ActionKind.IMPORT:
                step = await _undo_import_step(server, action, undone, row.job_cursor)
            else:
                step = await _undo_season_step(server, action, undone)
            in_play = [table for table in tables.knowing(*step.user_ids) if table.must_resume]
            action = await change_tables(tables, in_play, step.user_ids, partial(_advance, step))
    except UnavailableError:
        return Progress(action, finished=False)
    return Progress(action)


async def resume(tables: Tables) -> None:
    server = tables.server
    async with server.moderating:
        if action := await server.queries.action(server.id, (await server.queries.server(server.id)).job):
            await finish(tables, action)


def _advance(step: _Step, book: Book, changes: list[TableChange]) -> Action:
    if step.user_ids:
        book.server_row.job_cursor = step.user_ids[-1]
    else:
        book.server_row.job = 0
    action = step.apply(book, changes)
    book.save(action)
    return action


async def _import_step(server: Server, action: Action, cursor: int) -> _Step:
    rows = await server.queries.import_rows(server.id, action.number, cursor, STEP_ROWS)
    user_ids = [row.user_id for row in rows]
    members = await server.queries.members_among(server.id, user_ids)

    def apply(book: Book, _dealers: list[TableChange]) -> Action:
        so_far = BulkTotals.of(action)
        count, before, after = so_far.members, so_far.before, so_far.after
        for row in rows:
            if book.is_erased(row.user_id):
                continue
            account = book.open_account(row.user_id)
            account.name = account.name or row.name
            count += 1
            before += account.balance if row.user_id in members else 0
            after += row.balance
            book.post_undoable(account, EntryReason.IMPORT, action_key(action.number), row.balance - account.balance)
        return replace(action, **BulkTotals(count, before, after).details())

    return _Step(user_ids, apply)


async def _undo_import_step(server: Server, action: Action, undone: Action, cursor: int) -> _Step:
    user_ids = [row.user_id for row in await server.queries.import_rows(server.id, undone.number, cursor, STEP_ROWS)]
    entries = await server.queries.entries_by_key(server.id, user_ids, action_key(undone.number))

    def apply(book: Book, changes: list[TableChange]) -> Action:
        withdraw_if_short(book, changes, entries)
        return take_back(book, action, entries)

    return _Step(user_ids, apply)


async def _undo_season_step(server: Server, action: Action, undone: Action) -> _Step:
    """Only wallets used in the undone season ever left the one before."""
    standings = await server.queries.some_standings(server.id, undone.season, STEP_ROWS)
    user_ids = [standing.user_id for standing in standings]
    entries = await server.queries.entries_by_key(server.id, user_ids, season_key(undone.season))
    restarts = {entry.user_id: entry for entry in entries}
    bests = [
        await _with_streak_rejoined(server, best, restarts.get(best.user_id))
        for best in await server.queries.bests(server.id, undone.season, user_ids)
    ]

    def apply(book: Book, changes: list[TableChange]) -> Action:
        withdraw_if_short(book, changes, entries)
        book.merge_season(undone.season, standings, bests)
        return take_back(book, action, entries)

    return _Step(user_ids, apply)


async def _with_streak_rejoined(server: Server, best: Best, restart: Entry | None) -> Best:
    """The wins just before a season began, and those just after, are one streak once it is undone."""
    if restart is None or not (cut_short := reversal_of(restart).season_streak):
        return best
    return replace(best, streak=max(best.streak, cut_short + await server.queries.wins_in_a_row_after(restart)))
