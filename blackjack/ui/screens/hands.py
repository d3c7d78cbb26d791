"""The lines that show the dealer and each seat, for live tables and past rounds alike."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from blackjack.engine.cards import ACE, VALUES, Card, score
from blackjack.engine.hands import Hand, Seat
from blackjack.engine.payout import Result, forfeit
from blackjack.engine.round import Round
from blackjack.text.words import say
from blackjack.ui.card_emoji import BACK

ShowCards = Callable[[Iterable[Card]], str]


def dealer_lines(cards: Sequence[Card], drawing: bool, show: ShowCards) -> list[str]:
    """`cards` are those that are face up."""
    if len(cards) == 1:
        upcard = VALUES[cards[0]]
        return [
            say("dealer.shows", upcard=say("dealer.ace") if upcard == ACE else upcard),
            show([cards[0], BACK]),
        ]
    total, soft = score(cards)
    if drawing:
        return [say("dealer.drawing", total=_total(total, soft)), show(cards)]
    key = "dealer.bust" if total > 21 else "dealer.natural" if total == 21 and len(cards) == 2 else "dealer.stands"
    return [say(key, total=total), show(cards)]


def playing_lines(name: str, seat: Seat, played: Round, acting: bool, show: ShowCards) -> list[str]:
    """A seat before the results. `seat` is what has been revealed of it."""
    if seat.withdrawn:
        return [say("table.withdrawn", name=name)]
    lines: list[str] = []
    for number, hand in enumerate(seat.hands):
        label = _label(name, seat, number)
        if lost := forfeit(hand):
            line = _result_line(label, hand, lost, 0)
        else:
            line = say("table.hand", name=label, status=_status(hand, number - seat.active), bet=hand.bet)
        marked = acting and (played.insuring or number == seat.active)
        lines += (say("table.active", line=line) if marked else line, show(hand.cards))
    if played.insuring and not seat.insuring:
        lines.append(say("table.insured", stake=seat.insurance) if seat.insurance else say("table.declined"))
    elif seat.insurance:
        lines.append(say("table.insurance_lost", net=-seat.insurance))
    return lines


def result_lines(name: str, played: Round, index: int, show: ShowCards) -> list[str]:
    seat, payout = played.seats[index], played.payout(index)
    if seat.withdrawn:
        return [say("table.withdrawn", name=name)]
    dealer_total = score(played.dealer)[0]
    lines: list[str] = []
    for number, (hand, result) in enumerate(zip(seat.hands, payout.hands, strict=True)):
        lines += (_result_line(_label(name, seat, number), hand, result, dealer_total), show(hand.cards))
    if net := payout.insurance_net:
        lines.append(say("table.insurance_won" if net > 0 else "table.insurance_lost", net=net))
    return lines


def _label(name: str, seat: Seat, number: int) -> str:
    return say("table.split_hand", name=name, number=number + 1) if len(seat.hands) > 1 else name


@cache
def _total(total: int, soft: bool) -> str:
    return say("table.soft", total=total) if soft else str(total)


def _status(hand: Hand, hands_ahead: int) -> str:
    if hand.natural:
        return say("table.natural")
    if hands_ahead < 0:
        return say("table.doubled" if hand.doubled else "table.stands", total=hand.total)
    if len(hand.cards) == 1 and not hands_ahead:
        return say("table.card_coming")
    return _total(hand.total, hand.soft)


def _result_line(label: str, hand: Hand, result: Result, dealer_total: int) -> str:
    status = say(f"outcome.{result.outcome}", total=hand.total, dealer=dealer_total)
    key = "table.hand_lost" if result.net < 0 else "table.hand_won" if result.net else "table.hand"
    return say(key, name=label, status=status, bet=hand.bet, net=result.net)
