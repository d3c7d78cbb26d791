"""Credits that come and go away from the tables: the daily, rescue credits and gifts."""

from msgspec import Struct

from blackjack.core.member import Caller
from blackjack.engine.rules import CREDIT
from blackjack.tables.registry import Room
from blackjack.wallets.limits import active_account, daily_is_due, next_rescue
from blackjack.wallets.reasons import Reason
from blackjack.wallets.refusals import DailyClaimed, DailyOff, RescueNotNeeded, RescueOff, RescueWait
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
        raise DailyOff

    def claim(book: Book) -> Claim:
        account, today = claimant(room, book, caller), book.today
        if not daily_is_due(book, account):
            raise DailyClaimed(until=today.ends_at)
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
        raise RescueOff

    def claim(book: Book) -> Claim:
        account = claimant(room, book, caller)
        if account.balance >= lowest or account.table_key:
            raise RescueNotNeeded
        if (until := next_rescue(book, account, economy)) > book.now:
            raise RescueWait(until=until)
        amount = max(economy.rescue_credits * CREDIT, lowest - account.balance)
        book.post(account, Reason.RESCUE, f"rescue:{account.entries}", amount)
        account.rescued += amount
        account.rescue_at = int(book.now)
        return Claim(amount, account.balance)

    return await room.run([caller.user_id], claim)


def claimant(room: Room, book: Book, caller: Caller) -> Account:
    room.refuse_if_paused()
    return active_account(book, caller.user_id, caller.name)
