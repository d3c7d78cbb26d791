"""Credits that come and go away from the tables: the daily, rescue credits and gifts."""

import secrets

from msgspec import Struct

from blackjack.engine.rules import CREDIT
from blackjack.play import wallets
from blackjack.play.amounts import is_share, read_amount
from blackjack.play.refusals import Refusal, Why
from blackjack.play.room import Room
from blackjack.play.state import Caller
from blackjack.play.wallets import Reason
from storage.book import Book
from storage.rows import Account

MAX_BONUS_DAYS = 5


class Claim(Struct, frozen=True):
    amount: int
    balance: int
    next_at: int = 0
    streak: int = 0
    bonus: int = 0


async def account_of(room: Room, user_id: int) -> Account:
    """The account as it would be on its next use. Looking stores nothing."""
    return await room.preview([user_id], lambda book: book.account(user_id))


async def daily(room: Room, caller: Caller) -> Claim:
    economy = room.settings.economy
    if not economy.daily_credits:
        raise Refusal(Why.DAILY_OFF)

    def claim(book: Book) -> Claim:
        account, today = _claimant(room, book, caller), book.today
        if not wallets.daily_is_due(book, account):
            raise Refusal(Why.DAILY_CLAIMED, until=today.ends_at)
        unbroken = account.daily_at >= today.yesterday_at
        account.daily_streak = account.daily_streak + 1 if unbroken else 1
        account.daily_at = max(int(book.now), today.starts_at)
        percent = economy.streak_bonus_percent * min(account.daily_streak - 1, MAX_BONUS_DAYS)
        bonus = economy.daily_credits * percent // 100 * CREDIT
        amount = economy.daily_credits * CREDIT + bonus
        book.post(account, Reason.DAILY, f"daily:{account.entries}", amount)
        return Claim(amount, account.balance, today.ends_at, account.daily_streak, bonus)

    return await room.run([caller.user_id], claim)


async def rescue(room: Room, caller: Caller) -> Claim:
    economy, lowest = room.settings.economy, room.settings.table.limits.lowest
    if not economy.rescue_credits:
        raise Refusal(Why.RESCUE_OFF)

    def claim(book: Book) -> Claim:
        account = _claimant(room, book, caller)
        if account.balance >= lowest or account.table_key:
            raise Refusal(Why.RESCUE_NOT_NEEDED)
        if (until := wallets.next_rescue(book, account, economy)) > book.now:
            raise Refusal(Why.RESCUE_WAIT, until=until)
        amount = max(economy.rescue_credits * CREDIT, lowest - account.balance)
        book.post(account, Reason.RESCUE, f"rescue:{account.entries}", amount)
        account.rescued += amount
        account.rescue_at = int(book.now)
        return Claim(amount, account.balance)

    return await room.run([caller.user_id], claim)


async def give(room: Room, caller: Caller, to: Caller, text: str) -> int:
    economy = room.settings.economy
    if not economy.gifts or not economy.daily_give_limit:
        raise Refusal(Why.GIFTS_OFF)
    if to.user_id == caller.user_id:
        raise Refusal(Why.GIFT_TO_SELF)
    key = f"gift:{secrets.token_hex(8)}"

    def transfer(book: Book) -> int:
        sender = _claimant(room, book, caller)
        receiver = _receiver(book, to)
        receivable = wallets.room_to_receive(book, receiver, economy)
        amount = read_amount(text, wallets.giveable(sender))
        if amount is not None and is_share(text):
            # At least a hundredth, so that a refusal names the limit that was reached.
            amount = max(min(amount, receivable, wallets.room_to_give(book, sender, economy)), 1)
        if amount is None or amount <= 0:
            raise Refusal(Why.BAD_AMOUNT)
        wallets.count_as_given(book, sender, economy, amount)
        if amount > receivable:
            raise Refusal(Why.RECEIVE_CAP, name=to.name, room=receivable, until=book.today.ends_at)
        wallets.count_as_received(book, receiver, amount)
        book.post(sender, Reason.GIFT_SENT, key, -amount)
        book.post(receiver, Reason.GIFT_RECEIVED, key, amount)
        return amount

    return await room.run([caller.user_id, to.user_id], transfer)


def _claimant(room: Room, book: Book, caller: Caller) -> Account:
    room.refuse_if_paused()
    return wallets.active_account(book, caller.user_id, caller.name)


def _receiver(book: Book, to: Caller) -> Account:
    """Why someone cannot receive is their own business."""
    if not book.is_erased(to.user_id):
        try:
            return wallets.active_account(book, to.user_id, to.name)
        except Refusal:
            pass
    raise Refusal(Why.CANNOT_RECEIVE, name=to.name)
