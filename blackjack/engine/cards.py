"""Cards are the integers 0 to 51, ordered by rank and then by suit: AS, AH, AD, AC, 2S … KC."""

from collections.abc import Iterable

Card = int

RANKS = "A23456789TJQK"
SUITS = "SHDC"
DECK = range(52)
NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
VALUES = tuple(min(card // 4 + 1, 10) for card in DECK)
ACE = 1
TEN = 10


def score(cards: Iterable[Card]) -> tuple[int, bool]:
    """Return the best total, and whether it counts an ace as eleven."""
    values = [VALUES[card] for card in cards]
    total = sum(values)
    if total <= 11 and ACE in values:
        return total + 10, True
    return total, False
