"""Actions on more wallets than one transaction may take: an import, and the undoing of one or of a season.

One commit accepts the action and marks the server busy. Small steps then apply it, with other servers' moves
in between. A stop in the middle is carried on by `finish`, so the action is never left half done.
"""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from blackjack.play.actions import ActionKind, action_key
from blackjack.play.room import Room
from blackjack.play.wallets import Reason
from storage.book import Book, season_key
from storage.errors import UnavailableError
from storage.rows import Action

STEP_ROWS = 200

_Step = tuple[list[int], Callable[[Book], int]]


class Progress(Struct):
    action: Action
    stopped_at_zero: int = 0
    """How many balances could not give back all that the action had given them."""
    finished: bool = True


def take_back(book: Book, user_id: int, key: str, amount: int) -> bool:
    """Reverse an entry, keeping what happened since. Returns whether the balance stopped at 0."""
    account = book.account(user_id)
    short = amount > account.balance
    book.post(account, Reason.UNDO, key, -min(amount, account.balance))
    return short


async def finish(room: Room, action: Action) -> Progress:
    """Apply what is left of the server's job. The caller holds `room.moderating`."""
    records = room.house.records
    progress = Progress(action)
    try:
        undone = await records.action(room.server_id, action.undoes)
        while (server := await records.server(room.server_id)).job == action.number:
            if undone is None:
                user_ids, step = await _import_step(room, action, server.job_cursor)
            elif undone.kind == ActionKind.IMPORT:
                user_ids, step = await _undo_import_step(room, action, undone, server.job_cursor)
            else:
                user_ids, step = await _undo_season_step(room, action, undone)
            progress.stopped_at_zero += await room.run(user_ids, partial(_advance, user_ids, step))
    except UnavailableError:
        progress.finished = False
    return progress


async def resume(room: Room) -> None:
    records = room.house.records
    async with room.moderating:
        if action := await records.action(room.server_id, (await records.server(room.server_id)).job):
            await finish(room, action)


def _advance(user_ids: list[int], step: Callable[[Book], int], book: Book) -> int:
    if user_ids:
        book.server.job_cursor = user_ids[-1]
        return step(book)
    book.server.job = 0
    return 0


async def _import_step(room: Room, action: Action, cursor: int) -> _Step:
    rows = await room.house.records.import_rows(room.server_id, action.number, cursor, STEP_ROWS)

    def step(book: Book) -> int:
        for row in rows:
            if not book.is_erased(row.user_id):
                account = book.account(row.user_id)
                account.name = account.name or row.name
                book.post(account, Reason.IMPORT, action_key(action.number), row.balance - account.balance)
        return 0

    return [row.user_id for row in rows], step


async def _undo_import_step(room: Room, action: Action, undone: Action, cursor: int) -> _Step:
    records = room.house.records
    user_ids = [row.user_id for row in await records.import_rows(room.server_id, undone.number, cursor, STEP_ROWS)]
    amounts = await records.amounts_by_key(room.server_id, user_ids, action_key(undone.number))
    return user_ids, partial(_take_back_all, action, amounts)


async def _undo_season_step(room: Room, action: Action, undone: Action) -> _Step:
    """Only wallets used in the undone season ever left the one before."""
    records = room.house.records
    standings = await records.some_standings(room.server_id, undone.season, STEP_ROWS)
    user_ids = [standing.user_id for standing in standings]
    amounts = await records.amounts_by_key(room.server_id, user_ids, season_key(undone.season))
    bests = await records.bests(room.server_id, undone.season, user_ids)

    def step(book: Book) -> int:
        stopped = _take_back_all(action, amounts, book)
        book.merge_season(undone.season, standings, bests)
        return stopped

    return user_ids, step


def _take_back_all(action: Action, amounts: dict[int, int], book: Book) -> int:
    key = action_key(action.number)
    return sum([take_back(book, user_id, key, amount) for user_id, amount in amounts.items()])
