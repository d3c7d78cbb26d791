"""What moderators do. Each action is stored with its effect, in one transaction, and most can be undone."""

import json
from collections.abc import AsyncIterator, Callable, Sequence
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
    members: int
    credits: int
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
        book.post(account, Reason.RESET, action_key(action.number), start - account.balance)
        account.rescued = 0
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
        book.post(account, Reason.ADJUST, action_key(action.number), amount)
        return action

    async with room.moderating:
        return await room.run([member.user_id], act)


def _refuse_if_erased(book: Book, member: Caller) -> None:
    if book.is_erased(member.user_id):
        raise Refusal(Why.ACCOUNT_DELETED, name=member.name)


def apply_ban(book: Book, dealers: list[Dealer], member: Caller, banned: bool) -> bool:
    """Returns whether anything changed. A dealt hand stands and is settled."""
    for dealer in dealers if banned else ():
        dealer.leave(member.user_id)
    return book.set_banned(member.user_id, member.name, banned) != banned


async def set_banned(room: Room, moderator: Caller, member: Caller, banned: bool, reason: str) -> Action:
    def act(book: Book, dealers: list[Dealer]) -> Action:
        if not apply_ban(book, dealers, member, banned):
            raise Refusal(Why.ALREADY_BANNED if banned else Why.NOT_BANNED, name=member.name)
        return log_action(book, ActionKind.BAN if banned else ActionKind.UNBAN, moderator, reason, member)

    async with room.moderating:
        return await change_user(room, member.user_id, act)


async def close_tables(room: Room, moderator: Caller, channel_id: int, reason: str) -> Action:
    """Close the channel's shared table and tournament, and stand its solo hands."""

    def act(book: Book, dealers: list[Dealer]) -> Action:
        for dealer in dealers:
            dealer.close()
        return log_action(book, ActionKind.CLOSE_TABLE, moderator, reason, subject=str(channel_id))

    async with room.moderating:
        tables = [table for table in room.tables.values() if table.channel_id == channel_id and table.must_resume]
        if not tables:
            raise Refusal(Why.NO_TABLE)
        return await room.change(tables, (), act)


async def totals(room: Room) -> Totals:
    house = room.house
    ids = await seasons.ids(room)
    members, credits = await house.database.read(seasons.credits_board(room, ids[-1]).totals)
    return Totals(len(ids), members, credits, len(await house.records.staked_accounts(room.server_id)))


async def _change_all_tables(room: Room, act: Callable[[Book, list[Dealer]], Action]) -> Action:
    room.paused = True
    try:
        busy = [t for t in room.tables.values() if t.changes_waiting or t.must_resume]
        return await room.change(busy, (), act)
    finally:
        room.paused = False


async def reset_all(room: Room, moderator: Caller, reason: str, previewed: Totals) -> Action:
    async with room.moderating:
        if len(await seasons.ids(room)) != previewed.season_number:
            raise Refusal(Why.PREVIEW_EXPIRED)
        ending, new_id = await seasons.current(room)

        def act(book: Book, dealers: list[Dealer]) -> Action:
            for dealer in dealers:
                dealer.withdraw_all()
            seasons.begin(room, book, ending, new_id, announce=False)
            after = previewed.members * book.terms.starting_balance
            details = {"subject": str(previewed.members), "old": str(previewed.credits), "new": str(after)}
            return log_action(book, ActionKind.RESET_ALL, moderator, reason, None, **details)

        return await _change_all_tables(room, act)


async def export_balances(room: Room) -> AsyncIterator[bytes]:
    season = (await room.house.records.server(room.server_id)).season
    return sheets.write(room.house.records.balances(room.server_id, season, _STEP_ROWS))


async def preview_import(room: Room, balances: Sequence[Balance]) -> tuple[list[Balance], int]:
    """The rows that would be applied, and what those members hold now. Deleted accounts are left out."""
    kept, total = [], 0
    for start in range(0, len(balances), bulk.STEP_ROWS):
        rows = balances[start : start + bulk.STEP_ROWS]
        user_ids = [row.user_id for row in rows]
        holdings = await room.preview(user_ids, partial(_holdings, user_ids))
        kept += [row for row in rows if row.user_id in holdings]
        total += sum(holdings.values())
    return kept, total


def _holdings(user_ids: list[int], book: Book) -> dict[int, int]:
    accounts = [book.account(user_id) for user_id in user_ids if not book.is_erased(user_id)]
    return {account.user_id: account.balance + account.held for account in accounts}


async def import_balances(
    room: Room, moderator: Caller, reason: str, balances: Sequence[Balance], total_before: int
) -> bulk.Progress:
    """Stage the rows, accept them all in one commit, then apply them in steps that outlive a crash."""
    async with room.moderating:
        server = await room.house.records.server(room.server_id)
        if server.job:
            raise Refusal(Why.SERVER_BUSY)
        await room.run((), lambda book: book.drop_abandoned_imports(ActionKind.IMPORT))
        for start in range(0, len(balances), _STEP_ROWS):
            await room.run((), partial(_stage, balances[start : start + _STEP_ROWS]))
        listed = {balance.user_id for balance in balances}
        total = sum(balance.amount for balance in balances)

        def accept(book: Book, dealers: list[Dealer]) -> Action:
            for dealer in dealers:
                dealer.withdraw_all(listed)
            details = {"subject": str(len(balances)), "old": str(total_before), "new": str(total)}
            action = log_action(book, ActionKind.IMPORT, moderator, reason, None, **details)
            book.server.job, book.server.job_cursor = action.number, 0
            return action

        return await bulk.finish(room, await _change_all_tables(room, accept))


def _stage(balances: Sequence[Balance], book: Book) -> None:
    for balance in balances:
        book.save(ImportRow(book.server.server_id, book.server.actions + 1, *astuple(balance)))


async def change_setting(room: Room, moderator: Caller, key: str, value: Any, reason: str = "") -> Action:
    """None goes back to the host's default. Raises SettingError for a value that the config would refuse."""
    async with room.moderating:
        overrides = with_override(room, key, value)

        def act(book: Book) -> Action:
            return log_action(book, ActionKind.SETTING, moderator, reason, **save_overrides(room, book, key, overrides))

        action = await room.run((), act)
        room.apply_overrides(overrides)
    await seasons.schedule(room)
    return action


def with_override(room: Room, key: str, value: Any) -> dict[str, Any]:
    if key not in SECTIONS:
        raise SettingError(key, None)
    default = value_of(room.house.defaults, key)
    overrides = {name: own for name, own in room.overrides.items() if name != key}
    if value is not None:
        return overrides | {key: value_of(with_setting(room.settings, key, value, from_text=True), key)}
    if key != "default_bet":
        with_setting(room.settings, key, default)
    return overrides


def save_overrides(room: Room, book: Book, key: str, overrides: dict[str, Any]) -> dict[str, Any]:
    """Returns what the log keeps of the change."""
    book.save_settings(json.dumps(overrides))
    after = overridden(room.house.defaults, overrides)
    return {
        "subject": key,
        "old": json.dumps(value_of(room.settings, key)),
        "new": json.dumps(value_of(after, key)),
    }
