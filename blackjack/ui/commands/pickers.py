"""The settings that name channels or a role. They are picked in Discord's own pickers, or typed.

A picker lists all that the moderator can see, and tells the bot its rights there. A typed name is looked up in the
cache, which lacks hidden channels' names and archived threads, and is empty where the bot user was not added.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import discord
from discord import ChannelType, Permissions

from blackjack.core.settings import value_of
from blackjack.moderation.settings import change_setting
from blackjack.text.names import clean_text
from blackjack.text.numbers import tidy
from blackjack.text.words import say
from blackjack.ui.confirmations import Rank
from blackjack.ui.refusals import EveryoneAsModerators
from blackjack.ui.request import Ask
from blackjack.ui.rights import AnyChannel, invite_link, is_hidden, known_rights
from blackjack.ui.routing import Routes
from blackjack.ui.screens.moderation import report, setting_value
from blackjack.ui.services import REQUEST_ERRORS

routes = Routes()

_ROLE, _PLAY_CHANNELS = "mod_role", "channels"
_MAX_PLAY_CHANNELS = 25
_SHOW_PICKER = "?"
_NOTHING = ("none", "off", "all", "default")

_THREADS = [ChannelType.public_thread, ChannelType.private_thread, ChannelType.news_thread]
_WITH_MESSAGES = [ChannelType.text, ChannelType.news, ChannelType.voice, ChannelType.stage_voice, *_THREADS]
_WITH_PLAY = [*_WITH_MESSAGES, ChannelType.forum, ChannelType.media]


class _Access(NamedTuple):
    """What the bot may do in one channel."""

    kind: ChannelType
    rights: Permissions


def _chosen(ask: Ask, key: str) -> tuple[int, ...]:
    value = value_of(ask.room.settings, key)
    if key == _PLAY_CHANNELS:
        return tuple(value)
    return (value,) if value else ()


def _channel_kinds(key: str) -> list[ChannelType]:
    return _WITH_PLAY if key == _PLAY_CHANNELS else _WITH_MESSAGES


def _joined_server(ask: Ask) -> discord.Guild | None:
    """None if the application was added without its bot user."""
    return ask.services.client.get_guild(ask.room.server_id)


def _cached(ask: Ask, key: str) -> Sequence[discord.Role | AnyChannel]:
    """Only this server's own, so that no setting can point into another."""
    guild = _joined_server(ask)
    if guild is None:
        return []
    if key == _ROLE:
        return [role for role in guild.roles if not role.is_default()]
    channels: list[AnyChannel] = [*guild.channels, *guild.threads]
    return [channel for channel in channels if channel.type in _channel_kinds(key)]


def _named(ask: Ask, key: str) -> list[discord.Role | AnyChannel]:
    return [place for place in _cached(ask, key) if isinstance(place, discord.Role) or not is_hidden(place)]


def _picked(ask: Ask) -> list[int]:
    """The ids that this interaction picked. A command picks none."""
    data: Any = ask.interaction.data
    return [int(value) for value in data.get("values", ())]


# Showing


def offers(ask: Ask, key: str) -> list[tuple[str, str]]:
    chosen = _chosen(ask, key)

    def label(place: discord.Role | AnyChannel) -> str:
        if key == _PLAY_CHANNELS:
            return say("places.remove" if place.id in chosen else "places.add", name=place.name)
        return say("places.role_name" if key == _ROLE else "places.channel_name", name=place.name)

    nothing = (say("settings.everywhere"), "all") if key == _PLAY_CHANNELS else (say("settings.none"), "none")
    named = [(label(place), str(place.id)) for place in _named(ask, key)]
    return [(say("places.show_picker"), _SHOW_PICKER), nothing, *named]


def _picker(ask: Ask, key: str) -> discord.ui.View:
    known = {place.id for place in _cached(ask, key)} | set(_picked(ask))
    select: discord.ui.RoleSelect[Any] | discord.ui.ChannelSelect[Any]
    options: dict[str, Any] = {
        "custom_id": f"place:{key}",
        "placeholder": say(f"places.pick.{key}"),
        "min_values": 0,
        "max_values": _MAX_PLAY_CHANNELS if key == _PLAY_CHANNELS else 1,
        "default_values": [discord.Object(chosen) for chosen in _chosen(ask, key) if chosen in known],
    }
    if key == _ROLE:
        select = discord.ui.RoleSelect(**options)
    else:
        select = discord.ui.ChannelSelect(channel_types=_channel_kinds(key), **options)
    view = discord.ui.View(timeout=None).add_item(select)
    # discord.py keeps every view that is sent while still running.
    view.stop()
    return view


