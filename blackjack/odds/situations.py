"""One decision, with what each move is worth. Tables, hints, the review, practice and the challenge all judge by it."""

from collections.abc import Container
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from blackjack.engine.cards import VALUES, Card
from blackjack.engine.hands import Hand, Move
from blackjack.engine.round import Round
from blackjack.engine.rules import CREDIT, Rules
from blackjack.odds.spots import INSURANCE, HandKind, Spot, deal_one_of, hands_of
from blackjack.odds.values import Odds, best

INSURANCE_ANSWERS = (Move.INSURE, Move.DECLINE)
_OBVIOUS_HARD, _OBVIOUS_SOFT = 17, 19
_CLOSE_CALL = 0.01
_WIDEST_EXCEPTION = 0.03
"""Where the best move is ahead by more than this, nobody looks whether the hand is an exception."""


class Situation(Struct, frozen=True, omit_defaults=True):
    """A hand against an upcard. It is stored with a mistake and with a challenge, so it needs no odds to be read."""

    rules: Rules
    cards: tuple[Card, ...]
    upcard: Card
    values: dict[Move, float]
    """What each move on offer wins on average, per unit bet. For insurance it is the side bet's value alone."""
    after_split: bool = False
    usual: Move | None = None
    """The best move with most hands of this spot, if these exact cards are an exception to it."""
    out_of_reach: Move | None = None
    """A move that would have been better than any on offer, had the player been able to stake it."""

    @property
    def hand(self) -> Hand:
        return Hand.of(self.cards, CREDIT, self.after_split)

    @property
    def is_insurance(self) -> bool:
        return Move.DECLINE in self.values

    @property
    def has_choice(self) -> bool:
        return len(self.values) > 1

    @property
    def spot(self) -> Spot:
        return INSURANCE if self.is_insurance else Spot.of([VALUES[card] for card in self.cards], VALUES[self.upcard])

    @property
    def best(self) -> Move:
        return best(self.values)

    @property
    def margin(self) -> float:
        """By how much the best move beats the next, per unit bet."""
        first, *others = sorted(self.values.values(), reverse=True)
        return first - others[0] if others else 0.0

    @property
    def is_close_call(self) -> bool:
        return self.has_choice and self.margin < _CLOSE_CALL

    @property
    def is_low_stand(self) -> bool:
        """Standing is best on a total that wins only if the dealer busts."""
        return self.best is Move.STAND and self.hand.total < _OBVIOUS_HARD

    @property
    def is_obvious_stand(self) -> bool:
        """Standing is best, on hard 17 or soft 19 or more. Two nines are left out, since they are often split."""
        if self.best is not Move.STAND:
            return False
        hand = self.hand
        if Move.SPLIT in self.values:
            return hand.total == 20
        return hand.total >= (_OBVIOUS_SOFT if hand.soft else _OBVIOUS_HARD)

    def cost_of(self, move: Move) -> float:
        """What a move gives away against the best one, per unit bet."""
        return max(self.values.values()) - self.values[move]


def situation_of_seat(odds: Odds, round_: Round, index: int, within_reach: Container[Move]) -> Situation:
    """For a seat that is awaited, and can stake these of its legal moves."""
    hand, upcard, legal = round_.hand_to_play(index), round_.dealer[0], odds.of_seat(round_, index)
    values = {move: value for move, value in legal.items() if move in within_reach}
    out_of_reach = None if best(legal) in values else best(legal)
    return _with_usual(odds, Situation(odds.rules, hand.cards, upcard, values, hand.from_split, None, out_of_reach))


def situation_of_cards(odds: Odds, cards: tuple[Card, ...], upcard: Card, is_insurance: bool) -> Situation:
    """For an unsplit hand, with every move that the rules allow."""
    points, up = [VALUES[card] for card in cards], VALUES[upcard]
    values = odds.of_hand(points, up, INSURANCE_ANSWERS) if is_insurance else odds.of_unsplit(points, up)
    return _with_usual(odds, Situation(odds.rules, cards, upcard, values))


def deal_situation(odds: Odds, spot: Spot, chance: Random) -> Situation:
    """With any of the spot's hands."""
    return situation_of_cards(odds, *deal_one_of(hands_of(spot), spot.up, chance), is_insurance=spot == INSURANCE)


def deal_typical_situation(odds: Odds, spot: Spot, chance: Random) -> Situation:
    """With a hand whose best move is that of the spot as a whole, so that one spot always teaches one answer."""
    if spot == INSURANCE:
        return deal_situation(odds, spot, chance)
    usual = best(odds.over_hands(hands_of(spot), spot.up))
    typical = [points for points in hands_of(spot) if best(odds.of_unsplit(points, spot.up)) is usual]
    return situation_of_cards(odds, *deal_one_of(typical or hands_of(spot), spot.up, chance), is_insurance=False)


def _with_usual(odds: Odds, situation: Situation) -> Situation:
    if situation.margin > _WIDEST_EXCEPTION:
        return situation
    spot = situation.spot
    if spot.kind not in (HandKind.HARD, HandKind.SOFT):
        return situation
    values = odds.over_hands(hands_of(spot), spot.up)
    usual = max(situation.values, key=values.__getitem__)
    return situation if usual is situation.best else replace(situation, usual=usual)
