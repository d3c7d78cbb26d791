"""Help, a hint, and the strategy chart."""

import discord

from blackjack.engine.rules import Rules
from blackjack.learning.hints import Hint
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.rules import rules_summary
from blackjack.ui.screens.style import GREEN, attachment, embed_of


def help_screen(words: Words, rules: Rules, for_moderator: bool) -> Payload:
    embed = embed_of(words.say("help.title"), [words.say("help.body", pays=rules.blackjack_pays)])
    if for_moderator:
        embed.add_field(name=words.say("help.moderators"), value=words.say("help.moderator_body"))
    return {"embed": embed}


def hint_screen(words: Words, hint: Hint) -> Payload:
    (best_move, best_value), *others = sorted(hint.values.items(), key=lambda item: -item[1])
    lines = [words.say("coach.best", move=words.say(f"move.{best_move}"), value=round(best_value * hint.bet))]
    for move, value in others:
        cost = round((best_value - value) * hint.bet)
        lines.append(words.say("coach.other", move=words.say(f"move.{move}"), cost=cost))
    return {"content": "\n".join([*lines, words.say("coach.basis")])}


def strategy_screen(words: Words, rules: Rules, picture: bytes) -> Payload:
    file = attachment("best-moves.png", picture, words.say("strategy.description"))
    embed = discord.Embed(title=words.say("coach.title"), colour=GREEN)
    return {"embed": embed.set_footer(text=rules_summary(words, rules)).set_image(url=file.uri), "file": file}