def _missing_rights(key: str, access: _Access) -> list[str]:
    sending = "send_messages_in_threads" if access.kind in _THREADS else "send_messages"
    # Where people play, the bot only answers and edits, and never posts.
    needed = ["view_channel", "embed_links"] if key == _PLAY_CHANNELS else ["view_channel", sending, "embed_links"]
    return [] if access.rights.administrator else [right for right in needed if not getattr(access.rights, right)]


def _notes(ask: Ask, key: str) -> list[str]:
    """What must still be done for the setting to work."""
    chosen, guild = _chosen(ask, key), _joined_server(ask)
    if not chosen:
        return []
    if key == _ROLE:
        return [say("places.role_hidden")]
    effect = say("places.play_works" if key == _PLAY_CHANNELS else "places.cannot_post")
    if guild is None:
        return [say("places.no_bot_user", link=invite_link(ask.interaction.application_id)), effect]
    lacking = defaultdict(list)
    for channel_id in chosen:
        access = _access(ask, guild, channel_id)
        if access and (missing := _missing_rights(key, access)):
            lacking[", ".join(say(f"right.{right}") for right in missing)].append(f"<#{channel_id}>")
    lines = [say("places.lacks", rights=rights, channels=" ".join(channels)) for rights, channels in lacking.items()]
    return [*lines, effect] if lines else []


def _access(ask: Ask, guild: discord.Guild, channel_id: int) -> _Access | None:
    data: Any = ask.interaction.data
    picked = data.get("resolved", {}).get("channels", {}).get(str(channel_id), {})
    if "app_permissions" in picked:
        # discord.py 2.7 has no attribute for this.
        return _Access(ChannelType(picked["type"]), Permissions(int(picked["app_permissions"])))
    channel = guild.get_channel_or_thread(channel_id)
    rights = known_rights(channel)
    return None if channel is None or rights is None else _Access(channel.type, rights)


async def _answer(ask: Ask, key: str, text: str) -> None:
    await ask.page(content="\n".join([text, *_notes(ask, key)]), view=_picker(ask, key))


# Changing


def _require_rights(ask: Ask, key: str) -> None:
    ask.require(Rank.MANAGER if key == _ROLE else Rank.MODERATOR)


async def _change(ask: Ask, key: str, ids: Sequence[int]) -> None:
    value = None
    if ids:
        value = tuple(ids) if key == _PLAY_CHANNELS else ids[0]
    action = await change_setting(ask.room, ask.caller, key, value)
    await _answer(ask, key, report(ask, action))


async def _was_deleted(ask: Ask, channel_id: int) -> bool:
    """Only Discord can tell a deleted channel from an archived thread, as the cache holds neither."""
    if ask.services.client.get_channel(channel_id) is None:
        try:
            await ask.services.client.fetch_channel(channel_id)
        except REQUEST_ERRORS as error:
            return isinstance(error, discord.NotFound)
    return False


async def _toggled(ask: Ask, channel_id: int) -> list[int]:
    """The play channels with this one added or removed, and without those that were deleted."""
    deleted = {chosen for chosen in _chosen(ask, _PLAY_CHANNELS) if await _was_deleted(ask, chosen)}
    kept = [chosen for chosen in _chosen(ask, _PLAY_CHANNELS) if chosen not in deleted]
    return [chosen for chosen in kept if chosen != channel_id] if channel_id in kept else [*kept, channel_id]


def _find(ask: Ask, key: str, text: str) -> int | None:
    """The one place that a mention, an id or a name stands for."""
    wanted = tidy(text).strip("<@&#>")
    found = {place.id for place in _cached(ask, key) if wanted == str(place.id)}
    found |= {place.id for place in _named(ask, key) if wanted == tidy(place.name)}
    return found.pop() if len(found) == 1 else None


async def show_or_change(ask: Ask, key: str, text: str | None) -> None:
    if text is None or text == _SHOW_PICKER:
        value = setting_value(key, value_of(ask.room.settings, key))
        await _answer(ask, key, say("places.one", key=key, value=value, about=say(f"setting.{key}")))
        return
    _require_rights(ask, key)
    if tidy(text) in _NOTHING:
        await _change(ask, key, [])
    elif found := _find(ask, key, text):
        await _change(ask, key, await _toggled(ask, found) if key == _PLAY_CHANNELS else [found])
    else:
        unknown = say("places.no_role" if key == _ROLE else "places.no_channel", value=clean_text(text))
        await ask.private(unknown, view=_picker(ask, key))


@routes.click("place")
async def pick(ask: Ask, key: str) -> None:
    _require_rights(ask, key)
    if key == _ROLE and ask.room.server_id in _picked(ask):
        raise EveryoneAsModerators
    await _change(ask, key, _picked(ask))
