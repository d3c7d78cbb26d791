"""The best move for a hand in play."""

from msgspec import Struct

from blackjack.core.refusals import CoachNotReady
from blackjack.engine.hands import Move
from blackjack.learning.refusals import HintsOff, NoHintsInTournaments
from blackjack.tables.live.turns import seat_to_move
from blackjack.tables.registry import Tables


class Hint(Struct, frozen=True):
    bet: int
    values: dict[Move, float]
    """What each move that the player can make and pay for wins on average, per unit bet."""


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
    values = odds.of_seat(table.round, index)
    return Hint(table.state.record.deal.bets[index], {move: values[move] for move in table.choices(index)})
