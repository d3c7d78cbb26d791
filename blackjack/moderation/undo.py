"""Takes back a moderator's action, once, and keeps what happened since. Where it cannot, it refuses."""

import json
from typing import Any

from msgspec.structs import replace

from blackjack.core.member import Caller
from blackjack.core.settings import value_of, with_setting
from blackjack.moderation import bulk, members
from blackjack.moderation.log import ActionKind, action_key, log_action
from blackjack.moderation.refusals import (
    AlreadyUndone,
    EarlierSeason,
    NoAction,
    NothingToUndo,
    NotUndoable,
    Overtaken,
    UndoAfterShortfall,
    UndoOfDeleted,
)
from blackjack.moderation.settings import save_overrides
from blackjack.privacy.controls import change_user
from blackjack.tables.change import Dealer
from blackjack.tables.registry import Room
from blackjack.wallets import seasons
from storage.book import Book
from storage.rows import Action

_ON_ONE_BALANCE = (ActionKind.RESET, ActionKind.ADJUST)
_ON_MANY_BALANCES = (ActionKind.RESET_ALL, ActionKind.IMPORT)
ON_BALANCES = (*_ON_ONE_BALANCE, *_ON_MANY_BALANCES)
_BANS = (ActionKind.BAN, ActionKind.UNBAN)
_SETS_BALANCES = (ActionKind.RESET, ActionKind.IMPORT)
_OTHER_LIMIT = {"min_bet": "max_bet", "max_bet": "min_bet"}
_UNDOABLE = (*ON_BALANCES, *_BANS, ActionKind.SETTING)


async def find(room: Room, number: int | None) -> Action:
    """The action with this number, or the latest, if it can be undone."""
    records = room.house.records
    if number is None:
        action = await records.latest_action(room.server_id, _UNDOABLE)
    else:
        action = await records.action(room.server_id, number)
    if action is None:
        raise NothingToUndo if number is None else NoAction(number=number)
    if action.undone_by:
        raise AlreadyUndone(number=action.number, by=action.undone_by)
    if action.kind not in _UNDOABLE:
        raise NotUndoable(number=action.number)
    if action.kind in ON_BALANCES and action.season < (await records.server(room.server_id)).season:
        raise EarlierSeason(number=action.number)
    if action.kind in (*_ON_ONE_BALANCE, *_BANS) and not action.target_id and action.target_digest is None:
        raise UndoOfDeleted(number=action.number)
    if later := await _overtaken_by(room, action):
        raise Overtaken(number=action.number, later=later.number)
    took_credits = action.kind in _ON_ONE_BALANCE and (action.after or 0) < (action.before or 0)
    if took_credits and (short := await records.later_shortfall(action)):
        raise UndoAfterShortfall(number=action.number, later=short.number)
    if action.kind == ActionKind.SETTING and action.subject in _OTHER_LIMIT:
        _refuse_crossed_limits(room, action)
    return action


async def _overtaken_by(room: Room, action: Action) -> Action | None:
    """A later action whose effect would be lost if this one were undone."""
    records = room.house.records
    if action.kind in _BANS:
        return await records.later_action(action, _BANS, target_digest=action.target_digest)
    if action.kind == ActionKind.RESET_ALL:
        return await records.later_action_on_any_wallet(action, _SETS_BALANCES)
    if action.kind != ActionKind.SETTING:
        return await records.later_action_on_wallets(action, _SETS_BALANCES)
    later = await records.later_action(action, [ActionKind.SETTING], subject=action.subject)
    if later is None and action.subject in _OTHER_LIMIT and _limits_would_cross(room, action):
        return await records.later_action(action, [ActionKind.SETTING], subject=_OTHER_LIMIT[action.subject])
    return later


def _overrides_before(room: Room, setting: Action) -> dict[str, Any]:
    others = {key: value for key, value in room.overrides.items() if key != setting.subject}
    return others if setting.restores is None else others | {setting.subject: json.loads(setting.restores)}


def _limits_would_cross(room: Room, setting: Action) -> bool:
    overrides = _overrides_before(room, setting)
    lowest, highest = (int(overrides.get(key, value_of(room.house.defaults, key))) for key in ("min_bet", "max_bet"))
    return lowest > highest


def _refuse_crossed_limits(room: Room, setting: Action) -> None:
    """With no later action to name, it is refused as setting that value would be."""
    if _limits_would_cross(room, setting):
        default = value_of(room.house.defaults, setting.subject)
        with_setting(room.settings, setting.subject, _overrides_before(room, setting).get(setting.subject, default))


async def undo(room: Room, moderator: Caller, number: int, reason: str) -> bulk.Progress:
    async with room.moderating:
        undoing = _Undo(room, moderator, await find(room, number), reason)
        kind = undoing.undone.kind
        if kind in _ON_MANY_BALANCES:
            progress = await bulk.finish(room, await undoing.many_balances())
        elif kind == ActionKind.SETTING:
            progress = bulk.Progress(await undoing.setting())
        elif kind in _BANS:
            progress = bulk.Progress(await undoing.ban())
        else:
            progress = bulk.Progress(await undoing.one_balance())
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

    async def one_balance(self) -> Action:
        room, user_id = self._room, self.undone.target_id
        entries = await room.house.records.entries_by_key(room.server_id, [user_id], action_key(self.undone.number))

        def act(book: Book, dealers: list[Dealer]) -> Action:
            bulk.withdraw_if_short(book, dealers, entries)
            account = book.account(user_id)
            logged = self.log(book, before=account.balance)
            action = replace(bulk.take_back(book, logged, entries), after=account.balance)
            book.save(action)
            return action

        return await change_user(room, user_id, act)

    async def many_balances(self) -> Action:
        standing = await seasons.standing(self._room)

        def accept(book: Book) -> Action:
            if self.undone.kind == ActionKind.RESET_ALL:
                seasons.go_back(book, standing[-1], standing[-2])
            action = self.log(book)
            book.server.job, book.server.job_cursor = action.number, 0
            return action

        return await self._room.run((), accept)

    async def ban(self) -> Action:
        banned, digest = self.undone.kind == ActionKind.UNBAN, self.undone.target_digest
        assert digest is not None
        member = self._member

        def on_tombstone(book: Book) -> Action:
            book.set_tombstone_banned(digest, banned)
            return self.log(book, target_digest=digest)

        if member is None:
            return await self._room.run((), on_tombstone)

        def on_account(book: Book, dealers: list[Dealer]) -> Action:
            members.apply_ban(book, dealers, Caller(member.user_id, ""), banned)
            return self.log(book, target_digest=digest)

        return await change_user(self._room, member.user_id, on_account)

    async def setting(self) -> Action:
        overrides = _overrides_before(self._room, self.undone)
        season, stated_end = (await seasons.standing(self._room))[-1], self.undone.after or 0

        def log(book: Book, **details: object) -> Action:
            if stated_end > book.now:
                book.save_season(replace(season, ends_at=stated_end))
            return self.log(book, **details)

        return await save_overrides(self._room, self.undone.subject, overrides, log)
