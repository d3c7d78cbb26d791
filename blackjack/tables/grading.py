"""Judges each move against the best one that its player could pay for. The seat keeps the marks until it is paid.

An obvious stand is no decision. A decision with a hint counts when the hint is given, as one that was not known.
"""

from msgspec.structs import replace

from blackjack.core.settled import Slip
from blackjack.engine.hands import Move
from blackjack.engine.round import Round
from blackjack.odds.situations import Situation, situation_of_seat
from blackjack.tables.change import TableChange
from blackjack.tables.stored import SeatHolder


def affordable(round_: Round, index: int, funds: int) -> list[Move]:
    """The legal moves that a seat can pay for."""
    return [move for move in round_.legal(index) if round_.cost(index, move) <= funds]


def situation_to_judge(change: TableChange, index: int) -> Situation | None:
    """None in a tournament, before the odds are worked out, and where the seat has no choice to make."""
    round_ = change.round
    assert round_
    odds = change.odds.known(round_.rules)
    if odds is None or not change.stakes.are_credits or not round_.awaits(index):
        return None
    choices = affordable(round_, index, change.free_funds(index))
    return situation_of_seat(odds, round_, index, choices) if len(choices) > 1 else None


def note_hint(change: TableChange, index: int) -> None:
    situation = situation_to_judge(change, index)
    holder = change.state.holders[index]
    if situation and not holder.was_hinted:
        slips = (*holder.slips, Slip(holder.decisions, situation))
        change.update_holder(index, replace(holder, decisions=holder.decisions + 1, slips=slips, was_hinted=True))


def grade(change: TableChange, index: int, situation: Situation | None, move: Move, timed_out: bool) -> None:
    """A timeout costs what it gave away, but is no decision. Leaving the table is not judged at all."""
    assert change.state.record
    holder = change.state.holders[index]
    is_leaving = move in (Move.STAND_ALL, Move.WITHDRAW) and not timed_out
    if situation and not is_leaving:
        cost = situation.cost_of(Move.STAND if move is Move.STAND_ALL else move)
        if not timed_out:
            holder = _after_mistake(holder, situation, move) if cost else _after_best_move(holder, situation)
        holder = replace(holder, mistakes=holder.mistakes + cost * change.state.record.deal.bets[index])
    change.update_holder(index, replace(holder, was_hinted=False))


def _after_best_move(holder: SeatHolder, situation: Situation) -> SeatHolder:
    if holder.was_hinted or situation.is_obvious_stand:
        return holder
    return replace(
        holder,
        decisions=holder.decisions + 1,
        best_moves=holder.best_moves + 1,
        made_close_call=holder.made_close_call or situation.is_close_call,
        stood_low_rightly=holder.stood_low_rightly or situation.is_low_stand,
    )


def _after_mistake(holder: SeatHolder, situation: Situation, move: Move) -> SeatHolder:
    decisions = holder.decisions if holder.was_hinted else holder.decisions + 1
    return replace(holder, decisions=decisions, slips=(*holder.slips, Slip(decisions - 1, situation, move)))
