"""What any table asks of its players while cards are out, and the lines of a solo table."""

from blackjack.tables.phases import Phase
from blackjack.tables.view import RoundView, SoloView
from blackjack.text.words import Words
from blackjack.ui.screens.hands import round_lines
from blackjack.ui.screens.player_names import player_name
from blackjack.ui.screens.style import Look, bold, subtext

_MOST_NAMED = 3


def solo_lines(round_: RoundView, phase: Phase, solo: SoloView, look: Look) -> list[str]:
    words, [holder] = look.words, round_.seats
    bet = sum([hand.bet for hand in holder.seat.hands])
    if holder.payout is None:
        wallet = words.say("table.bet_and_balance", bet=bet, balance=solo.balance)
    elif holder.payout.net < 0 and len(holder.seat.hands) == 1:
        wallet = words.say("table.lost_and_balance", bet=bet, balance=solo.balance)
    else:
        wallet = words.say("table.balance", balance=solo.balance)
    offers = insurance_lines(round_, words) if phase is Phase.INSURANCE else []
    return [*round_lines(look, round_, phase, is_solo=True), wallet, *offers, *shoe_lines(round_, words)]


def turn_lines(round_: RoundView, phase: Phase, look: Look) -> list[str]:
    """Whose turn it is. Where that is many, their marks say it."""
    if phase is Phase.INSURANCE:
        return insurance_lines(round_, look.words)
    among = tuple([holder.name for holder in round_.seats])
    names = [bold(player_name(look, p.name, p.number, among)) for p in round_.seats if p.is_awaited]
    return [look.words.say("table.to_play", names=names)] if 0 < len(names) <= _MOST_NAMED else []


def insurance_lines(round_: RoundView, words: Words) -> list[str]:
    awaited = [holder for holder in round_.seats if holder.is_awaited]
    if len(round_.seats) == 1 and awaited:
        [only] = awaited
        if not only.can_insure:
            return [words.say("table.cannot_take_even_money" if only.even_money else "table.cannot_insure")]
        if not only.even_money:
            return [words.say("table.insurance_at", price=only.seat.hands[0].bet // 2)]
    lines = []
    if any(not holder.even_money for holder in awaited):
        lines.append(words.say("table.insurance_offer"))
    if any(holder.even_money for holder in awaited):
        lines.append(words.say("table.even_money_offer"))
    return lines


def shoe_lines(round_: RoundView, words: Words) -> list[str]:
    """Only a lasting shoe has anything to tell."""
    if round_.rules.shuffle_every_round:
        return []
    return [
        subtext(words.say("table.shoe_left" if round_.cards_left else "table.shoe_shuffled", count=round_.cards_left))
    ]
