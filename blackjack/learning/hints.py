"""The best move for a hand in play. That a hint was given is stored before it is shown."""

from msgspec import Struct

from blackjack.core.refusals import CoachNotReady
from blackjack.learning.advice import Advice, advise
from blackjack.learning.refusals import HintsOff, NoHintsInTournaments
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_table
from blackjack.tables.grading import note_hint, situation_to_judge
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
    index = 0

    def check() -> None:
        nonlocal index
        index = seat_to_move(table, user_id)
        assert table.round
        tables.server.runtime.odds.prepare(table.round.rules)

    return await change_table(tables, table, lambda change: _give_hint(change, index), check=check)


def _give_hint(change: TableChange, index: int) -> Hint:
    round_, record, situation = change.round, change.state.record, situation_to_judge(change, index)
    assert round_ and record
    if situation is None:
        raise CoachNotReady
    note_hint(change, index, situation)
    change.is_seen = False
    seat, advice = round_.seats[index], advise(situation, record.deal.bets[index])
    return Hint(advice, hand_number=1 if round_.insuring else seat.active + 1, hands_held=len(seat.hands))
