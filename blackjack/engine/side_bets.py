"""Bets beside a seat's hands. The opening cards decide each one, so it is declared by its pay table alone."""

from collections.abc import Callable, Sequence
from enum import StrEnum

from msgspec import Struct

from blackjack.engine.cards import Card, is_natural

PayTable = Callable[[Sequence[Card], Sequence[Card]], int]
"""From a seat's first two cards and the dealer's, what each credit staked wins: 2 for 2:1, or LOSES."""

LOSES = -1


class SideBet(StrEnum):
    INSURANCE = "insurance"


def _insurance(_own: Sequence[Card], dealer: Sequence[Card]) -> int:
    return 2 if is_natural(dealer) else LOSES


_PAY_TABLES: dict[SideBet, PayTable] = {SideBet.INSURANCE: _insurance}


class Wager(Struct, frozen=True):
    """A stake on one side bet."""

    side_bet: SideBet
    stake: int
    cards: tuple[Card, ...]
    """The seat's first two cards, which a split would part."""

    def net(self, dealer: Sequence[Card]) -> int:
        return self.stake * _PAY_TABLES[self.side_bet](self.cards, dealer[:2])
