"""The panel of `/mod settings`: a page for each section, and one for each setting."""

from typing import Any

import discord
from discord import ButtonStyle
from msgspec import inspect

from blackjack.core.settings import SECTIONS, Settings, kind_of, value_of
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.buttons import Button, button_controls
from blackjack.ui.screens.settings import setting_value
from blackjack.ui.screens.style import embed_of

MAX_TEXT_LENGTH = 100
_MOST_LISTED_NUMBERS = 24


def section_screen(words: Words, section: str, settings: Settings, defaults: Settings) -> Payload:
    keys = [key for key in SECTIONS if SECTIONS[key] == section]
    lines = []
    for key in keys:
        value = setting_value(words, key, value_of(settings, key), brief=True)
        is_changed = value_of(settings, key) != value_of(defaults, key)
        lines.append(words.say("panel.changed" if is_changed else "panel.line", name=_name(words, key), value=value))
    embed = embed_of(words.say(f"panel.title.{section}"), lines)
    if any(value_of(settings, key) != value_of(defaults, key) for key in keys):
        embed.set_footer(text=words.say("panel.footer"))
    tabs = [
        Button(
            f"section.{tab}", f"panel:{tab}", ButtonStyle.primary if tab == section else ButtonStyle.secondary, row=1
        )
        for tab in dict.fromkeys(SECTIONS.values())
    ]
    options = [discord.SelectOption(label=_name(words, key), value=key, description=key) for key in keys]
    menu: discord.ui.Select[Any] = discord.ui.Select(
        custom_id="setting", placeholder=words.say("panel.pick_setting"), options=options, row=0
    )
    return {"content": None, "embed": embed, "view": button_controls(words, tabs).add_item(menu)}


def setting_screen(words: Words, key: str, settings: Settings, defaults: Settings, outcome: str | None) -> Payload:
    """`outcome` tells of a change that was just made here."""
    value, default, kind = value_of(settings, key), value_of(defaults, key), kind_of(settings, key)
    now = words.say("panel.now", value=setting_value(words, key, value), default=setting_value(words, key, default))
    embed = embed_of(_name(words, key), [words.say(f"setting.{key}"), now]).set_footer(text=key)
    buttons = [Button("default", f"set:{key}:default", enabled=value != default, row=1), back_button(key)]
    choices = listed_values(kind)
    if isinstance(kind, inspect.BoolType):
        switch = "off" if value else "on"
        buttons.insert(0, Button(f"turn_{switch}", f"set:{key}:{switch}", ButtonStyle.primary, row=1))
    elif not choices:
        buttons.insert(0, Button("change", f"ask:{key}", ButtonStyle.primary, row=1))
    view = button_controls(words, buttons)
    if choices:
        options = [discord.SelectOption(label=c.replace("_", " "), value=c, default=c == str(value)) for c in choices]
        view.add_item(discord.ui.Select(custom_id=f"set:{key}", options=options, row=0))
    return {"content": outcome, "embed": embed, "view": view}


def setting_form(words: Words, key: str, settings: Settings) -> discord.ui.Modal:
    field: discord.ui.TextInput[Any] = discord.ui.TextInput(
        custom_id="value", default=str(value_of(settings, key)), max_length=MAX_TEXT_LENGTH
    )
    allowed = words.say("panel.allowed", allowed=kind_of(settings, key))
    form = discord.ui.Modal(title=_name(words, key), custom_id=f"set:{key}")
    return form.add_item(discord.ui.Label(text=words.say("panel.new_value"), description=allowed, component=field))


def back_button(key: str) -> Button:
    return Button("back", f"panel:{SECTIONS[key]}", row=1)


def listed_values(kind: inspect.Type) -> list[str]:
    """All the values of a setting that has few enough to pick from."""
    match kind:
        case inspect.LiteralType(values=values):
            return [str(value) for value in values]
        case inspect.IntType(ge=int(low), le=int(high)) if high - low < _MOST_LISTED_NUMBERS:
            return [str(number) for number in range(low, high + 1)]
    return []


def _name(words: Words, key: str) -> str:
    return words.say(f"setting_name.{key}")
