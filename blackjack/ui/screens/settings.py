"""A server's settings and their values."""

from collections import defaultdict
from typing import Any

import discord

from blackjack.core.settings import MOD_ROLE, PLAY_CHANNELS, SECTIONS, Settings, kind_of, value_of
from blackjack.engine.rules import Rules
from blackjack.text.names import literal
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.rules import edge_line
from blackjack.ui.screens.style import GREEN

_CHANNELS_LISTED = 3


def setting_value(words: Words, key: str, value: Any, brief: bool = False) -> str:
    if key == PLAY_CHANNELS:
        if brief and len(value) > _CHANNELS_LISTED:
            return words.say("settings.channel_count", count=len(value))
        return " ".join(f"<#{channel_id}>" for channel_id in value) or words.say("settings.everywhere")
    if SECTIONS.get(key) == "server":
        mention = f"<@&{value}>" if key == MOD_ROLE else f"<#{value}>"
        return mention if value else words.say("settings.none")
    if isinstance(value, bool):
        return words.say("settings.on" if value else "settings.off")
    if isinstance(value, str):
        return literal(value)
    return f"{value:,g}" if isinstance(value, float) else f"{value:,}"


def overview_screen(words: Words, settings: Settings, defaults: Settings) -> Payload:
    lines_by_section = defaultdict(list)
    for key, section in SECTIONS.items():
        value = value_of(settings, key)
        template = "settings.line" if value == value_of(defaults, key) else "settings.changed"
        lines_by_section[section].append(words.say(template, key=key, value=setting_value(words, key, value)))
    embed = discord.Embed(title=words.say("settings.title"), colour=GREEN)
    for section, lines in lines_by_section.items():
        embed.add_field(name=words.say(f"settings.sections.{section}"), value="\n".join(lines), inline=False)
    return {"embed": embed.set_footer(text=words.say("settings.footer"))}


def explain_setting(words: Words, settings: Settings, key: str) -> str:
    value = setting_value(words, key, value_of(settings, key))
    lines = [words.say("settings.one", key=key, value=value) + " " + words.say(f"setting.{key}")]
    if SECTIONS[key] != "server":
        lines.append(words.say("settings.can_be", allowed=kind_of(settings, key)))
    return "\n".join(lines)


def rule_change_notes(words: Words, rules: Rules, key: str, player_ev: float | None) -> list[str]:
    notes = [edge_line(words, player_ev)]
    if key == "shuffle_every_round" and not rules.shuffle_every_round:
        notes.append(words.say("settings.lasting_shoe"))
    return [*notes, words.say("settings.next_round")]
