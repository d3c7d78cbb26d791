"""What moderators do. Each action is stored with its effect, in one transaction, and most can be undone."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from blackjack.play import bulk, seasons, sheets
from blackjack.play.actions import ActionKind, action_key, log_action
from blackjack.play.amounts import MAX_GRANT, read_amount
from blackjack.play.dealer import Dealer
from blackjack.play.privacy import change_user
from blackjack.play.refusals import Refusal, Why
from blackjack.play.room import Room
from blackjack.play.settings import SECTIONS, SettingError, overridden, value_of, with_setting
from blackjack.play.sheets import Balance
from blackjack.play.state import Caller
from blackjack.play.wallets import Reason
from storage.book import Book
from storage.rows import Action, ImportRow

_STEP_ROWS = 1_000


class Totals(Struct, frozen=True):
    season_number: int
    starting_balance: int
    members: int
    credits: int
    forfeited: int
    """Buy-ins that leavers get back when a new season calls their tournament off."""
    open_stakes: int


async def reset(room: Room, moderator: Caller, member: Caller, reason: str) -> Action:
    """Withdraw any open hand, then set the starting credits."""

    def act(book: Book, dealers: list[Dealer]) -> Action:
        _refuse_if_erased(book, member)
        for dealer in dealers:
            dealer.withdraw(member.user_id)
        account = book.account(member.user_id, member.name)
        start = book.terms.starting_balance
        action = log_action(book, ActionKind.RESET, moderator, reason, member, before=account.balance, after=start)
        book.post_undoable(account, Reason.RESET, action_key(action.number), start - account.balance, unmark=True)
        return action

    async with room.moderating:
        return await change_user(room, member.user_id, act)


async def adjust(room: Room, moderator: Caller, member: Caller, text: str, reason: str) -> Action:
    def act(book: Book) -> Action:
        _refuse_if_erased(book, member)
        account = book.account(member.user_id, member.name)
        before, amount = account.balance, read_amount(text, account.balance)
        if not amount:
            raise Refusal(Why.BAD_AMOUNT)
        if account.season != book.server.season:
            raise Refusal(Why.SEASON_ENDING)
        if before + amount < 0:
            raise Refusal(Why.TAKES_TOO_MUCH, name=member.name, balance=before)
        if amount > 0 and before + amount > MAX_GRANT:
            raise Refusal(Why.BALANCE_LIMIT, highest=MAX_GRANT)
        action = log_action(book, ActionKind.ADJUST, moderator, reason, member, before=before, after=before + amount)
        book.post_undoable(account, Reason.ADJUST, action_key(action.number), amount)
        return action

    async with room.moderating:
        return await room.run([member.user_id], act)


def _refuse_if_erased(book: Book, member: Caller) -> None:
    if book.is_erased(member.user_id):
        raise Refusal(Why.ACCOUNT_DELETED, name=member.name)


def apply_ban(book: Book, dealers: list[Dealer], member: Caller, banned: bool) -> bool:
    """Returns whether anything changed. A dealt hand stands and is settled."""
    for dealer in dealers if banned else ():
        dealer.expel(member.user_id)
    return book.set_banned(member.user_id, member.name, banned) != banned


async def set_banned(room: Room, moderator: Caller, member: Caller, banned: bool, reason: str) -> Action:
    def act(book: Book, dealers: list[Dealer]) -> Action:
        if not apply_ban(book, dealers, member, banned):
            raise Refusal(Why.ALREADY_BANNED if banned else Why.NOT_BANNED, name=member.name)
        kind = ActionKind.BAN if banned else ActionKind.UNBAN
        return log_action(book, kind, moderator, reason, member, target_digest=book.digest(member.user_id))

    async with room.moderating:
        return await change_user(room, member.user_id, act)


async def close_tables(room: Room, moderator: Caller, channel_id: int, reason: str) -> Action:
    """Close the channel's shared table and tournament, and stand its solo hands."""

    def act(book: Book, dealers: list[Dealer]) -> Action:
        for dealer in dealers:
            dealer.call_off()
        return log_action(book, ActionKind.CLOSE_TABLE, moderator, reason, subject=str(channel_id))

    async with room.moderating:
        tables = [table for table in room.tables.values() if table.channel_id == channel_id and table.must_resume]
        if not tables:
            raise Refusal(Why.NO_TABLE)
        return await room.change(tables, (), act)


