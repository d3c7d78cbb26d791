"""Actions on more wallets than one transaction may take: an import, and the undoing of one or of a season.

One commit accepts the action and marks the server busy. Small steps then apply it, with other servers' moves
in between. A stop in the middle is carried on by `finish`, so the action is never left half done.
"""

from collections.abc import Awaitable, Callable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from blackjack.moderation.log import ActionKind, action_key
from blackjack.tables.change import Dealer
from blackjack.tables.registry import Room
from blackjack.wallets.reasons import Reason
from storage.book import Book, reversal_of, season_key
from storage.errors import UnavailableError
from storage.rows import LARGEST_INTEGER, Action, Best, Entry

STEP_ROWS = 200


class _Step(Struct):
    user_ids: list[int]
    apply: Callable[[Book, list[Dealer]], Action]
    """Returns the action, with this step added to its totals."""


class Progress(Struct):
    action: Action
    finished: bool = True


def withdraw_if_short(book: Book, dealers: list[Dealer], entries: list[Entry]) -> None:
    """Credits at stake are not spent. They come back if a balance cannot give up its entry without them."""
    short = {entry.user_id for entry in entries if entry.amount > book.account(entry.user_id).balance}
    for dealer in dealers:
        dealer.withdraw_each(short)


def take_back(book: Book, undoing: Action, entries: list[Entry]) -> Action:
    """Reverse the entries, and return the undo with what could not be taken back added to it."""
    shortfalls = [book.reverse(entry, Reason.UNDO, action_key(undoing.number)) for entry in entries]
    short_balances = undoing.short_balances + sum(shortfall > 0 for shortfall in shortfalls)
    shortfall = min(undoing.shortfall + sum(shortfalls), LARGEST_INTEGER)
    return replace(undoing, shortfall=shortfall, short_balances=short_balances)


async def finish(room: Room, action: Action) -> Progress:
    """Apply what is left of the server's job. The caller holds `room.moderating`."""
    records = room.house.records
    try:
        undone = await records.action(room.server_id, action.undoes)
        while (server := await records.server(room.server_id)).job == action.number:
            if undone is None:
                step = await _import_step(room, action, server.job_cursor)
            elif undone.kind == ActionKind.IMPORT:
                step = await _undo_import_step(room, action, undone, server.job_cursor)
            else:
                step = await _undo_season_step(room, action, undone)
            tables = [table for table in room.tables_knowing(*step.user_ids) if table.must_resume]
            action = await room.change(tables, step.user_ids, partial(_advance, step))
    except UnavailableError:
        return Progress(action, finished=False)
    return Progress(action)


async def resume(room: Room) -> None:
    records = room.house.records
    async with room.moderating:
        if action := await records.action(room.server_id, (await records.server(room.server_id)).job):
            await finish(room, action)


def _advance(step: _Step, book: Book, dealers: list[Dealer]) -> Action:
    if step.user_ids:
        book.server.job_cursor = step.user_ids[-1]
    else:
        book.server.job = 0
    action = step.apply(book, dealers)
    book.save(action)
    return action


async def _import_step(room: Room, action: Action, cursor: int) -> _Step:
    records = room.house.records
    rows = await records.import_rows(room.server_id, action.number, cursor, STEP_ROWS)
    user_ids = [row.user_id for row in rows]
    members = await records.members_among(room.server_id, user_ids)

    def apply(book: Book, _dealers: list[Dealer]) -> Action:
        count, before, after = int(action.subject), int(action.old or 0), int(action.new or 0)
        for row in rows:
            if book.is_erased(row.user_id):
                continue
            account = book.account(row.user_id)
            account.name = account.name or row.name
            count += 1
            before += account.balance if row.user_id in members else 0
            after += row.balance
            book.post_undoable(account, Reason.IMPORT, action_key(action.number), row.balance - account.balance)
        return replace(action, subject=str(count), old=str(before), new=str(after))

    return _Step(user_ids, apply)


async def _undo_import_step(room: Room, action: Action, undone: Action, cursor: int) -> _Step:
    records = room.house.records
    user_ids = [row.user_id for row in await records.import_rows(room.server_id, undone.number, cursor, STEP_ROWS)]
    entries = await records.entries_by_key(room.server_id, user_ids, action_key(undone.number))

    def apply(book: Book, dealers: list[Dealer]) -> Action:
        withdraw_if_short(book, dealers, entries)
        return take_back(book, action, entries)

    return _Step(user_ids, apply)


async def _undo_season_step(room: Room, action: Action, undone: Action) -> _Step:
    """Only wallets used in the undone season ever left the one before."""
    records = room.house.records
    standings = await records.some_standings(room.server_id, undone.season, STEP_ROWS)
    user_ids = [standing.user_id for standing in standings]
    entries = await records.entries_by_key(room.server_id, user_ids, season_key(undone.season))
    restarts = {entry.user_id: entry for entry in entries}
    bests = [
        await _with_streak_rejoined(room, best, restarts.get(best.user_id))
        for best in await records.bests(room.server_id, undone.season, user_ids)
    ]

    def apply(book: Book, dealers: list[Dealer]) -> Action:
        withdraw_if_short(book, dealers, entries)
        book.merge_season(undone.season, standings, bests)
        return take_back(book, action, entries)

    return _Step(user_ids, apply)


async def _with_streak_rejoined(room: Room, best: Best, restart: Entry | None) -> Best:
    """The wins just before a season began, and those just after, are one streak once it is undone."""
    if restart is None or not (cut_short := reversal_of(restart).season_streak):
        return best
    return replace(best, streak=max(best.streak, cut_short + await room.house.records.wins_in_a_row_after(restart)))


async def change_all_tables(
    room: Room, act: Callable[[Book, list[Dealer]], Action], read: Callable[[], Awaitable[None]] | None = None
) -> Action:
    room.paused = True
    try:
        busy = [t for t in room.tables.values() if t.changes_waiting or t.must_resume]
        return await room.change(busy, (), act, read=read)
    finally:
        room.paused = False
