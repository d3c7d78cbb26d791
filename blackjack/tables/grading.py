"""Judges each move against the best one that its player could pay for. The seat keeps the marks until it is paid."""

from msgspec.structs import replace

from blackjack.engine.hands import Move
from blackjack.engine.round import Round
from blackjack.tables.change import TableChange


def affordable(round_: Round, index: int, funds: int) -> list[Move]:
    """The legal moves that a seat can pay for."""
    return [move for move in round_.legal(index) if round_.cost(index, move) <= funds]


def grade(change: TableChange, index: int, move: Move, timed_out: bool) -> None:
    """A timeout costs what it gave away, but is no decision. Leaving the table is not judged at all."""
    round_, record = change.round, change.state.record
    assert round_ and record
    is_leaving = move in (Move.STAND_ALL, Move.WITHDRAW) and not timed_out
    odds = change.odds.known(round_.rules)
    if is_leaving or odds is None or not change.stakes.are_credits:
        return
    holder = change.state.holders[index]
    balances = {holder.user_id: change.book.open_account(holder.user_id).balance}
    choices = affordable(round_, index, change.stakes.free_funds(change.state, round_, index, balances))
    if len(choices) == 1:
        return
    values = odds.of_seat(round_, index)
    cost = max([values[choice] for choice in choices]) - values[Move.STAND if move is Move.STAND_ALL else move]
    decided = 0 if timed_out else 1
    graded = replace(
        holder,
        decisions=holder.decisions + decided,
        best_moves=holder.best_moves + (0 if cost else decided),
        mistakes=holder.mistakes + cost * record.deal.bets[index],
    )
    change.update_holder(index, graded)
