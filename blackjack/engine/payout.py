"""What each hand wins or loses."""

from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct

from blackjack.engine.cards import Card, is_natural, score
from blackjack.engine.hands import Hand, Seat
from blackjack.engine.rules import Rules


class Outcome(StrEnum):
    NATURAL = "natural"
    WIN = "win"
    DEALER_BUST = "dealer_bust"
    PUSH = "push"
    LOSE = "lose"
    DEALER_NATURAL = "dealer_natural"
    BUST = "bust"
    SURRENDER = "surrender"


class Result(Struct, frozen=True):
    outcome: Outcome
    net: int


class Payout(Struct, frozen=True):
    """What a seat won or lost."""

    hands: tuple[Result, ...]
    net: int
    """Over all its hands and side bets."""


def early_loss(hand: Hand) -> Result | None:
    """The result of a hand that is lost whatever the dealer holds."""
    if hand.surrendered:
        return Result(Outcome.SURRENDER, -hand.bet // 2)
    if hand.bust:
        return Result(Outcome.BUST, -hand.bet)
    return None


def pay(rules: Rules, seat: Seat, dealer: Sequence[Card]) -> Payout:
    if seat.withdrawn:
        return Payout((), 0)
    total, _ = score(dealer)
    natural = is_natural(dealer)
    hands = tuple([early_loss(hand) or _showdown(rules, hand, total, natural) for hand in seat.hands])
    nets = [hand.net for hand in hands] + [wager.net(dealer) for wager in seat.side_wagers]
    return Payout(hands, sum(nets))


def _showdown(rules: Rules, hand: Hand, dealer_total: int, dealer_natural: bool) -> Result:
    if dealer_natural:
        return Result(Outcome.PUSH, 0) if hand.natural else Result(Outcome.DEALER_NATURAL, -hand.bet)
    if hand.natural:
        return Result(Outcome.NATURAL, rules.natural_winnings(hand.bet))
    if dealer_total > 21:
        return Result(Outcome.DEALER_BUST, hand.bet)
    if hand.total == dealer_total:
        return Result(Outcome.PUSH, 0)
    return Result(Outcome.WIN, hand.bet) if hand.total > dealer_total else Result(Outcome.LOSE, -hand.bet)
