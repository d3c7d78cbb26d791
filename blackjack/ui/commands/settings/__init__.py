"""`/mod settings`: a panel of this server's settings, and the same by typing."""

import re

from discord import app_commands

from blackjack.core.refusals import NoSetting
from blackjack.core.settings import SECTIONS
from blackjack.learning.strategy import player_ev
from blackjack.moderation.settings import change_setting
from blackjack.text.names import clean_text
from blackjack.text.numbers import tidy
from blackjack.text.words import Words
from blackjack.ui.commands.settings import pickers, values
from blackjack.ui.ranks import Rank, rank_to_change
from blackjack.ui.refusals import ValueWithoutSetting
from blackjack.ui.request import Request
from blackjack.ui.routes import Routes
from blackjack.ui.screens.settings import explain_setting, rule_change_notes
from blackjack.ui.screens.settings_panel import MAX_TEXT_LENGTH, section_screen, setting_form, setting_screen

routes = Routes()

SettingText = app_commands.Range[str, None, MAX_TEXT_LENGTH]
_SUGGESTED_ORDER = ("server", "economy", "table", "rules")
"""Discord lists only 25 suggestions, so the settings that no config file can set come first."""


def _key(words: Words, typed: str) -> str:
    """Takes `Min bet`, `table.min_bet` and the panel's `Smallest bet` for `min_bet`."""
    by_name = {tidy(name): key for key, name in words.section("setting_name").items()}
    return by_name.get(tidy(typed)) or re.sub(r"[ -]", "_", tidy(typed).rpartition(".")[2])


def _suggest_settings(request: Request, typed: str) -> list[tuple[str, str]]:
    words, offers = request.words, []
    wanted = _key(words, typed)
    for key in sorted(SECTIONS, key=lambda key: _SUGGESTED_ORDER.index(SECTIONS[key])):
        label = words.say("settings.choice", key=key, about=words.say(f"setting.{key}"))
        if wanted in f"{SECTIONS[key]} {key}" or tidy(typed) in tidy(label):
            offers.append((label, key))
    return offers


def _suggest_values(request: Request, typed: str) -> list[tuple[str, str]]:
    key = _key(request.words, request.options.get("setting") or "")
    if key not in SECTIONS:
        return []
    offers = pickers.offers(request, key) if SECTIONS[key] == "server" else values.offers(request, key, typed)
    return [(label, value) for label, value in offers if tidy(typed) in tidy(label)]


@routes.command("mod settings", setting=_suggest_settings, value=_suggest_values)
async def settings(request: Request, setting: SettingText | None = None, value: SettingText | None = None) -> None:
    words, server = request.words, request.server
    if setting is None and value is not None:
        raise ValueWithoutSetting
    if setting is None:
        await show_section(request, "rules")
        return
    key = _key(words, setting)
    if key not in SECTIONS:
        raise NoSetting(key=clean_text(setting))
    if SECTIONS[key] == "server":
        await pickers.show_or_change(request, key, value)
    elif value is None:
        await request.reply.private(explain_setting(words, server.settings, key))
    else:
        await request.reply.private(await _change(request, key, value))


@routes.click("panel")
async def show_section(request: Request, section: str) -> None:
    request.require(Rank.MODERATOR)
    server = request.server
    await request.reply.page(**section_screen(request.words, section, server.settings, server.runtime.defaults))


@routes.click("setting")
async def show_setting(request: Request) -> None:
    request.require(Rank.MODERATOR)
    [key] = request.picked
    if SECTIONS[key] == "server":
        await pickers.show_or_change(request, key, None)
    else:
        await _show_setting(request, key, outcome=None)


@routes.click("ask")
async def ask_for_value(request: Request, key: str) -> None:
    request.require(Rank.MODERATOR)
    await request.reply.form(setting_form(request.words, key, request.server.settings))


@routes.click("set")
async def set_value(request: Request, key: str, on_button: str = "") -> None:
    """The value is on a button, picked in a menu, or typed in a form."""
    request.require(rank_to_change(key))
    if on_button:
        text = on_button
    else:
        [text] = request.picked or [request.typed_in_form]
    await _show_setting(request, key, await _change(request, key, text))


@routes.click("place")
async def pick(request: Request, key: str) -> None:
    await pickers.take_picked(request, key)


async def _show_setting(request: Request, key: str, outcome: str | None) -> None:
    server = request.server
    await request.reply.update(**setting_screen(request.words, key, server.settings, server.runtime.defaults, outcome))


async def _change(request: Request, key: str, text: str) -> str:
    server = request.server
    action = await change_setting(server, request.caller, key, values.read_value(request, key, text))
    lines = [request.report(action)]
    if SECTIONS[key] == "rules":
        lines += rule_change_notes(request.words, server.settings.rules, key, await player_ev(server))
    return "\n".join(lines)
