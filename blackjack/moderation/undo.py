"""Takes back a moderator's action, once, and keeps what happened since. Where it cannot, it refuses."""

from typing import Unpack

from msgspec.structs import replace

from blackjack.core.member import Member
from blackjack.core.server import Server
from blackjack.core.settings import value_of, with_setting
from blackjack.moderation import bulk, members
from blackjack.moderation.log import (
    BANS,
    ON_BALANCES,
    ON_MANY_BALANCES,
    ON_ONE_BALANCE,
    UNDOABLE,
    ActionKind,
    Details,
    SettingChange,
    action_key,
    log_action,
)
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
from blackjack.moderation.settings import overrides_before, save_overrides, stated_season_end
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_user
from blackjack.tables.registry import Tables
from blackjack.wallets import seasons
from storage.book import Book
from storage.rows import Action

_SETS_BALANCES = (ActionKind.RESET, ActionKind.IMPORT)
_OTHER_LIMIT = {"min_bet": "max_bet", "max_bet": "min_bet"}


async def find(server: Server, number: int | None) -> Action:
    """The action with this number, or the latest, if it can be undone."""
    if number is None:
        action = await server.queries.latest_action(server.id, UNDOABLE)
    else:
        action = await server.queries.action(server.id, number)
    if action is None:
        raise NothingToUndo() if number is None else NoAction(number=number)
    if action.undone_by:
        raise AlreadyUndone(number=action.number, by=action.undone_by)
    if action.kind not in UNDOABLE:
        raise NotUndoable(number=action.number)
    if action.kind in ON_BALANCES and action.season < (await server.queries.server(server.id)).season:
        raise EarlierSeason(number=action.number)
    if action.kind in (*ON_ONE_BALANCE, *BANS) and not action.target_id and action.target_digest is None:
        raise UndoOfDeleted(number=action.number)
    if later := await _overtaken_by(server, action):
        raise Overtaken(number=action.number, later=later.number)
    took_credits = action.kind in ON_ONE_BALANCE and (action.after or 0) < (action.before or 0)
    if took_credits and (short := await server.queries.later_shortfall(action)):
        raise UndoAfterShortfall(number=action.number, later=short.number)
    if action.kind == ActionKind.SETTING and action.subject in _OTHER_LIMIT:
        await _refuse_if_limits_would_cross(server, action)
    return action


async def _overtaken_by(server: Server, action: Action) -> Action | None:
    """A later action whose effect would be lost if this one were undone."""
    if action.kind in BANS:
        return await server.queries.later_action_on_member(action, BANS)
    if action.kind == ActionKind.RESET_ALL:
        return await server.queries.later_action_on_any_wallet(action, _SETS_BALANCES)
    if action.kind == ActionKind.SETTING:
        return await server.queries.later_action_on_subject(action, [ActionKind.SETTING], action.subject)
    return await server.queries.later_action_on_wallets(action, _SETS_BALANCES)


async def _refuse_if_limits_would_cross(server: Server, setting: Action) -> None:
    overrides, defaults = overrides_before(server, setting), server.runtime.defaults
    limits = {key: int(overrides.get(key, value_of(defaults, key))) for key in _OTHER_LIMIT}
    if limits["min_bet"] <= limits["max_bet"]:
        return
    if later := await server.queries.later_action_on_subject(
        setting, [ActionKind.SETTING], _OTHER_LIMIT[setting.subject]
    ):
        raise Overtaken(number=setting.number, later=later.number)
    # With no later action to name, it is refused as setting that value would be.
    with_setting(server.settings, setting.subject, limits[setting.subject])


async def undo(tables: Tables, moderator: Member, number: int, reason: str) -> bulk.Progress:
    server = tables.server
    async with server.moderating:
        undoing = _Undo(tables, moderator, await find(server, number), reason)
        kind = undoing.undone.kind
        if kind in ON_MANY_BALANCES:
            progress = await bulk.finish(tables, await undoing.many_balances())
        elif kind == ActionKind.SETTING:
            progress = bulk.Progress(await undoing.setting())
        elif kind in BANS:
            progress = bulk.Progress(await undoing.ban())
        else:
            progress = bulk.Progress(await undoing.one_balance())
    await seasons.schedule(server)
    return progress


class _Undo:
    """The undoing of one action, with a method for each kind."""

    def __init__(self, tables: Tables, moderator: Member, undone: Action, reason: str) -> None:
        self.undone = undone
        self._tables = tables
        self._server = tables.server
        self._moderator = moderator
        self._reason = reason
        self._member = Member(undone.target_id, undone.target_name) if undone.target_id else None

    def log(self, book: Book, **details: Unpack[Details]) -> Action:
        details["undoes"] = self.undone.number
        action = log_action(book, ActionKind.UNDO, self._moderator, self._reason, self._member, **details)
        book.save(replace(self.undone, undone_by=action.number))
        return action

    async def one_balance(self) -> Action:
        server, user_id = self._server, self.undone.target_id
        entries = await server.queries.entries_by_key(server.id, [user_id], action_key(self.undone.number))

        def act(book: Book, changes: list[TableChange]) -> Action:
            bulk.withdraw_if_short(book, changes, entries)
            account = book.open_account(user_id)
            logged = self.log(book, before=account.balance)
            action = replace(bulk.take_back(book, logged, entries), after=account.balance)
            book.save(action)
            return action

        return await change_user(self._tables, user_id, act)

    async def many_balances(self) -> Action:
        counted = await seasons.counted(self._server)

        def accept(book: Book) -> Action:
            if self.undone.kind == ActionKind.RESET_ALL:
                seasons.go_back(book, counted[-1], counted[-2])
            action = self.log(book)
            book.server_row.job, book.server_row.job_cursor = action.number, 0
            return action

        return await self._server.commit((), accept)

    async def ban(self) -> Action:
        banned, digest = self.undone.kind == ActionKind.UNBAN, self.undone.target_digest
        assert digest is not None
        member = self._member

        def on_tombstone(book: Book) -> Action:
            book.set_tombstone_banned(digest, banned)
            return self.log(book, target_digest=digest)

        if member is None:
            return await self._server.commit((), on_tombstone)

        def on_account(book: Book, changes: list[TableChange]) -> Action:
            members.apply_ban(book, changes, Member(member.user_id, ""), banned)
            return self.log(book, target_digest=digest)

        return await change_user(self._tables, member.user_id, on_account)

    async def setting(self) -> Action:
        overrides = overrides_before(self._server, self.undone)
        season, stated_end = (await seasons.counted(self._server))[-1], stated_season_end(self.undone)

        def log(book: Book, changed: SettingChange) -> Action:
            if stated_end > book.now:
                book.save_season(replace(season, ends_at=stated_end))
            return self.log(book, **changed.details())

        return await save_overrides(self._server, self.undone.subject, overrides, log)