async def totals(room: Room) -> Totals:
    house = room.house
    standing = await seasons.standing(room)
    members, credits = await house.database.read(seasons.all_wallets(room, standing[-1]).totals)
    stakes = await house.records.staked_accounts(room.server_id)
    this_season = {account.table_key for account in stakes if account.season >= standing[-1].season}
    tournaments = [table.state.tournament for table in room.tables.values() if table.key in this_season]
    forfeited = sum(tournament.buy_in * len(tournament.refundable) for tournament in tournaments if tournament)
    return Totals(len(standing), room.terms.starting_balance, members, credits, forfeited, len(stakes))


async def _change_all_tables(
    room: Room, act: Callable[[Book, list[Dealer]], Action], read: Callable[[], Awaitable[None]] | None = None
) -> Action:
    room.paused = True
    try:
        busy = [t for t in room.tables.values() if t.changes_waiting or t.must_resume]
        return await room.change(busy, (), act, read=read)
    finally:
        room.paused = False


async def reset_all(room: Room, moderator: Caller, reason: str, previewed: Totals) -> Action:
    async with room.moderating:
        standing, new_id = await seasons.standing(room), await seasons.next_id(room)
        if (len(standing), room.terms.starting_balance) != (previewed.season_number, previewed.starting_balance):
            raise Refusal(Why.PREVIEW_EXPIRED)
        actual = previewed

        async def count_again() -> None:
            nonlocal actual
            # An empty change, which waits for whatever was accepted before the pause.
            await room.run((), lambda book: None)
            actual = await totals(room)

        def act(book: Book, dealers: list[Dealer]) -> Action:
            for dealer in dealers:
                dealer.withdraw_all()
            seasons.begin(book, standing[-1], new_id, standing[-1].ends_at, announce=False)
            before, after = actual.credits + actual.forfeited, actual.members * actual.starting_balance
            details = {"subject": str(actual.members), "old": str(before), "new": str(after)}
            return log_action(book, ActionKind.RESET_ALL, moderator, reason, None, **details)

        return await _change_all_tables(room, act, count_again)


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
            raise Refusal(Why.SERVER_BUSY)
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

        return await bulk.finish(room, await _change_all_tables(room, accept))


def _stage(balances: Sequence[Balance], book: Book) -> None:
    for balance in balances:
        if not book.is_erased(balance.user_id):
            book.save(ImportRow(book.server.server_id, book.server.actions + 1, *astuple(balance)))


async def change_setting(room: Room, moderator: Caller, key: str, value: Any, reason: str = "") -> Action:
    """None goes back to the host's default. Raises SettingError for a value that the config would refuse."""
    async with room.moderating:
        restores = json.dumps(room.overrides[key]) if key in room.overrides else None
        log = partial(log_action, kind=ActionKind.SETTING, moderator=moderator, reason=reason, restores=restores)
        if key == "monthly_seasons":
            # The end that players were told, which an undo brings back.
            log = partial(log, after=(await seasons.standing(room))[-1].ends_at)
        action = await save_overrides(room, key, _with_override(room, key, value), log)
    await seasons.schedule(room)
    return action


def _with_override(room: Room, key: str, value: Any) -> dict[str, Any]:
    if key not in SECTIONS:
        raise SettingError(key, None)
    default = value_of(room.house.defaults, key)
    overrides = {name: own for name, own in room.overrides.items() if name != key}
    if value is not None:
        return overrides | {key: value_of(with_setting(room.settings, key, value, from_text=True), key)}
    if key != "default_bet":
        with_setting(room.settings, key, default)
    return overrides


async def save_overrides(room: Room, key: str, overrides: dict[str, Any], log: Callable[..., Action]) -> Action:
    """Store and apply them. `log` is given the Book, and what the log keeps of the change to `key`."""
    old, new = value_of(room.settings, key), value_of(overridden(room.house.defaults, overrides), key)
    in_use = await room.house.records.has_members(room.server_id)

    def act(book: Book) -> Action:
        book.save_settings(json.dumps(overrides))
        if not in_use:
            # Nobody has been told when today ends, so a new daily hour can count at once.
            book.forget_day()
        return log(book, subject=key, old=json.dumps(old), new=json.dumps(new))

    action = await room.run((), act)
    room.apply_overrides(overrides)
    return action
