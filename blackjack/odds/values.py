"""The expected value of each move, per unit bet, looked up without NumPy.

A value assumes a full shoe less the hand and the upcard, and no dealer blackjack. It never reads a live shoe.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from blackjack.engine.cards import ACE, DECK, TEN, VALUES, Card, is_natural
from blackjack.engine.hands import Hand, Move
from blackjack.engine.round import Round, legal_moves
from blackjack.engine.rules import CREDIT, MAX_SPLIT_HANDS, Rules

POINTS = range(ACE, TEN + 1)
"""What a card can be worth, an ace as one."""


def card_worth(points: int) -> Card:
    """Some card of this worth, for asking the engine about a hand."""
    return VALUES.index(points)


@cache
def are_natural(first: int, second: int) -> bool:
    return is_natural((card_worth(first), card_worth(second)))


@cache
def all_hands() -> dict[tuple[int, ...], int]:
    """Numbers every sorted hand of points that has not bust, shortest first."""
    hands: list[tuple[int, ...]] = [(points,) for points in POINTS]
    for hand in hands:
        hands.extend((*hand, points) for points in POINTS if hand[-1] <= points <= 21 - sum(hand))
    return {hand: index for index, hand in enumerate(hands)}


def full_counts(decks: int) -> list[int]:
    """How many cards of each worth a full shoe holds, aces first."""
    return [decks * VALUES.count(points) for points in POINTS]


def counts_without(decks: int, up: int) -> list[int]:
    """As `full_counts`, once the upcard is dealt."""
    counts = full_counts(decks)
    counts[up - 1] -= 1
    return counts


def chance_of_ten_under_ace(decks: int, hand: Sequence[int]) -> float:
    """The chance that a dealer who shows an ace has blackjack, given the points of one hand."""
    return (full_counts(decks)[-1] - hand.count(TEN)) / (len(DECK) * decks - len(hand) - 1)


def split_index(points: int, up: int, hands_allowed: int) -> int:
    """Where `Odds.split` has a pair's value. It is laid out by pair, then upcard, then hands allowed from 2."""
    return ((points - 1) * len(POINTS) + up - 1) * (MAX_SPLIT_HANDS - 1) + hands_allowed - 2


class Odds(Struct, frozen=True):
    """The value of every move with every hand under one rule set."""

    rules: Rules
    stand: Sequence[float]
    """Laid out by the hand's number in `all_hands`, then by upcard. So are `hit` and `double`."""
    hit: Sequence[float]
    double: Sequence[float]
    split: Sequence[float]
    player_ev: float = 0.0
    """What a round returns with best play. Below 0, it is the house edge."""

    def of_hand(self, points: Iterable[int], up: int, moves: Iterable[Move], hands_held: int = 1) -> dict[Move, float]:
        hand = tuple(sorted(points))
        at = all_hands()[hand] * len(POINTS) + up - 1
        values: dict[Move, float] = {}
        for move in moves:
            match move:
                case Move.STAND:
                    values[move] = self.stand[at]
                case Move.HIT:
                    values[move] = self.hit[at]
                case Move.DOUBLE:
                    values[move] = self.double[at]
                case Move.SPLIT:
                    hands_allowed = self.rules.max_hands - hands_held + 1
                    values[move] = self.split[split_index(hand[0], up, hands_allowed)]
                case Move.SURRENDER:
                    values[move] = -0.5
                case Move.DECLINE:
                    values[move] = 0.0
                case Move.INSURE:
                    # Insurance stakes half the bet, and comes back threefold if the hole card is a ten.
                    values[move] = (3 * chance_of_ten_under_ace(self.rules.decks, hand) - 1) / 2
        return values

    def of_seat(self, round_: Round, index: int) -> dict[Move, float]:
        """The value of each legal move of a seat that is awaited."""
        points = [VALUES[card] for card in round_.hand_to_play(index).cards]
        return self.of_hand(points, VALUES[round_.dealer[0]], round_.legal(index), len(round_.seats[index].hands))

    def of_unsplit(self, points: Sequence[int], up: int) -> dict[Move, float]:
        """The value of each move that the rules allow with a seat's only hand."""
        hand = Hand.of(tuple(map(card_worth, points)), CREDIT)
        if hand.natural:
            return {Move.STAND: self.rules.natural_winnings(CREDIT) / CREDIT}
        return self.of_hand(points, up, legal_moves(self.rules, hand, hands_held=1))

    def over_hands(self, hands: Iterable[Sequence[int]], up: int) -> dict[Move, float]:
        """Each move's values with several hands, added up by the ways to be dealt each. They only rank the moves."""
        counts = counts_without(self.rules.decks, up)
        values: dict[Move, float] = defaultdict(float)
        for hand in hands:
            ways = math.prod([math.comb(counts[points - 1], hand.count(points)) for points in set(hand)])
            for move, value in self.of_unsplit(hand, up).items():
                values[move] += ways * value
        return values

    def with_hand_tables_of(self, other: "Odds") -> "Odds":
        """The same values, held once. Both rule sets must have the same `hand_tables_key`."""
        return replace(self, stand=other.stand, hit=other.hit, double=other.double)


def hand_tables_key(rules: Rules) -> Rules:
    """Rule sets with the same key have the same large tables: `stand`, `hit` and `double`.

    The key is the rules with those fields blanked that are known to leave these tables alone. So a field that is
    added to `Rules` keeps rule sets apart until it is listed here.
    """
    blank = Rules()
    return replace(
        rules,
        blackjack_pays=blank.blackjack_pays,
        double_on=blank.double_on,
        double_after_split=blank.double_after_split,
        max_hands=blank.max_hands,
        resplit_aces=blank.resplit_aces,
        surrender=blank.surrender,
        insurance=blank.insurance,
        shuffle_every_round=blank.shuffle_every_round,
    )


def best(values: dict[Move, float]) -> Move:
    return max(values, key=values.__getitem__)
