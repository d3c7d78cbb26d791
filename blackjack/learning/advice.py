"""A situation with the chances that explain it, ready to be put into words."""

from msgspec import Struct

from blackjack.engine.cards import VALUES
from blackjack.engine.hands import Move
from blackjack.odds.chances import Chances, chances_of
from blackjack.odds.situations import Situation
from blackjack.odds.values import chance_of_ten_under_ace


class Advice(Struct, frozen=True):
    """What each move is worth on one bet, and why."""

    situation: Situation
    bet: int
    worths: dict[Move, int]
    """In hundredths. For an answer to insurance it is the side bet's alone, and for even money the whole hand's."""
    chances: Chances | None = None
    """None while insurance is on offer."""
    dealer_natural: float = 0.0
    """The chance of the dealer's blackjack, while insurance is on offer."""
    is_even_money: bool = False


def advise(situation: Situation, bet: int) -> Advice:
    rules, points = situation.rules, tuple(sorted([VALUES[card] for card in situation.cards]))
    if not situation.is_insurance:
        return Advice(situation, bet, _worths(situation, bet), chances_of(rules, points, VALUES[situation.upcard]))
    dealer_natural = chance_of_ten_under_ace(rules.decks, points)
    # At 3:2, an insured blackjack wins exactly its bet, whatever the dealer has.
    is_even_money = situation.hand.natural and rules.has_even_money
    uninsured = (1 - dealer_natural) * rules.natural_winnings(bet) if is_even_money else 0
    return Advice(situation, bet, _worths(situation, bet, uninsured), None, dealer_natural, is_even_money)


def _worths(situation: Situation, bet: int, besides: float = 0) -> dict[Move, int]:
    """The best move comes first."""
    moves = sorted(situation.values, key=situation.cost_of)
    return {move: round(besides + situation.values[move] * bet) for move in moves}
