"""The best move for a hand in play. That a hint was given is stored before it is shown."""

from msgspec import Struct

from blackjack.core.refusals import CoachNotReady
from blackjack.learning.advice import Advice, advise
from blackjack.learning.refusals import HintsOff, NoHintsInTournaments
from blackjack.odds.situations import situation_of_seat
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_table
from blackjack.tables.grading import note_hint
from blackjack.tables.live.table import Table
from blackjack.tables.live.turns import seat_to_move
from blackjack.tables.registry import Tables


class Hint(Struct, frozen=True):
    """The advice for one of a seat's hands."""

    advice: Advice
    hand_number: int
    hands_held: int


async def hint(tables: Tables, key: str, user_id: int) -> Hint:
    table = tables.by_key[key]
    if not table.stakes.are_credits:
        raise NoHintsInTournaments
    if not tables.server.settings.table.hints:
        raise HintsOff
    index, found = 0, None

    def check() -> None:
        nonlocal index, found
        index = seat_to_move(table, user_id)
        found = _hint_for(table, index)

    def act(change: TableChange) -> None:
        note_hint(change, index)
        change.is_seen = False

    await change_table(tables, table, act, check=check)
    assert found
    return found


def _hint_for(table: Table, index: int) -> Hint:
    round_, record, cache = table.round, table.state.record, table.server.runtime.odds
    assert round_ and record
    cache.prepare(round_.rules)
    odds = cache.known(round_.rules)
    if odds is None:
        raise CoachNotReady
    seat = round_.seats[index]
    advice = advise(situation_of_seat(odds, round_, index, table.choices(index)), record.deal.bets[index])
    return Hint(advice, hand_number=1 if round_.insuring else seat.active + 1, hands_held=len(seat.hands))
