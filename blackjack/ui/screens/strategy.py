"""The strategy chart."""

from collections.abc import Mapping

import discord

from blackjack.engine.rules import Rules
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.rules import rules_summary
from blackjack.ui.screens.style import GREEN, attachment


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
