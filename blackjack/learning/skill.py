"""How well a player decides, and what those decisions should have won. The rest of their winnings is luck."""

from enum import StrEnum, auto

from blackjack.core.settled import SettledRound
from storage.book import Book
from storage.rows import LARGEST_INTEGER, Account

_EXPECTED_PER_HUNDREDTH = 10_000
"""An account keeps its expected winnings in millionths of a credit."""
_FEWEST_DECISIONS = 20
"""It takes this many to judge anyone."""


class Skill(StrEnum):
    UNKNOWN = auto()
    LEARNING = auto()
    SOLID = auto()
    SHARP = auto()
    EXPERT = auto()


_LEAST_PERCENT = {Skill.EXPERT: 97, Skill.SHARP: 90, Skill.SOLID: 75, Skill.LEARNING: 0}


def record_decisions(book: Book, settled: SettledRound) -> None:
    if not settled.for_credits:
        return
    for holder in settled.seats:
        account = book.account_in(holder.season, holder.user_id)
        book.count_decisions(account, holder.decisions, holder.best_moves)
        expected = settled.player_ev * holder.bet - holder.mistakes
        total = account.expected + round(expected * _EXPECTED_PER_HUNDREDTH)
        account.expected = max(-LARGEST_INTEGER, min(total, LARGEST_INTEGER))


def expected_winnings(account: Account) -> int:
    """In hundredths."""
    return round(account.expected / _EXPECTED_PER_HUNDREDTH)


def percent_best(account: Account) -> int:
    """Rounded down, so that 100 means no mistake at all."""
    return 100 * account.best_moves // max(account.decisions, 1)


def skill_of(account: Account) -> Skill:
    if account.decisions < _FEWEST_DECISIONS:
        return Skill.UNKNOWN
    return next(skill for skill, least in _LEAST_PERCENT.items() if percent_best(account) >= least)
