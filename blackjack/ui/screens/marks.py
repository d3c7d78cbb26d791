"""The mark before a hand or a rank. Each differs from the others in shape, and not only in colour."""

from blackjack.engine.payout import Outcome, early_loss
from blackjack.tables.phases import Phase
from blackjack.tables.view import Ending, SeatView

ACTING, WAITING, READY = "👉", "⏳", "✅"
WON, LOST, PUSHED, NATURAL, BUST, SURRENDERED = "🏆", "❌", "🤝", "✨", "💥", "🏳️"
TIMED_OUT, LEFT, WITHDRAWN = "💤", "🚪", "↩️"

OF_OUTCOME = {
    Outcome.NATURAL: NATURAL,
    Outcome.WIN: WON,
    Outcome.DEALER_BUST: WON,
    Outcome.PUSH: PUSHED,
    Outcome.LOSE: LOST,
    Outcome.DEALER_NATURAL: LOST,
    Outcome.BUST: BUST,
    Outcome.SURRENDER: SURRENDERED,
}
OF_RANK = {1: "🥇", 2: "🥈", 3: "🥉"}
OF_ENDING = {Ending.TIMED_OUT: TIMED_OUT, Ending.LEFT: LEFT}


def in_play(holder: SeatView, index: int, phase: Phase) -> str:
    """For one hand of a seat, before the results."""
    seat, hand = holder.seat, holder.seat.hands[index]
    if phase is Phase.INSURANCE:
        return ACTING if holder.is_awaited else READY
    if lost := early_loss(hand):
        return OF_OUTCOME[lost.outcome]
    if hand.natural:
        return NATURAL
    if holder.ending:
        return OF_ENDING[holder.ending]
    if index < seat.active:
        return READY
    is_being_played = index == seat.active and (holder.is_awaited or len(hand.cards) == 1)
    return ACTING if is_being_played else WAITING


def of_net(net: int) -> str:
    if net == 0:
        return PUSHED
    return WON if net > 0 else LOST
