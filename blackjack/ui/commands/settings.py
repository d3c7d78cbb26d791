"""`/mod settings`: shows this server's settings, offers the values of each, and changes one."""

import re
from typing import Any

import discord
from discord import app_commands
from msgspec import inspect

from blackjack.core.refusals import NoSetting
from blackjack.core.settings import SECTIONS, allowed_values, value_of
from blackjack.moderation.settings import change_setting
from blackjack.text.names import clean_text
from blackjack.text.numbers import ambiguous_mark, read_amount, tidy
from blackjack.text.words import allowed, say
from blackjack.ui.commands import pickers
from blackjack.ui.commands.learn import edge_line
from blackjack.ui.refusals import AmbiguousNumber
from blackjack.ui.request import Ask
from blackjack.ui.routing import Routes
from blackjack.ui.screens.moderation import report, setting_value
from blackjack.ui.screens.table import FELT

routes = Routes()

SettingText = app_commands.Range[str, None, 100]
_SWITCH = {"on": True, "yes": True, "off": False, "no": False}
_LISTED_NUMBERS = 24


def _key(typed: str) -> str:
    """Takes `Min bet` and `table.min_bet` for `min_bet`."""
    return re.sub(r"[ -]", "_", tidy(typed).rpartition(".")[2])


def _kind(ask: Ask, key: str) -> inspect.Type:
    return allowed_values(getattr(ask.room.settings, SECTIONS[key]), key)


def _suggest_settings(ask: Ask, typed: str) -> list[tuple[str, str]]:
    offers = [(say("settings.choice", key=key, about=say(f"setting.{key}")), key) for key in SECTIONS]
    found = [
        (name, key) for name, key in offers if _key(typed) in f"{SECTIONS[key]} {key}" or tidy(typed) in tidy(name)
    ]
    # Discord lists 25, so the settings that only moderators can set come first.
    return sorted(found, key=lambda offer: list(ask.room.settings.__struct_fields__[::-1]).index(SECTIONS[offer[1]]))


def _value_offers(ask: Ask, key: str, typed: str) -> list[tuple[str, str]]:
    match _kind(ask, key):
        case inspect.BoolType():
            offers = [(say("settings.on"), "on"), (say("settings.off"), "off")]
        case inspect.LiteralType(values=values):
            offers = [(str(value), str(value)) for value in values]
        case inspect.IntType(ge=int(low), le=int(high)) if high - low < _LISTED_NUMBERS:
            offers = [(str(number), str(number)) for number in range(low, high + 1)]
        case _:
            current = value_of(ask.room.settings, key)
            offers = [(text, text) for text in dict.fromkeys([typed.strip()[:100], str(current)]) if text]
    return [*offers, (say("settings.default"), "default")]


def _suggest_values(ask: Ask, typed: str) -> list[tuple[str, str]]:
    key = _key(ask.options.get("setting") or "")
    if key not in SECTIONS:
        return []
    offers = pickers.offers(ask, key) if SECTIONS[key] == "server" else _value_offers(ask, key, typed)
    return [offer for offer in offers if tidy(typed) in tidy(offer[0])]


def _read_value(ask: Ask, key: str, text: str) -> Any:
    """The value as the settings model takes it, which then has the last word. None is the default."""
    if tidy(text) == "default":
        return None
    match _kind(ask, key):
        case inspect.BoolType():
            return _SWITCH.get(tidy(text), tidy(text))
        case inspect.IntType() | inspect.FloatType() if re.search(r"\d", text):
            if ambiguous_mark(tidy(text)) == ".":
                raise AmbiguousNumber(value=tidy(text))
            hundredths = read_amount(text, 0)
            return text if hundredths is None else hundredths / 100
        case inspect.LiteralType():
            return tidy(text).replace(" ", "_")
        case _:
            return clean_text(text)


def _overview(ask: Ask) -> discord.Embed:
    room = ask.room
    embed = discord.Embed(title=say("settings.title"), colour=FELT).set_footer(text=say("settings.footer"))
    for section in room.settings.__struct_fields__:
        lines = []
        for key in (key for key in SECTIONS if SECTIONS[key] == section):
            value = value_of(room.settings, key)
            word = "settings.line" if value == value_of(room.house.defaults, key) else "settings.changed"
            lines.append(say(word, key=key, value=setting_value(key, value)))
        embed.add_field(name=say(f"settings.sections.{section}"), value="\n".join(lines), inline=False)
    return embed


def _explain(ask: Ask, key: str) -> str:
    value = setting_value(key, value_of(ask.room.settings, key))
    return say("settings.one", key=key, value=value, about=say(f"setting.{key}"), allowed=allowed(_kind(ask, key)))


async def _notes(ask: Ask, key: str) -> list[str]:
    if SECTIONS[key] != "rules":
        return []
    can_be_counted = key == "shuffle_every_round" and not ask.room.settings.rules.shuffle_every_round
    counting = [say("settings.lasting_shoe")] if can_be_counted else []
    return [await edge_line(ask.room), *counting, say("settings.next_round")]


@routes.command("mod settings", setting=_suggest_settings, value=_suggest_values)
async def settings(ask: Ask, setting: SettingText | None = None, value: SettingText | None = None) -> None:
    if setting is None:
        await ask.private(embed=_overview(ask))
        return
    key = _key(setting)
    if key not in SECTIONS:
        raise NoSetting(key=clean_text(setting))
    if SECTIONS[key] == "server":
        await pickers.show_or_change(ask, key, value)
    elif value is None:
        await ask.private(_explain(ask, key))
    else:
        action = await change_setting(ask.room, ask.caller, key, _read_value(ask, key, value))
        await ask.private("\n".join([report(ask, action), *await _notes(ask, key)]))
