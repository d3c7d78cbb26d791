"""Judges each move against the best one that its player could make. The seat keeps the marks until it is paid.

An obvious stand is no decision, and nor is making the best of a hand whose best move cannot be staked. A decision that
is dodged, by a hint, a timeout or leaving, counts as not known.
"""

from msgspec.structs import replace

from blackjack.core.settled import Slip
from blackjack.engine.hands import Move
from blackjack.engine.round import Round
from blackjack.odds.situations import Situation, situation_of_seat
from blackjack.tables.change import TableChange
from blackjack.tables.stored import SeatHolder
from blackjack.wallets import own_limits


def affordable(round_: Round, index: int, funds: int) -> list[Move]:
    """The legal moves that a seat can pay for."""
    return [move for move in round_.legal(index) if round_.cost(index, move) <= funds]


def situation_to_judge(change: TableChange, index: int) -> Situation | None:
    """None in a tournament, before the odds are worked out, and for a seat that is not awaited.

    A move that would pass the player's own limit is left out here. The table still offers it, as that limit is private.
    """
    round_ = change.round
    assert round_
    odds = change.odds.known(round_.rules)
    if odds is None or not change.stakes.are_credits or not round_.awaits(index):
        return None
    account = change.book.open_account(change.state.holders[index].user_id)
    moves = affordable(round_, index, account.balance)
    allowed = [move for move in moves if own_limits.allows(change.book, account, round_.added_risk(index, move))]
    return situation_of_seat(odds, round_, index, allowed)


def note_hint(change: TableChange, index: int, situation: Situation) -> None:
    """It counts at once, so that nothing that follows can hide it."""
    holder = change.state.holders[index]
    if situation.has_choice and not holder.was_hinted:
        change.update_holder(index, replace(_not_known(holder, Slip(holder.decisions, situation)), was_hinted=True))


def note_unanswered(change: TableChange, index: int, situation: Situation | None) -> None:
    holder = change.state.holders[index]
    if situation and situation.has_choice and not situation.is_obvious_stand and not holder.was_hinted:
        change.update_holder(index, _not_known(holder, Slip(holder.decisions)))


def grade(change: TableChange, index: int, situation: Situation | None, move: Move, timed_out: bool) -> None:
    """What a timeout gives away is the player's doing, and so no bad luck. Leaving the table has no such cost."""
    assert change.state.record
    if timed_out:
        note_unanswered(change, index, situation)
    holder = change.state.holders[index]
    is_leaving = move in (Move.STAND_ALL, Move.WITHDRAW) and not timed_out
    if situation and situation.has_choice and not is_leaving:
        cost = situation.cost_of(Move.STAND if move is Move.STAND_ALL else move)
        if not timed_out:
            holder = _after_mistake(holder, situation, move) if cost else _after_best_move(holder, situation)
        holder = replace(holder, mistakes=holder.mistakes + cost * change.state.record.deal.bets[index])
    change.update_holder(index, replace(holder, was_hinted=False))


def _after_best_move(holder: SeatHolder, situation: Situation) -> SeatHolder:
    if holder.was_hinted or situation.is_obvious_stand or situation.out_of_reach:
        return holder
    return replace(
        holder,
        decisions=holder.decisions + 1,
        best_moves=holder.best_moves + 1,
        made_close_call=holder.made_close_call or situation.is_close_call,
        stood_low_rightly=holder.stood_low_rightly or situation.is_low_stand,
    )


def _after_mistake(holder: SeatHolder, situation: Situation, move: Move) -> SeatHolder:
    position = holder.decisions - 1 if holder.was_hinted else holder.decisions
    return _not_known(holder, Slip(position, situation, move))


def _not_known(holder: SeatHolder, slip: Slip) -> SeatHolder:
    return replace(holder, decisions=slip.position + 1, slips=(*holder.slips, slip))
