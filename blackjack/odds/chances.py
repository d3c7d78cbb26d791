"""The chances that explain a move's value. They assume what `values.py` does, and are exact too."""

from collections import defaultdict
from functools import lru_cache

from msgspec import Struct

from blackjack.engine.cards import total_of
from blackjack.engine.rules import Rules
from blackjack.odds.values import POINTS, are_natural, counts_without


class Chances(Struct, frozen=True):
    """For one hand against one upcard."""

    dealer_busts: float
    busts: float
    """That the hand does, with the next card."""


@lru_cache(maxsize=4096)
def chances_of(rules: Rules, hand: tuple[int, ...], up: int) -> Chances:
    """`hand` has the points of each card."""
    shoe = counts_without(rules.decks, up)
    for points in hand:
        shoe[points - 1] -= 1
    return Chances(
        dealer_busts=_over_21(_dealer_totals(rules, shoe, up)), busts=_over_21(_totals_after_a_card(shoe, hand, up))
    )


def _over_21(totals: dict[int, float]) -> float:
    return sum([chance for total, chance in totals.items() if total > 21])


def _hole_cards(shoe: list[int], up: int) -> dict[int, float]:
    """The chance of each hole card, given that it made no blackjack."""
    counts = {points: shoe[points - 1] for points in POINTS if not are_natural(up, points)}
    return {points: count / sum(counts.values()) for points, count in counts.items()}


def _totals_after_a_card(shoe: list[int], hand: tuple[int, ...], up: int) -> dict[int, float]:
    hole_cards, size = _hole_cards(shoe, up), sum(shoe) - 1
    totals: dict[int, float] = defaultdict(float)
    for points in POINTS:
        left = shoe[points - 1] - hole_cards.get(points, 0)
        totals[total_of((*hand, points))[0]] += left / size
    return totals


def _dealer_totals(rules: Rules, shoe: list[int], up: int) -> dict[int, float]:
    """The chance of each total that the dealer can end on. Hands of the same cards in any order are followed once."""
    totals: dict[int, float] = defaultdict(float)
    hands: dict[tuple[int, ...], float] = {(points,): chance for points, chance in _hole_cards(shoe, up).items()}
    size = sum(shoe)
    while hands:
        longer: dict[tuple[int, ...], float] = defaultdict(float)
        for drawn, chance in hands.items():
            total, soft = total_of((up, *drawn))
            if not rules.dealer_draws(total, soft):
                totals[total] += chance
                continue
            for points in POINTS:
                if (left := shoe[points - 1] - drawn.count(points)) > 0:
                    longer[tuple(sorted((*drawn, points)))] += chance * left / (size - len(drawn))
        hands = longer
    return totals
