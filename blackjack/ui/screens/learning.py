"""A hint, and the strategy chart."""

from collections.abc import Mapping

import discord
from msgspec.structs import asdict

from blackjack.engine.hands import Move
from blackjack.engine.rules import Rules
from blackjack.learning.hints import Hint
from blackjack.odds.chances import Chances
from blackjack.odds.values import best
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.rules import rules_summary
from blackjack.ui.screens.style import GREEN, Look, attachment, bold, embed_of


def hint_screen(look: Look, hint: Hint) -> Payload:
    words = look.words
    first, *others = sorted(hint.values, key=lambda move: -hint.values[move])
    is_side_bet = Move.DECLINE in hint.values and not hint.is_even_money
    worths = [_worth(words, hint, first, bold(_move_name(words, hint, first)))]
    worths += [_worth(words, hint, move, _move_name(words, hint, move)) for move in others]
    title = words.say("coach.best", move=_move_name(words, hint, first))
    embed = embed_of(title, [_hand(look, hint), _reason(words, hint)])
    heading = words.say("coach.worth_of_insurance" if is_side_bet else "coach.worth")
    embed.add_field(name=heading, value="\n".join(worths))
    return {"embed": embed.set_footer(text=words.say("coach.basis"))}


def strategy_screen(words: Words, rules: Rules, pictures: Mapping[str, bytes]) -> Payload:
    """Each section has an embed of its own, since Discord shrinks one tall picture until it cannot be read."""
    files = [
        attachment(f"{section}.png", picture, words.say("chart.description", section=words.say(f"strategy.{section}")))
        for section, picture in pictures.items()
    ]
    embeds = [discord.Embed(colour=GREEN).set_image(url=file.uri) for file in files]
    embeds[0].title, embeds[0].description = words.say("chart.title"), words.say("chart.how")
    embeds[-1].set_footer(text=rules_summary(words, rules))
    return {"embeds": embeds, "files": files}


def _hand(look: Look, hint: Hint) -> str:
    words, hand = look.words, hint.hand
    key = "coach.soft_hand" if hand.soft else "coach.hand"
    cards, upcard = look.show_cards(hand.cards), look.show_cards([hint.upcard])
    line = words.say("coach.natural" if hand.natural else key, cards=cards, total=hand.total, upcard=upcard)
    if hint.hands_held == 1:
        return line
    return "\n".join([words.say("coach.split_hand", number=hint.hand_number, hands=hint.hands_held), line])


def _move_name(words: Words, hint: Hint, move: Move) -> str:
    return words.say("button.even_money" if move is Move.INSURE and hint.is_even_money else f"move.{move}")


def _worth(words: Words, hint: Hint, move: Move, name: str) -> str:
    worth = round(hint.values[move] * hint.bet)
    if not worth:
        return words.say("coach.level", move=name)
    return words.say("coach.gains" if worth > 0 else "coach.loses", move=name, amount=abs(worth))


def _reason(words: Words, hint: Hint) -> str:
    if hint.chances is None:
        kind = "even_money" if hint.is_even_money and Move.INSURE in hint.values else "insurance"
        winnings = hint.rules.natural_winnings(hint.bet)
        return words.say(f"coach.reason.{kind}", natural=hint.dealer_natural, bet=hint.bet, winnings=winnings)
    values = sorted(hint.values.values(), reverse=True)
    gain = round((values[0] - values[1]) * hint.bet) if len(values) > 1 else 0
    kind = _kind_of_reason(hint, hint.chances)
    return words.say(f"coach.reason.{kind}", gain=gain, **asdict(hint.chances))


def _kind_of_reason(hint: Hint, chances: Chances) -> str:
    """Which of the chances speak for the best move."""
    move = best(hint.values)
    if move is Move.HIT and not chances.busts:
        return "hit_safe"
    if move is not Move.STAND:
        return move.value
    if Move.HIT not in hint.values:
        return "stand_only"
    if not chances.busts:
        return "stand_safe"
    return "stand_low" if hint.hand.total < 17 else "stand_high"
