"""The strategy chart, with its reader's progress."""

from collections.abc import Mapping

import discord

from blackjack.engine.rules import Rules
from blackjack.learning.practice import Topic
from blackjack.learning.strategy import Section
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.buttons import button_controls
from blackjack.ui.screens.practice import practice_button
from blackjack.ui.screens.rules import rules_summary
from blackjack.ui.screens.style import GREEN, attachment, row


def strategy_screen(words: Words, rules: Rules, sections: Mapping[str, Section]) -> Payload:
    """Each section has an embed of its own, since Discord shrinks one tall picture until it cannot be read."""
    has_progress = any(section.learnt or section.weak for section in sections.values())
    files = []
    embeds: list[discord.Embed] = []
    for name, section in sections.items():
        title = words.say(f"strategy.{name}")
        files.append(attachment(f"{name}.png", section.picture, words.say("chart.description", section=title)))
        lines = (
            [] if embeds else [words.say("chart.how"), words.say("chart.marks" if has_progress else "chart.unmarked")]
        )
        if has_progress:
            lines.append(_progress(words, title, section))
        embeds.append(discord.Embed(description="\n".join(lines) or None, colour=GREEN).set_image(url=files[-1].uri))
    embeds[0].title = words.say("chart.title")
    embeds[-1].set_footer(text=rules_summary(words, rules))
    return {"embeds": embeds, "files": files, "view": button_controls(words, [practice_button(Topic.WEAK)])}


def _progress(words: Words, title: str, section: Section) -> str:
    learnt = words.say("chart.learnt", section=title, learnt=len(section.learnt), cells=section.cells)
    return row(learnt, words.say("chart.weak", count=len(section.weak))) if section.weak else learnt
