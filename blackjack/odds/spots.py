"""The kinds of decision that there are to learn, such as soft 18 against a 9, and dealing a hand of one."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum, auto
from functools import cache
from random import Random
from typing import NamedTuple

from blackjack.engine.cards import ACE, DECK, VALUES, Card, total_of
from blackjack.odds.values import POINTS, all_hands

_WEIGHT_BY_SIZE = {2: 1, 3: 4, 4: 1}
"""There are many more hands of four cards than of three, but they are met less often."""
_LONGEST_DEALT = max(_WEIGHT_BY_SIZE)
_CARDS_BY_POINTS = {points: [card for card in DECK if VALUES[card] == points] for points in POINTS}


class HandKind(StrEnum):
    HARD = auto()
    SOFT = auto()
    PAIR = auto()
    INSURANCE = auto()
    """The offer of it, whatever the hand."""


class Spot(NamedTuple):
    """A cell of the strategy chart. A hand that has drawn is a spot of its own, since it can only hit or stand."""

    kind: HandKind
    total: int
    """For a pair, the points of one card."""
    up: int
    has_drawn: bool = False

    @classmethod
    def of(cls, points: Sequence[int], up: int) -> "Spot":
        if len(points) == 2 and points[0] == points[1]:
            return cls(HandKind.PAIR, points[0], up)
        total, soft = total_of(points)
        return cls(HandKind.SOFT if soft else HandKind.HARD, total, up, has_drawn=len(points) > 2)

    @classmethod
    def from_key(cls, key: str) -> "Spot":
        kind, total, up, *drawn = key.split("-")
        return cls(HandKind(kind), int(total), int(up), bool(drawn))

    @property
    def key(self) -> str:
        """As it is stored, such as `soft-18-9` or `hard-16-10-drawn`."""
        return f"{self.kind}-{self.total}-{self.up}{'-drawn' if self.has_drawn else ''}"

    @property
    def hand(self) -> tuple[HandKind, int]:
        """What the spots of one row of the chart have in common."""
        return self.kind, self.total


INSURANCE = Spot(HandKind.INSURANCE, 0, ACE)


@cache
def _hands_by_spot() -> dict[Spot, list[tuple[int, ...]]]:
    """The hands against an ace. Each is in rising order, which is an order in which it could have been drawn."""
    hands = defaultdict(list)
    for points in all_hands():
        fits_one_deck = len(set(points)) > 1 or len(points) < _LONGEST_DEALT
        if 2 <= len(points) <= _LONGEST_DEALT and total_of(points)[0] < 21 and fits_one_deck:
            hands[Spot.of(points, ACE)].append(points)
    hands[INSURANCE] = [points for of_spot in hands.values() for points in of_spot if len(points) == 2]
    return dict(hands)


@cache
def all_spots() -> list[Spot]:
    """Every spot but insurance."""
    return [spot._replace(up=up) for spot in _hands_by_spot() if spot != INSURANCE for up in POINTS]


def hands_of(spot: Spot) -> list[tuple[int, ...]]:
    """The points of those that can be dealt for it. A hand that began with two aces would have been split."""
    hands = _hands_by_spot()[spot._replace(up=ACE)]
    return [points for points in hands if len(points) == 2 or points[1] != ACE] or hands


def deal_one_of(hands: list[tuple[int, ...]], up: int, chance: Random) -> tuple[tuple[Card, ...], Card]:
    """A hand and an upcard, all from one deck."""
    [hand] = chance.choices(hands, [_WEIGHT_BY_SIZE[len(points)] for points in hands])
    dealt: list[Card] = []
    for points in (*hand, up):
        dealt.append(chance.choice([card for card in _CARDS_BY_POINTS[points] if card not in dealt]))
    *cards, upcard = dealt
    return (*chance.sample(cards[:2], 2), *cards[2:]), upcard
