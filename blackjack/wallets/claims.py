"""Credits that can be claimed: the daily, and rescue credits."""

from msgspec import Struct

from blackjack.core.member import Caller
from blackjack.core.server import Server
from blackjack.engine.rules import CREDIT
from blackjack.wallets import own_limits
from blackjack.wallets.limits import claimants_account, daily_is_due, next_rescue, rescues_today
from blackjack.wallets.reasons import EntryReason
from blackjack.wallets.refusals import DailyClaimed, DailyOff, RescueNotNeeded, RescueOff, RescueWait
from storage.book import Book

MAX_BONUS_DAYS = 5


class Claim(Struct, frozen=True):
    """What was claimed. `next_at`, `streak` and `bonus` concern the daily alone."""

    amount: int
    balance: int
    next_at: int = 0
    streak: int = 0
    bonus: int = 0
    is_last_rescue: bool = False
    may_play: bool = True
    """False once their own limits have ended their day."""


async def daily(server: Server, caller: Caller) -> Claim:
    economy = server.settings.economy
    if not economy.daily_credits:
        raise DailyOff

    def claim(book: Book) -> Claim:
        account, today = claimants_account(server, book, caller), book.today
        if not daily_is_due(book, account):
            raise DailyClaimed(until=today.ends_at)
        unbroken = account.daily_at >= today.yesterday_at
        account.daily_streak = account.daily_streak + 1 if unbroken else 1
        account.daily_at = max(int(book.now), today.starts_at)
        percent = economy.streak_bonus_percent * min(account.daily_streak - 1, MAX_BONUS_DAYS)
        bonus = economy.daily_credits * percent // 100 * CREDIT
        amount = economy.daily_credits * CREDIT + bonus
        book.post(account, EntryReason.DAILY, f"daily:{account.entries}", amount)
        may_play = own_limits.allows(book, account, server.settings.table.limits.lowest, rounds=1)
        return Claim(
            amount, account.balance, next_at=today.ends_at, streak=account.daily_streak, bonus=bonus, may_play=may_play
        )

    return await server.commit([caller.user_id], claim)


async def rescue(server: Server, caller: Caller) -> Claim:
    economy, lowest = server.settings.economy, server.settings.table.limits.lowest
    if not economy.has_rescue:
        raise RescueOff

    def claim(book: Book) -> Claim:
        account = claimants_account(server, book, caller)
        if account.balance >= lowest or account.table_key:
            raise RescueNotNeeded
        if (until := next_rescue(book, account, economy)) > book.now:
            raise RescueWait(until=until)
        amount = max(economy.rescue_credits * CREDIT, lowest - account.balance)
        book.post(account, EntryReason.RESCUE, f"rescue:{account.entries}", amount)
        account.rescued += amount
        account.rescues = rescues_today(book, account) + 1
        account.rescue_at = max(int(book.now), book.today.starts_at)
        return Claim(amount, account.balance, is_last_rescue=account.rescues >= economy.rescues_per_day)

    return await server.commit([caller.user_id], claim)
