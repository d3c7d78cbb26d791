"""Expected values by enumeration, for every hand at once.

The peek is handled by weighting: each value here is the payoff times the chance that the dealer has no
blackjack, so draws keep their plain probabilities, and one division at the end gives the conditional value.
Stand, hit and double are exact. A split is exact for two hands; see `_split_value` for resplits.
"""

from array import array
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from blackjack.engine.cards import ACE, TEN, total_of
from blackjack.engine.rules import MAX_SPLIT_HANDS, Rules
from blackjack.odds.values import POINTS, Odds, all_hands, are_natural, counts_without, full_counts, split_index

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_MOST_DRAWS = 13
_NEVER = -1e4
"""Stands in for log(0): finite, so that multiplying it by zero is harmless."""


class _Hands:
    """Some of the hands, with the row that each card leads to. One row past the end means bust."""

    def __init__(self, hands: list[tuple[int, ...]]) -> None:
        self.row = {hand: index for index, hand in enumerate(hands)}
        self.counts: Ints = np.array([[hand.count(points) for points in POINTS] for hand in hands])
        self.after: Ints = np.array(
            [[self.row.get(tuple(sorted((*hand, points))), len(hands)) for points in POINTS] for hand in hands]
        )
        self.total: Ints = np.array([total_of(hand)[0] for hand in hands])
        hard = self.counts @ np.array(POINTS)
        self.levels = [np.flatnonzero(hard == total) for total in range(21, 0, -1)]
        """The rows by hard total, highest first, so that a card always leads to a level that came earlier."""


@cache
def _hands_holding(points: int | None) -> _Hands:
    return _Hands([hand for hand in all_hands() if points is None or points in hand])


@cache
def _dealer_draws(up: int, hit_soft_17: bool) -> tuple[Floats, Floats]:
    """Each set of cards that can complete the dealer's hand, blackjack aside.

    Returns which falling factorials multiply to give the chance of one ordering of each set, and what all of
    its orderings together pay against each player total.
    """
    rules = Rules(hit_soft_17=hit_soft_17)
    finished: Counter[tuple[tuple[int, ...], int]] = Counter()
    drawing = Counter({tuple[int, ...](): 1})
    while drawing:
        current, drawing = drawing, Counter()
        for (cards, orderings), points in product(current.items(), POINTS):
            drawn = tuple(sorted((*cards, points)))
            total, soft = total_of((up, *drawn))
            is_blackjack = len(drawn) == 1 and are_natural(up, points)
            if rules.dealer_draws(total, soft):
                drawing[drawn] += orderings
            elif not is_blackjack:
                finished[drawn, total] += orderings
    factors = np.zeros((len(POINTS) + 1, _MOST_DRAWS + 1, len(finished)))
    payoffs = np.empty((len(finished), 22))
    for column, ((drawn, total), orderings) in enumerate(finished.items()):
        for points in POINTS:
            factors[points - 1, drawn.count(points), column] = 1
        factors[-1, len(drawn), column] = -1
        payoffs[column] = orderings * (1 if total > 21 else np.sign(np.arange(22) - total))
    return factors.reshape(-1, len(finished)), payoffs


class _Values:
    """Weighted values of some hands against one upcard, from a shoe that still holds the hand's own cards."""

    def __init__(self, hands: _Hands, shoe: Ints, up: int, hit_soft_17: bool) -> None:
        left = np.maximum(shoe - hands.counts, 0)
        size = left.sum(axis=1)
        self.draw: Floats = left / size[:, None]

        # A set of dealer's cards has a chance that is a product of falling factorials, here summed as logarithms.
        terms = np.column_stack((left, size))[:, :, None] - np.arange(_MOST_DRAWS)
        logs = np.where(terms > 0, np.log(np.maximum(terms, 1)), _NEVER)
        falling = np.pad(logs.cumsum(axis=2), ((0, 0), (0, 0), (1, 0))).reshape(len(left), -1)
        factors, payoffs = _dealer_draws(up, hit_soft_17)
        chances = np.exp(np.maximum(falling @ factors, -200))
        self.stand: Floats = (chances @ payoffs)[np.arange(len(left)), hands.total]

        blackjack_cards = np.array([are_natural(up, points) for points in POINTS], dtype=np.int64)
        outs = left @ blackjack_cards
        self.weight: Floats = 1 - outs / size
        """The chance that the dealer has no blackjack."""
        bust = (outs[:, None] - blackjack_cards) / (size[:, None] - 1) - 1

        def after_one_card(values: Floats, rows: Ints | slice) -> Floats:
            after = hands.after[rows]
            outcome = np.where(after == len(left), bust[rows], values.take(after, mode="clip"))
            return np.asarray((self.draw[rows] * outcome).sum(axis=1))

        self.double: Floats = 2 * after_one_card(self.stand, slice(None))
        self.hit: Floats = np.zeros_like(self.stand)
        self.best: Floats = self.stand.copy()
        for rows in hands.levels:
            self.hit[rows] = after_one_card(self.best, rows)
            self.best[rows] = np.maximum(self.stand[rows], self.hit[rows])


