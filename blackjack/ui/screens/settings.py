"""A setting and its value, in words."""

from typing import Any

from blackjack.core.settings import MOD_ROLE, PLAY_CHANNELS, SECTIONS, Settings, kind_of, value_of
from blackjack.engine.rules import Rules
from blackjack.text.names import literal_or_emoji
from blackjack.text.words import Words
from blackjack.ui.screens.rules import edge_line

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
        return literal_or_emoji(value) if key == "currency" else value.replace("_", " ")
    return f"{value:,g}" if isinstance(value, float) else f"{value:,}"


def explain_setting(words: Words, settings: Settings, key: str) -> str:
    value = setting_value(words, key, value_of(settings, key))
    lines = [words.say("settings.is", name=words.say(f"setting_name.{key}"), value=value), words.say(f"setting.{key}")]
    if SECTIONS[key] != "server":
        lines.append(words.say("settings.can_be", allowed=kind_of(settings, key)))
    return "\n".join(lines)


def rule_change_notes(words: Words, rules: Rules, key: str, player_ev: float | None) -> list[str]:
    notes = [edge_line(words, player_ev)]
    if key == "shuffle_every_round" and not rules.shuffle_every_round:
        notes.append(words.say("settings.lasting_shoe"))
    return [*notes, words.say("settings.next_round")]
