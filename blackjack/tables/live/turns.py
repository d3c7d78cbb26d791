"""Whether a player may make a move now, and else why not."""

from blackjack.core.refusals import Refusal
from blackjack.engine.cards import VALUES
from blackjack.engine.hands import Hand, Move
from blackjack.engine.rules import Rules
from blackjack.tables.live.table import Table
from blackjack.tables.refusals import (
    AlreadyAnswered,
    CannotDouble,
    CannotHit,
    CannotSplit,
    CannotSurrender,
    CardComing,
    EvenMoneyFirst,
    HandFinished,
    InsuranceFirst,
    InsuranceOff,
    NoDoubleAfterSplit,
    NoDoubleOnTotal,
    NoEvenMoney,
    NoHand,
    NoInsurance,
    NoMoreSplits,
    NotYourTurn,
    OnlyWatching,
    Spectator,
    SplittingOff,
    Stale,
    SurrenderOff,
    TimeRanOut,
)
from blackjack.tables.view import Ending, ending_of, may_take_even_money


def seat_to_move(table: Table, user_id: int) -> int:
    """The user's seat, if it is their turn."""
    index, round_, record = table.state.seat_of(user_id), table.round, table.state.record
    if index is None or round_ is None or record is None or table.between_rounds:
        raise NoHand
    if table.reveal.is_dealing_to(index):
        raise CardComing
    if not round_.awaits(index):
        if round_.insuring:
            raise AlreadyAnswered
        raise TimeRanOut() if ending_of(record, index) is Ending.TIMED_OUT else HandFinished()
    if index not in table.waits.deadlines:
        raise NotYourTurn
    return index


def check_button(table: Table, user_id: int, move: Move, moment: str) -> None:
    """Refuse a move's button that is not this user's, or that belongs to a moment that has passed."""
    round_ = table.round
    if round_ is None:
        raise Stale
    if table.state.seat_of(user_id) is None:
        raise Spectator() if table.stakes.are_credits else OnlyWatching()
    is_late_for_insurance = move in (Move.INSURE, Move.DECLINE) and not round_.insuring
    if round_.over or moment != table.moment() or is_late_for_insurance:
        raise Stale


def check_legal(table: Table, index: int, move: Move) -> None:
    """The engine judges the move. This only finds the reason."""
    round_ = table.round
    assert round_
    if move in round_.legal(index):
        return
    seat = round_.seats[index]
    if round_.insuring:
        raise EvenMoneyFirst() if may_take_even_money(round_, seat) else InsuranceFirst()
    hand, rules = seat.hands[seat.active], round_.rules
    if move in (Move.INSURE, Move.DECLINE):
        raise NoInsurance() if rules.insurance else InsuranceOff()
    if move is Move.SURRENDER:
        raise CannotSurrender() if rules.surrender else SurrenderOff()
    if move is Move.SPLIT:
        raise _why_no_split(rules, hand)
    if Move.HIT not in round_.legal(index):
        raise CannotHit
    raise _why_no_double(rules, hand)


def check_even_money(table: Table, index: int) -> None:
    assert table.round
    if not may_take_even_money(table.round, table.round.seats[index]):
        raise NoEvenMoney


def _why_no_split(rules: Rules, hand: Hand) -> Refusal:
    if rules.max_hands == 1:
        return SplittingOff()
    is_pair = len(hand.cards) == 2 and VALUES[hand.cards[0]] == VALUES[hand.cards[1]]
    return NoMoreSplits(hands=rules.max_hands) if is_pair else CannotSplit()


def _why_no_double(rules: Rules, hand: Hand) -> Refusal:
    if len(hand.cards) > 2:
        return CannotDouble()
    if hand.from_split and not rules.double_after_split:
        return NoDoubleAfterSplit()
    return NoDoubleOnTotal(totals=rules.double_on, total=hand.total)
