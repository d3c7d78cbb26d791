"""`/mod settings`: shows this server's settings, offers the values of each, and changes one."""

import re
from collections.abc import Sequence
from typing import Any

import discord
from discord import app_commands
from msgspec import inspect

from blackjack.play import moderation
from blackjack.play.amounts import read_amount, tidy
from blackjack.play.names import clean_text
from blackjack.play.refusals import Refusal, Why
from blackjack.play.settings import SECTIONS, SettingError, allowed_values, value_of
from blackjack.ui.ask import Ask
from blackjack.ui.commands.learn import edge_line
from blackjack.ui.felt import FELT
from blackjack.ui.modlog import report, setting_value
from blackjack.ui.routing import Routes
from blackjack.ui.words import allowed, say

routes = Routes()

SettingText = app_commands.Range[str, None, 100]
_Place = discord.Role | discord.abc.GuildChannel
_SWITCH = {"on": True, "yes": True, "off": False, "no": False}
_LISTED_NUMBERS = 24


def _key(typed: str) -> str:
    """Takes `Min bet` and `table.min_bet` for `min_bet`, and a suggestion's whole label too."""
    return re.sub(r"[ -]", "_", tidy(typed).partition(":")[0].rpartition(".")[2])


def _kind(ask: Ask, key: str) -> inspect.Type:
    return allowed_values(getattr(ask.room.settings, SECTIONS[key]), key)


def _places(ask: Ask, key: str) -> Sequence[_Place]:
    """Only this server's own, so that no setting can point into another."""
    guild = ask.interaction.guild
    if guild is None:
        return []
    if key == "mod_role":
        return [role for role in guild.roles if not role.is_default()]
    forums = guild.forums if key == "channels" else []
    return [*guild.text_channels, *guild.voice_channels, *forums]


def _suggest_settings(ask: Ask, typed: str) -> list[tuple[str, str]]:
    offers = [(say("settings.choice", key=key, about=say(f"setting.{key}")), key) for key in SECTIONS]
    found = [
        (name, key) for name, key in offers if _key(typed) in f"{SECTIONS[key]} {key}" or tidy(typed) in tidy(name)
    ]
    # Discord lists 25, so the settings that only moderators can set come first.
    return sorted(found, key=lambda offer: list(ask.room.settings.__struct_fields__[::-1]).index(SECTIONS[offer[1]]))


def _suggest_values(ask: Ask, typed: str) -> list[tuple[str, str]]:
    key = _key(str(ask.interaction.namespace.setting or ""))
    if key not in SECTIONS:
        return []
    current = value_of(ask.room.settings, key)
    if key == "channels":
        offers = [(say("settings.everywhere"), "all")] + [
            (
                say("settings.remove" if place.id in current else "settings.add", name=place.name),
                str(place.id),
            )
            for place in _places(ask, key)
        ]
    elif SECTIONS[key] == "server":
        offers = [
            (say("settings.none"), "none"),
            *((place.name, str(place.id)) for place in _places(ask, key)),
        ]
    else:
        match _kind(ask, key):
            case inspect.BoolType():
                offers = [(say("settings.on"), "on"), (say("settings.off"), "off")]
            case inspect.LiteralType(values=values):
                offers = [(str(value), str(value)) for value in values]
            case inspect.IntType(ge=int(low), le=int(high)) if high - low < _LISTED_NUMBERS:
                offers = [(str(number), str(number)) for number in range(low, high + 1)]
            case _:
                offers = [(text, text) for text in dict.fromkeys([typed.strip()[:100], str(current)]) if text]
        offers.append((say("settings.default"), "default"))
    return [offer for offer in offers if tidy(typed) in tidy(offer[0])]


def _read_place(ask: Ask, key: str, text: str) -> int | tuple[int, ...] | None:
    if tidy(text) in ("none", "off", "all"):
        return None
    wanted = tidy(text).strip("<@&#>")
    found = [place.id for place in _places(ask, key) if wanted in (str(place.id), tidy(place.name))]
    if len(found) != 1:
        raise Refusal(Why.NO_ROLE if key == "mod_role" else Why.NO_CHANNEL, value=text)
    ask.services.closed_channels.discard(found[0])
    if key != "channels":
        return found[0]
    # Channels deleted since they were chosen drop out here.
    chosen = set(ask.room.settings.server.channels) ^ set(found)
    return tuple(place.id for place in _places(ask, key) if place.id in chosen)


def _read_value(ask: Ask, key: str, text: str) -> Any:
    """The value as the settings model takes it, which then has the last word. None is the default."""
    if tidy(text) == "default":
        return None
    if SECTIONS[key] == "server":
        return _read_place(ask, key, text)
    match _kind(ask, key):
        case inspect.BoolType():
            return _SWITCH.get(tidy(text), tidy(text))
        case inspect.IntType() | inspect.FloatType() if re.search(r"\d", text):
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
    if SECTIONS[key] == "server":
        accepts = say({"mod_role": "settings.role", "channels": "settings.channels"}.get(key, "settings.channel"))
    else:
        accepts = allowed(_kind(ask, key))
    value = setting_value(key, value_of(ask.room.settings, key))
    return say("settings.one", key=key, value=value, about=say(f"setting.{key}"), allowed=accepts)


async def _notes(ask: Ask, key: str) -> list[str]:
    value = value_of(ask.room.settings, key)
    if SECTIONS[key] == "rules":
        counting = [say("settings.lasting_shoe")] if key == "shuffle_every_round" and not value else []
        return [await edge_line(ask.room), *counting, say("settings.next_round")]
    if key == "mod_role" and value:
        return [say("settings.role_hidden")]
    return [say("settings.channel_rights")] if key.endswith("_channel") and value else []


@routes.command("mod settings", setting=_suggest_settings, value=_suggest_values)
async def settings(ask: Ask, setting: SettingText | None = None, value: SettingText | None = None) -> None:
    if setting is None:
        await ask.private(embed=_overview(ask))
        return
    key = _key(setting)
    if key not in SECTIONS:
        raise SettingError(clean_text(setting), None)
    if value is None:
        await ask.private(_explain(ask, key))
        return
    if key == "mod_role" and not ask.manages_server:
        raise Refusal(Why.NEEDS_MANAGE_SERVER)
    action = await moderation.change_setting(ask.room, ask.caller, key, _read_value(ask, key, value))
    await ask.private("\n".join([report(ask, action), *await _notes(ask, key)]))
