"""What any table asks of its players while cards are out, and the lines of a solo table."""

from blackjack.tables.phases import Phase
from blackjack.tables.view import RoundView, SoloView
from blackjack.text.words import Words
from blackjack.ui.screens.hands import round_lines
from blackjack.ui.screens.player_names import player_name
from blackjack.ui.screens.style import Look, bold, subtext

_MOST_NAMED = 3


def solo_lines(round_: RoundView, phase: Phase, solo: SoloView, look: Look) -> list[str]:
    words, [player] = look.words, round_.seats
    bet = sum([hand.bet for hand in player.seat.hands])
    if player.payout is None:
        wallet = words.say("table.bet_and_balance", bet=bet, balance=solo.balance)
    elif player.payout.net < 0 and len(player.seat.hands) == 1:
        wallet = words.say("table.lost_and_balance", bet=bet, balance=solo.balance)
    else:
        wallet = words.say("table.balance", balance=solo.balance)
    offers = insurance_lines(round_, words) if phase is Phase.INSURANCE else []
    return [*round_lines(look, round_, phase, is_solo=True), wallet, *offers, *shoe_lines(round_, words)]


def turn_lines(round_: RoundView, phase: Phase, look: Look) -> list[str]:
    """Whose turn it is. Where that is many, their marks say it."""
    if phase is Phase.INSURANCE:
        return insurance_lines(round_, look.words)
    among = tuple([player.name for player in round_.seats])
    names = [bold(player_name(look, p.name, p.number, among)) for p in round_.seats if p.is_awaited]
    return [look.words.say("table.to_play", names=names)] if 0 < len(names) <= _MOST_NAMED else []


def insurance_lines(round_: RoundView, words: Words) -> list[str]:
    awaited = [player for player in round_.seats if player.is_awaited]
    lines = []
    if any(not player.even_money for player in awaited):
        lines.append(words.say("table.insurance_offer"))
    if any(player.even_money for player in awaited):
        lines.append(words.say("table.even_money_offer"))
    return lines


def shoe_lines(round_: RoundView, words: Words) -> list[str]:
    """Only a lasting shoe has anything to tell."""
    if round_.rules.shuffle_every_round:
        return []
    return [
        subtext(words.say("table.shoe_left" if round_.cards_left else "table.shoe_shuffled", count=round_.cards_left))
    ]
