"""The lines that show the dealer and each seat, for live tables and past rounds alike."""

from collections.abc import Sequence
from functools import cache, lru_cache

from blackjack.engine.cards import ACE, VALUES, Card, is_natural, score
from blackjack.engine.hands import Hand, Seat
from blackjack.engine.payout import Payout, Result, early_loss
from blackjack.engine.side_bets import SideBet
from blackjack.tables.phases import Phase
from blackjack.tables.view import RoundView, SeatView
from blackjack.text.names import literal
from blackjack.text.words import Words
from blackjack.ui.screens.cards import BACK
from blackjack.ui.screens.style import Look, bold, row

_ACTING = "▶ "


@lru_cache(maxsize=4096)
def player_name(look: Look, name: str, number: int) -> str:
    """`number` stands in for the name where names are left out."""
    if not look.with_names:
        return bold(look.words.say("table.anonymous", number=number))
    return bold(literal(name) if name else look.words.say("table.former"))


def round_lines(look: Look, round_: RoundView, phase: Phase, currency: str = "") -> list[str]:
    lines = _dealer_lines(look, round_.dealer, is_drawing=phase is Phase.DEALER)
    for holder in round_.seats:
        name = player_name(look, holder.name, holder.number)
        if holder.seat.withdrawn:
            lines.append(row(name, look.words.say("table.withdrawn")))
        elif holder.payout is None:
            lines += _playing_lines(look, name, holder, is_insuring=phase is Phase.INSURANCE)
        else:
            lines += _result_lines(look, name, holder, holder.payout, round_.dealer)
            lines += _balance_lines(look, holder, holder.payout, currency)
    return lines


def _dealer_lines(look: Look, cards: Sequence[Card], is_drawing: bool) -> list[str]:
    words, name = look.words, bold(look.words.say("dealer.name"))
    if len(cards) == 1:
        upcard = VALUES[cards[0]]
        shows = words.say("dealer.shows_ace" if upcard == ACE else "dealer.shows", upcard=upcard)
        return [row(name, shows), look.show_cards([*cards, BACK])]
    total, soft = score(cards)
    if is_drawing:
        line = _ACTING + row(name, _total(words, total, soft))
    elif total > 21:
        line = row(name, words.say("dealer.bust", total=total))
    elif is_natural(cards):
        line = row(name, words.say("dealer.natural"))
    else:
        line = row(name, _total(words, total, soft=False))
    return [line, look.show_cards(cards)]


def _playing_lines(look: Look, name: str, holder: SeatView, is_insuring: bool) -> list[str]:
    words, seat = look.words, holder.seat
    is_being_dealt_to = not seat.done and len(seat.hands[seat.active].cards) == 1
    is_acting = holder.deadline is not None or is_being_dealt_to
    lines: list[str] = []
    for index, hand in enumerate(seat.hands):
        if lost := early_loss(hand):
            cells = _outcome(words, hand, lost, dealer_total=0)
        else:
            cells = row(_status(words, hand, index, seat.active), words.say("table.bet", bet=hand.bet))
        mark = _ACTING if is_acting and (is_insuring or index == seat.active) else ""
        lines += [mark + row(_label(words, name, seat, index), cells), look.show_cards(hand.cards)]
    has_insured = any(side_bet.side_bet is SideBet.INSURANCE for side_bet in holder.side_bets)
    if is_insuring and not seat.insuring and not has_insured:
        lines.append(words.say("table.declined"))
    return lines + _side_bet_lines(words, holder)


def _result_lines(look: Look, name: str, holder: SeatView, payout: Payout, dealer: Sequence[Card]) -> list[str]:
    words, seat = look.words, holder.seat
    dealer_total, _ = score(dealer)
    lines: list[str] = []
    for index, (hand, result) in enumerate(zip(seat.hands, payout.hands, strict=True)):
        line = row(_label(words, name, seat, index), _outcome(words, hand, result, dealer_total))
        lines += [line, look.show_cards(hand.cards)]
    return lines + _side_bet_lines(words, holder)


def _side_bet_lines(words: Words, holder: SeatView) -> list[str]:
    lines = []
    for wager in holder.side_bets:
        if wager.net is None:
            lines.append(words.say(f"side_bet.{wager.side_bet}.open", stake=wager.stake))
        elif wager.net > 0:
            lines.append(words.say(f"side_bet.{wager.side_bet}.won", net=wager.net))
        else:
            lines.append(words.say(f"side_bet.{wager.side_bet}.lost", net=wager.net))
    return lines


def _balance_lines(look: Look, holder: SeatView, payout: Payout, currency: str) -> list[str]:
    if holder.balance is None:
        return []
    key = "table.split_balance" if len(holder.seat.hands) > 1 else "table.balance"
    return [look.words.say(key, balance=holder.balance, net=payout.net, currency=currency)]


def _label(words: Words, name: str, seat: Seat, index: int) -> str:
    return row(name, words.say("table.split_hand", number=index + 1)) if len(seat.hands) > 1 else name


@cache
def _total(words: Words, total: int, soft: bool) -> str:
    return words.say("table.soft" if soft else "table.hard", total=total)


def _status(words: Words, hand: Hand, index: int, active: int) -> str:
    if hand.natural:
        return words.say("table.natural")
    if index < active:
        return words.say("table.doubled" if hand.doubled else "table.stands", total=hand.total)
    if index == active and len(hand.cards) == 1:
        return words.say("table.card_coming")
    return _total(words, hand.total, hand.soft)


def _outcome(words: Words, hand: Hand, result: Result, dealer_total: int) -> str:
    if result.net > 0:
        bet = words.say("table.bet_won", bet=hand.bet, net=result.net)
    elif result.net < 0:
        bet = words.say("table.bet_lost", bet=hand.bet, net=result.net)
    else:
        bet = words.say("table.bet", bet=hand.bet)
    return row(words.say(f"outcome.{result.outcome}", total=hand.total, dealer=dealer_total), bet)
