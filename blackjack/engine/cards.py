"""Cards are the integers 0 to 51, ordered by rank and then by suit: AS, AH, AD, AC, 2S … KC."""

from collections.abc import Iterable, Sequence

Card = int

RANKS = "A23456789TJQK"
SUITS = "SHDC"
DECK = range(52)
NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
VALUES = tuple(min(card // 4 + 1, 10) for card in DECK)
ACE = 1
TEN = 10


def total_of(values: Sequence[int]) -> tuple[int, bool]:
    """The best total of some card values, and whether it is soft: whether it counts an ace as eleven."""
    total = sum(values)
    if total <= 11 and ACE in values:
        return total + 10, True
    return total, False


def score(cards: Iterable[Card]) -> tuple[int, bool]:
    return total_of([VALUES[card] for card in cards])


def is_natural(cards: Sequence[Card]) -> bool:
    """A blackjack: 21 with two cards."""
    return len(cards) == 2 and score(cards)[0] == 21