def _split_hand(rules: Rules, pair: int, shoe: Ints, up: int) -> tuple[float, float]:
    """The weighted value of one split hand: when its second card is of another worth, and when it pairs."""
    hands = _hands_holding(pair)
    values = _Values(hands, shoe, up, rules.hit_soft_17)
    start = hands.row[pair,]
    rows = hands.after[start]
    value = values.stand[rows]
    if pair != ACE:
        doubles = [rules.may_double(int(total), after_split=True) for total in hands.total[rows]]
        value = np.where(doubles, np.maximum(values.best[rows], values.double[rows]), values.best[rows])
    others = values.draw[start] * (np.array(POINTS) != pair)
    return float(others @ value / others.sum()), float(value[pair - 1])


def _split_value(
    hand_value: Callable[[int], tuple[float, float]], pairs_left: int, size: int, hands_allowed: int
) -> float:
    """Sum all hands over every order in which pair cards can arrive, always splitting again.

    `hand_value(n)` values one hand with n more pair cards gone. Knowing that a card gone was *not* a pair
    card is worked out from that by the law of total expectation.
    """

    def chance(pairs: int, others: int) -> float:
        return max(pairs_left - pairs, 0) / (size - pairs - others)

    def given(value: Callable[[int], float], pairs: int, others: int, own: int) -> float:
        if others == 0:
            return value(pairs)
        p = chance(pairs, others - 1 + own)
        return (given(value, pairs, others - 1, own) - p * given(value, pairs + 1, others - 1, own)) / (1 - p)

    def unpaired(pairs: int) -> float:
        return hand_value(pairs)[0]

    def any_card(pairs: int) -> float:
        p = chance(pairs, 0)
        return (1 - p) * unpaired(pairs) + p * hand_value(pairs)[1]

    def expand(pairs: int, others: int) -> float:
        waiting = 2 + pairs - others
        if waiting == 0 or 2 + pairs == hands_allowed:
            finished = others * given(unpaired, pairs, others - 1, 1) if others else 0.0
            return finished + waiting * given(any_card, pairs, others, 0)
        p = chance(pairs, others)
        if_it_pairs = expand(pairs + 1, others) if p else 0.0
        return p * if_it_pairs + (1 - p) * expand(pairs, others + 1)

    return expand(0, 0)


def _splits(rules: Rules, pair: int, shoe: Ints, up: int) -> dict[int, float]:
    """The weighted value of a split, by the number of hands that it may grow to."""
    one = np.array(POINTS) == pair
    first, second = (_split_hand(rules, pair, shoe - gone * one, up) for gone in (1, 2))

    def hand_value(gone: int) -> tuple[float, float]:
        # Each further pair card gone has nearly the effect of the one before.
        return first[0] + gone * (second[0] - first[0]), first[1] + gone * (second[1] - first[1])

    most = 2 if pair == ACE and not rules.resplit_aces else MAX_SPLIT_HANDS
    pairs_left, size = int(shoe[pair - 1]) - 2, int(shoe.sum()) - 2
    return {
        allowed: _split_value(hand_value, pairs_left, size, min(allowed, most))
        for allowed in range(2, MAX_SPLIT_HANDS + 1)
    }


def analyse(rules: Rules) -> Odds:
    hands = _hands_holding(None)
    shoes = {up: np.array(counts_without(rules.decks, up)) for up in POINTS}
    by_upcard = {up: _Values(hands, shoe, up, rules.hit_soft_17) for up, shoe in shoes.items()}

    split = array("f", [0.0] * (split_index(TEN, TEN, MAX_SPLIT_HANDS) + 1))
    if rules.max_hands > 1:
        for up, pair in product(POINTS, POINTS):
            no_blackjack = by_upcard[up].weight[hands.row[pair, pair]]
            for hands_allowed, value in _splits(rules, pair, shoes[up], up).items():
                split[split_index(pair, up, hands_allowed)] = value / no_blackjack

    def table(pick: Callable[[_Values], Floats]) -> "array[float]":
        columns = np.column_stack([pick(values) / values.weight for values in by_upcard.values()])
        return array("f", columns.astype(np.float32).tobytes())

    stand, hit, double = table(lambda v: v.stand), table(lambda v: v.hit), table(lambda v: v.double)
    odds = Odds(rules, stand, hit, double, split)
    return replace(odds, player_ev=_player_ev(odds, by_upcard))


def _player_ev(odds: Odds, by_upcard: dict[int, _Values]) -> float:
    """The value of every deal with best play, weighted by its chance."""
    hands = _hands_holding(None)
    full = full_counts(odds.rules.decks)
    player_ev = 0.0
    for up, values in by_upcard.items():
        shoe = counts_without(odds.rules.decks, up)
        up_chance = full[up - 1] / sum(full)
        for first, second in product(POINTS, POINTS):
            first_chance = shoe[first - 1] / sum(shoe)
            chance = up_chance * first_chance * values.draw[hands.row[first,], second - 1]
            no_blackjack = values.weight[hands.row[tuple(sorted((first, second)))]]
            when_played = max(odds.of_unsplit((first, second), up).values())
            against_blackjack = 0 if are_natural(first, second) else -1
            player_ev += chance * (no_blackjack * when_played + (1 - no_blackjack) * against_blackjack)
    return float(player_ev)
