"""Whether a player may make a move now, and else why not."""

from blackjack.core.refusals import Refusal
from blackjack.engine.hands import Move
from blackjack.tables.live.table import Table
from blackjack.tables.refusals import (
    CannotDouble,
    CannotHit,
    CannotSplit,
    CannotSurrender,
    CardComing,
    HandFinished,
    InsuranceFirst,
    NoHand,
    NoInsurance,
    NotYourTurn,
    Spectator,
    Stale,
)

_ILLEGAL: dict[Move, type[Refusal]] = {
    Move.HIT: CannotHit,
    Move.DOUBLE: CannotDouble,
    Move.SPLIT: CannotSplit,
    Move.SURRENDER: CannotSurrender,
    Move.INSURE: NoInsurance,
    Move.DECLINE: NoInsurance,
}


def seat_to_move(table: Table, user_id: int) -> int:
    """The user's seat, if it is their turn."""
    index, round_ = table.state.seat_of(user_id), table.round
    if index is None or round_ is None or table.between_rounds:
        raise NoHand
    if table.reveal.is_dealing_to(index):
        raise CardComing
    if not round_.awaits(index):
        raise NotYourTurn if round_.insuring else HandFinished
    if index not in table.waits.deadlines:
        raise NotYourTurn
    return index


def check_button(table: Table, user_id: int, move: Move, moment: str) -> None:
    """Refuse a move's button that is not this user's, or that belongs to a moment that has passed."""
    round_ = table.round
    if round_ is None:
        raise Stale
    if table.state.seat_of(user_id) is None:
        raise Spectator
    is_late_for_insurance = move in (Move.INSURE, Move.DECLINE) and not round_.insuring
    if round_.over or moment != table.moment() or is_late_for_insurance:
        raise Stale


def check_legal(table: Table, index: int, move: Move) -> None:
    assert table.round
    if move not in table.round.legal(index):
        raise InsuranceFirst() if table.round.insuring else _ILLEGAL[move]()
