"""Hands, seats and moves, as frozen values."""

from enum import StrEnum

from msgspec import Struct

from blackjack.engine.cards import Card, is_natural, score
from blackjack.engine.side_bets import Wager


class Move(StrEnum):
    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    DECLINE = "decline"
    STAND_ALL = "leave"
    """For a player who leaves or times out: declines insurance, and stands on every hand that the seat has left."""
    WITHDRAW = "withdraw"
    """A moderator takes the seat out of the round: it neither wins nor loses."""


class Hand(Struct, frozen=True):
    """Some cards, and the stake that rides on them."""

    cards: tuple[Card, ...]
    bet: int
    total: int
    soft: bool
    from_split: bool = False
    doubled: bool = False
    surrendered: bool = False

    @classmethod
    def of(cls, cards: tuple[Card, ...], bet: int, from_split: bool = False, doubled: bool = False) -> "Hand":
        return cls(cards, bet, *score(cards), from_split, doubled)

    def plus(self, card: Card) -> "Hand":
        return Hand.of((*self.cards, card), self.bet, self.from_split)

    @property
    def natural(self) -> bool:
        return self.total == 21 and not self.from_split and is_natural(self.cards)

    @property
    def bust(self) -> bool:
        return self.total > 21


class Seat(Struct, frozen=True):
    """One player's part of a round. What it has at stake is a bet on each hand, and any wagers on side bets."""

    hands: tuple[Hand, ...]
    active: int = 0
    """The hand being played; one past the last when all are finished."""
    insuring: bool = False
    """Insurance is on offer and has no answer yet."""
    side_wagers: tuple[Wager, ...] = ()
    withdrawn: bool = False

    @property
    def done(self) -> bool:
        return self.active == len(self.hands)

    @property
    def staked(self) -> int:
        return sum([hand.bet for hand in self.hands]) + sum([wager.stake for wager in self.side_wagers])
