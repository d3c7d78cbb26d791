"""The expected value of each move, per unit bet, looked up without NumPy.

A value assumes a full shoe less the hand and the upcard, and no dealer blackjack. It never reads a live shoe.
"""

from collections.abc import Iterable, Sequence
from functools import cache

from msgspec import Struct

from blackjack.engine.cards import ACE, TEN, VALUES
from blackjack.engine.hands import Move
from blackjack.engine.round import Round
from blackjack.engine.rules import CREDIT, MAX_SPLIT_HANDS, Rules

POINTS = range(ACE, TEN + 1)
"""What a card can be worth, an ace as one."""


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


def split_index(points: int, up: int, hands_allowed: int) -> int:
    return ((points - 1) * len(POINTS) + up - 1) * (MAX_SPLIT_HANDS - 1) + hands_allowed - 2


class Odds(Struct, frozen=True):
    rules: Rules
    stand: Sequence[float]
    """By hand, then by upcard; so are `hit` and `double`."""
    hit: Sequence[float]
    double: Sequence[float]
    split: Sequence[float]
    player_ev: float = 0.0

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
                    values[move] = self.split[split_index(hand[0], up, self.rules.max_hands - hands_held + 1)]
                case Move.SURRENDER:
                    values[move] = -0.5
                case Move.DECLINE:
                    values[move] = 0.0
                case Move.INSURE:
                    tens = full_counts(self.rules.decks)[-1] - hand.count(TEN)
                    values[move] = (3 * tens / (52 * self.rules.decks - 3) - 1) / 2
        return values

    def of_seat(self, round_: Round, index: int) -> dict[Move, float]:
        """The value of each legal move of a seat that is awaited."""
        seat = round_.seats[index]
        hand = seat.hands[0 if round_.insuring else seat.active]
        points = [VALUES[card] for card in hand.cards]
        return self.of_hand(points, VALUES[round_.dealer[0]], round_.legal(index), len(seat.hands))

    def of_opening(self, first: int, second: int, up: int) -> dict[Move, float]:
        """The value of each move that the rules allow on the first two cards."""
        rules = self.rules
        if {first, second} == {ACE, TEN}:
            return {Move.STAND: rules.natural_winnings(CREDIT) / CREDIT}
        soft = ACE in (first, second)
        moves = [Move.STAND, Move.HIT]
        if rules.may_double(first + second + 10 * soft, after_split=False):
            moves.append(Move.DOUBLE)
        if first == second and rules.max_hands > 1:
            moves.append(Move.SPLIT)
        if rules.surrender:
            moves.append(Move.SURRENDER)
        return self.of_hand((first, second), up, moves)


def best(values: dict[Move, float]) -> Move:
    return max(values, key=values.__getitem__)
