"""Takes back a moderator's action, once, and keeps what happened since."""

import json

from msgspec.structs import replace

from blackjack.play import bulk, moderation, seasons
from blackjack.play.actions import ActionKind, action_key, log_action
from blackjack.play.dealer import Dealer
from blackjack.play.privacy import change_user
from blackjack.play.refusals import Refusal, Why
from blackjack.play.room import Room
from blackjack.play.state import Caller
from storage.book import Book
from storage.rows import Action

_ON_ONE_BALANCE = (ActionKind.RESET, ActionKind.ADJUST)
_ON_MANY_BALANCES = (ActionKind.RESET_ALL, ActionKind.IMPORT)
_BANS = (ActionKind.BAN, ActionKind.UNBAN)
_UNDOABLE = (*_ON_ONE_BALANCE, *_ON_MANY_BALANCES, *_BANS, ActionKind.SETTING)


async def find(room: Room, number: int | None) -> Action:
    """The action with this number, or the latest, if it can be undone."""
    records = room.house.records
    if number is None:
        action = await records.latest_action(room.server_id, _UNDOABLE)
    else:
        action = await records.action(room.server_id, number)
    if action is None:
        raise Refusal(Why.NOTHING_TO_UNDO) if number is None else Refusal(Why.NO_ACTION, number=number)
    if action.undone_by:
        raise Refusal(Why.ALREADY_UNDONE, number=action.number, by=action.undone_by)
    if action.kind not in _UNDOABLE:
        raise Refusal(Why.NOT_UNDOABLE, number=action.number)
    on_balances = action.kind in (*_ON_ONE_BALANCE, *_ON_MANY_BALANCES)
    if on_balances and action.season < (await records.server(room.server_id)).season:
        raise Refusal(Why.EARLIER_SEASON, number=action.number)
    return action


async def undo(room: Room, moderator: Caller, number: int, reason: str) -> bulk.Progress:
    async with room.moderating:
        undoing = _Undo(room, moderator, await find(room, number), reason)
        kind = undoing.undone.kind
        if kind in _ON_MANY_BALANCES:
            progress = await bulk.finish(room, await undoing.many_balances())
        elif kind == ActionKind.SETTING:
            progress = bulk.Progress(await undoing.setting())
        elif not undoing.undone.target_id:
            progress = bulk.Progress(await room.run((), undoing.log))
        elif kind in _BANS:
            progress = bulk.Progress(await undoing.ban())
        else:
            progress = await undoing.one_balance()
    await seasons.schedule(room)
    return progress


class _Undo:
    def __init__(self, room: Room, moderator: Caller, undone: Action, reason: str) -> None:
        self.undone = undone
        self._room = room
        self._moderator = moderator
        self._reason = reason
        self._member = Caller(undone.target_id, undone.target_name) if undone.target_id else None

    def log(self, book: Book, **details: object) -> Action:
        action = log_action(
            book,
            ActionKind.UNDO,
            self._moderator,
            self._reason,
            self._member,
            undoes=self.undone.number,
            **details,
        )
        book.save(replace(self.undone, undone_by=action.number))
        return action

    async def one_balance(self) -> bulk.Progress:
        user_id, undone = self.undone.target_id, self.undone
        amount = (undone.after or 0) - (undone.before or 0)

        def act(book: Book) -> bulk.Progress:
            account = book.account(user_id)
            before = account.balance
            stopped = bulk.take_back(book, user_id, action_key(book.server.actions + 1), amount)
            return bulk.Progress(self.log(book, before=before, after=account.balance), stopped)

        return await self._room.run([user_id], act)

    async def many_balances(self) -> Action:
        season, _ = await seasons.current(self._room)
        ids = await seasons.ids(self._room)

        def accept(book: Book) -> Action:
            if self.undone.kind == ActionKind.RESET_ALL:
                book.save(replace(season, undone=True))
                book.server.season = ids[-2]
            action = self.log(book)
            book.server.job, book.server.job_cursor = action.number, 0
            return action

        return await self._room.run((), accept)

    async def ban(self) -> Action:
        member = Caller(self.undone.target_id, "")

        def act(book: Book, dealers: list[Dealer]) -> Action:
            moderation.apply_ban(book, dealers, member, banned=self.undone.kind == ActionKind.UNBAN)
            return self.log(book)

        return await change_user(self._room, member.user_id, act)

    async def setting(self) -> Action:
        room, key = self._room, self.undone.subject
        overrides = moderation.with_override(room, key, json.loads(self.undone.old or "null"))
        action = await room.run(
            (), lambda book: self.log(book, **moderation.save_overrides(room, book, key, overrides))
        )
        room.apply_overrides(overrides)
        return action
