"""How well a player decides, and what those decisions should have won. The rest of their winnings is luck."""

from blackjack.core.settled import SettledRound
from storage.book import Book
from storage.rows import LARGEST_INTEGER, Account

_EXPECTED_PER_HUNDREDTH = 10_000
"""An account keeps its expected winnings in millionths of a credit."""


def record_decisions(book: Book, settled: SettledRound) -> None:
    if not settled.for_credits:
        return
    for holder in settled.seats:
        account = book.account_in(holder.season, holder.user_id)
        account.decisions += holder.decisions
        account.best_moves += holder.best_moves
        expected = settled.player_ev * holder.bet - holder.mistakes
        total = account.expected + round(expected * _EXPECTED_PER_HUNDREDTH)
        account.expected = max(-LARGEST_INTEGER, min(total, LARGEST_INTEGER))


def expected_winnings(account: Account) -> int:
    """In hundredths."""
    return round(account.expected / _EXPECTED_PER_HUNDREDTH)
