"""Who may move credits, and how many: the checks that tables, gifts and tournaments share."""

from blackjack.core.member import Caller
from blackjack.core.refusals import ServerBusy
from blackjack.core.server import Server
from blackjack.core.settings import Economy
from blackjack.engine.rules import CREDIT
from blackjack.wallets.refusals import (
    Banned,
    Broke,
    GiveCap,
    OnBreak,
    RescueNotGiven,
    SeasonEnding,
    Short,
    WalletFull,
    WayBack,
)
from storage.book import MAX_BALANCE, Book
from storage.rows import Account

MAX_GRANT = 10**12 * CREDIT
"""The most that a moderator can put in one wallet."""
_FULL_WALLET = MAX_BALANCE - 10**11 * CREDIT
"""Leaves room for the largest win, prize or gift, so that no settlement ever meets the ceiling."""


def active_account(book: Book, user_id: int, name: str) -> Account:
    """The account of someone who wants to start something: a bet, a claim or a gift."""
    account = book.open_account(user_id, name)
    if account.banned:
        raise Banned
    if account.break_until > book.now:
        raise OnBreak(until=account.break_until)
    if book.server_row.job:
        raise ServerBusy
    if account.season != book.server_row.season:
        raise SeasonEnding
    if account.worth > _FULL_WALLET:
        raise WalletFull
    return account


def require_funds(account: Account, amount: int) -> None:
    if amount > account.balance:
        raise Short(need=amount, balance=account.balance, short=amount - account.balance)


def daily_is_due(book: Book, account: Account) -> bool:
    """A claim dated after today was made by a clock that ran ahead, and does not count."""
    return not book.today.has(account.daily_at)


def rescues_today(book: Book, account: Account) -> int:
    return account.rescues if book.today.has(account.rescue_at) else 0


def next_rescue(book: Book, account: Account, economy: Economy) -> int:
    if account.rescue_at >= book.today.ends_at:
        return 0
    after_the_wait = account.rescue_at + 60 * economy.rescue_minutes
    if rescues_today(book, account) >= economy.rescues_per_day:
        return max(after_the_wait, book.today.ends_at)
    return after_the_wait


def broke(book: Book, account: Account, economy: Economy, lowest_bet: int) -> Broke:
    """Says which of the daily and the rescue credits can be had now, and else when."""
    daily = rescue = None
    if economy.daily_credits:
        daily = WayBack(None if daily_is_due(book, account) else book.today.ends_at)
    if economy.has_rescue and account.table_key is None:
        rescue_at = next_rescue(book, account, economy)
        rescue = WayBack(rescue_at if rescue_at > book.now else None)
    return Broke(balance=account.balance, lowest=lowest_bet, daily=daily, rescue=rescue)


def _start_gift_day(book: Book, account: Account) -> None:
    if account.gift_day != book.today.number:
        account.gift_day, account.given, account.received = book.today.number, 0, 0


def allowance_to_give(book: Book, account: Account, economy: Economy) -> int:
    _start_gift_day(book, account)
    return max(economy.daily_give_limit * CREDIT - account.given, 0)


def allowance_to_receive(book: Book, account: Account, economy: Economy) -> int:
    _start_gift_day(book, account)
    return max(economy.daily_give_limit * CREDIT - account.received - account.reserved, 0)


def giveable(account: Account) -> int:
    return max(account.balance - account.rescued, 0)


def count_as_given(book: Book, account: Account, economy: Economy, amount: int) -> None:
    require_funds(account, amount)
    if amount > giveable(account):
        raise RescueNotGiven(giveable=giveable(account))
    allowance = allowance_to_give(book, account, economy)
    if amount > allowance:
        raise GiveCap(allowance=allowance, until=book.today.ends_at)
    account.given += amount


def count_as_received(book: Book, account: Account, amount: int) -> None:
    _start_gift_day(book, account)
    account.received += amount


def claimants_account(server: Server, book: Book, caller: Caller) -> Account:
    server.refuse_if_paused()
    return active_account(book, caller.user_id, caller.name)
