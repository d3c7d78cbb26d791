"""The best move for a hand in play."""

from msgspec import Struct
from msgspec.structs import replace

from blackjack.core.refusals import CoachNotReady
from blackjack.engine.cards import VALUES, Card
from blackjack.engine.hands import Hand, Move
from blackjack.engine.rules import Rules
from blackjack.learning.refusals import HintsOff, NoHintsInTournaments
from blackjack.odds.chances import Chances, chances_of
from blackjack.odds.values import chance_of_ten_under_ace
from blackjack.tables.live.turns import seat_to_move
from blackjack.tables.registry import Tables


class Hint(Struct, frozen=True):
    """One hand, what each move is worth with it, and the chances behind that."""

    rules: Rules
    bet: int
    hand: Hand
    hand_number: int
    hands_held: int
    upcard: Card
    values: dict[Move, float]
    """What each move that the player can make and pay for wins on average, per unit bet.

    For an answer to insurance it is the side bet's value alone. For even money it is that of the whole hand.
    """
    chances: Chances | None = None
    """None while insurance is on offer."""
    dealer_natural: float = 0.0
    """The chance of the dealer's blackjack, while insurance is on offer."""
    is_even_money: bool = False


def hint(tables: Tables, key: str, user_id: int) -> Hint:
    table, server = tables.by_key[key], tables.server
    if not table.stakes.are_credits:
        raise NoHintsInTournaments
    if not server.settings.table.hints:
        raise HintsOff
    index = seat_to_move(table, user_id)
    assert table.round and table.state.record
    server.runtime.odds.prepare(table.round.rules)
    odds = server.runtime.odds.known(table.round.rules)
    if odds is None:
        raise CoachNotReady
    round_, values = table.round, odds.of_seat(table.round, index)
    seat = round_.seats[index]
    active = 0 if round_.insuring else seat.active
    found = Hint(
        rules=round_.rules,
        bet=table.state.record.deal.bets[index],
        hand=seat.hands[active],
        hand_number=active + 1,
        hands_held=len(seat.hands),
        upcard=round_.dealer[0],
        values={move: values[move] for move in table.choices(index)},
    )
    points = tuple(sorted([VALUES[card] for card in found.hand.cards]))
    if round_.insuring:
        return _for_insurance(found, chance_of_ten_under_ace(found.rules.decks, points))
    return replace(found, chances=chances_of(found.rules, points, VALUES[found.upcard]))


def _for_insurance(found: Hint, dealer_natural: float) -> Hint:
    """At 3:2, an insured blackjack wins exactly its bet, whatever the dealer has."""
    if not (found.hand.natural and found.rules.has_even_money):
        return replace(found, dealer_natural=dealer_natural)
    uninsured = (1 - dealer_natural) * found.rules.natural_winnings(found.bet) / found.bet
    values = {move: uninsured + value for move, value in found.values.items()}
    return replace(found, values=values, dealer_natural=dealer_natural, is_even_money=True)
