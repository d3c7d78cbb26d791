"""The settings that name channels or a role. They are picked in Discord's own pickers, or typed.

A picker lists all that the moderator can see, and tells the bot its rights there. A typed name is looked up in the
cache, which lacks hidden channels' names and archived threads, and is empty where the bot user was not added.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import discord
from discord import ChannelType, Permissions

from blackjack.core.settings import MAX_PLAY_CHANNELS, MOD_ROLE, PLAY_CHANNELS, value_of
from blackjack.moderation.settings import change_setting
from blackjack.text.names import clean_text
from blackjack.text.numbers import tidy
from blackjack.ui.delivery.failures import REQUEST_ERRORS
from blackjack.ui.delivery.rights import AnyChannel, invite_link, is_hidden, known_rights
from blackjack.ui.ranks import rank_to_change
from blackjack.ui.refusals import EveryoneAsModerators
from blackjack.ui.request import Request
from blackjack.ui.screens.buttons import button_controls
from blackjack.ui.screens.settings import explain_setting
from blackjack.ui.screens.settings_panel import back_button

_SHOW_PICKER = "?"
_NOTHING = ("none", "off", "all", "default")

_THREADS = [ChannelType.public_thread, ChannelType.private_thread, ChannelType.news_thread]
_WITH_MESSAGES = [ChannelType.text, ChannelType.news, ChannelType.voice, ChannelType.stage_voice, *_THREADS]
_WITH_PLAY = [*_WITH_MESSAGES, ChannelType.forum, ChannelType.media]


class _Access(NamedTuple):
    """What the bot may do in one channel."""

    kind: ChannelType
    rights: Permissions


def _chosen(request: Request, key: str) -> tuple[int, ...]:
    value = value_of(request.server.settings, key)
    if key == PLAY_CHANNELS:
        return tuple(value)
    return (value,) if value else ()


def _channel_kinds(key: str) -> list[ChannelType]:
    return _WITH_PLAY if key == PLAY_CHANNELS else _WITH_MESSAGES


def _joined_server(request: Request) -> discord.Guild | None:
    """None if the application was added without its bot user."""
    return request.context.outbox.client.get_guild(request.server.id)


def _cached(request: Request, key: str) -> Sequence[discord.Role | AnyChannel]:
    """Only this server's own, so that no setting can point into another."""
    guild = _joined_server(request)
    if guild is None:
        return []
    if key == MOD_ROLE:
        return [role for role in guild.roles if not role.is_default()]
    channels: list[AnyChannel] = [*guild.channels, *guild.threads]
    return [channel for channel in channels if channel.type in _channel_kinds(key)]


def _named(request: Request, key: str) -> list[discord.Role | AnyChannel]:
    return [option for option in _cached(request, key) if isinstance(option, discord.Role) or not is_hidden(option)]


def _picked(request: Request) -> list[int]:
    """The ids that this interaction picked. The panel's menu, which leads to a picker, picks a name."""
    return [int(value) for value in request.picked if value.isdecimal()]


# Showing


def offers(request: Request, key: str) -> list[tuple[str, str]]:
    chosen = _chosen(request, key)

    def label(option: discord.Role | AnyChannel) -> str:
        if key == PLAY_CHANNELS:
            return request.words.say("picker.remove" if option.id in chosen else "picker.add", name=option.name)
        return request.words.say("picker.role_name" if key == MOD_ROLE else "picker.channel_name", name=option.name)

    nothing = (
        (request.words.say("settings.everywhere"), "all")
        if key == PLAY_CHANNELS
        else (request.words.say("settings.none"), "none")
    )
    named = [(label(option), str(option.id)) for option in _named(request, key)]
    return [(request.words.say("picker.show_picker"), _SHOW_PICKER), nothing, *named]


def _picker(request: Request, key: str) -> discord.ui.View:
    known = {option.id for option in _cached(request, key)} | set(_picked(request))
    select: discord.ui.RoleSelect[Any] | discord.ui.ChannelSelect[Any]
    options: dict[str, Any] = {
        "custom_id": f"place:{key}",
        "placeholder": request.words.say(f"picker.placeholder.{key}"),
        "min_values": 0,
        "max_values": MAX_PLAY_CHANNELS if key == PLAY_CHANNELS else 1,
        "default_values": [discord.Object(chosen) for chosen in _chosen(request, key) if chosen in known],
    }
    if key == MOD_ROLE:
        select = discord.ui.RoleSelect(**options)
    else:
        select = discord.ui.ChannelSelect(channel_types=_channel_kinds(key), **options)
    return button_controls(request.words, [back_button(key)]).add_item(select)


def _missing_rights(key: str, access: _Access) -> list[str]:
    sending = "send_messages_in_threads" if access.kind in _THREADS else "send_messages"
    # Where people play, the bot only answers and edits, and never posts.
    needed = ["view_channel", "embed_links"] if key == PLAY_CHANNELS else ["view_channel", sending, "embed_links"]
    return [] if access.rights.administrator else [right for right in needed if not getattr(access.rights, right)]


def _notes(request: Request, key: str) -> list[str]:
    """What must still be done for the setting to work."""
    chosen, guild = _chosen(request, key), _joined_server(request)
    if not chosen:
        return []
    if key == MOD_ROLE:
        return [request.words.say("picker.role_hidden")]
    effect = request.words.say("picker.play_works" if key == PLAY_CHANNELS else "picker.cannot_post")
    if guild is None:
        return [request.words.say("picker.no_bot_user", link=invite_link(request.interaction.application_id)), effect]
    lacking = defaultdict(list)
    for channel_id in chosen:
        access = _access(request, guild, channel_id)
        if access and (missing := _missing_rights(key, access)):
            lacking[tuple(request.words.say(f"right.{right}") for right in missing)].append(f"<#{channel_id}>")
    lines = [
        request.words.say("picker.lacks", rights=rights, channels=" ".join(channels))
        for rights, channels in lacking.items()
    ]
    return [*lines, effect] if lines else []


def _access(request: Request, guild: discord.Guild, channel_id: int) -> _Access | None:
    data: Any = request.interaction.data
    picked = data.get("resolved", {}).get("channels", {}).get(str(channel_id), {})
    if "app_permissions" in picked:
        # discord.py 2.7 has no attribute for this.
        return _Access(ChannelType(picked["type"]), Permissions(int(picked["app_permissions"])))
    channel = guild.get_channel_or_thread(channel_id)
    rights = known_rights(channel)
    return None if channel is None or rights is None else _Access(channel.type, rights)


async def _answer(request: Request, key: str, text: str) -> None:
    await request.reply.page(content="\n".join([text, *_notes(request, key)]), embed=None, view=_picker(request, key))


# Changing


async def _change(request: Request, key: str, ids: Sequence[int]) -> None:
    value = None
    if ids:
        value = tuple(ids) if key == PLAY_CHANNELS else ids[0]
    action = await change_setting(request.server, request.caller, key, value)
    await _answer(request, key, request.report(action))


async def _was_deleted(request: Request, channel_id: int) -> bool:
    """Only Discord can tell a deleted channel from an archived thread, as the cache holds neither."""
    if request.context.outbox.client.get_channel(channel_id) is None:
        try:
            await request.context.outbox.client.fetch_channel(channel_id)
        except REQUEST_ERRORS as error:
            return isinstance(error, discord.NotFound)
    return False


async def _toggled(request: Request, channel_id: int) -> list[int]:
    """The play channels with this one added or removed, and without those that were deleted."""
    deleted = {chosen for chosen in _chosen(request, PLAY_CHANNELS) if await _was_deleted(request, chosen)}
    kept = [chosen for chosen in _chosen(request, PLAY_CHANNELS) if chosen not in deleted]
    return [chosen for chosen in kept if chosen != channel_id] if channel_id in kept else [*kept, channel_id]


def _find(request: Request, key: str, text: str) -> int | None:
    """The one channel or role that a mention, an id or a name stands for."""
    wanted = tidy(text).strip("<@&#>")
    found = {option.id for option in _cached(request, key) if wanted == str(option.id)}
    found |= {option.id for option in _named(request, key) if wanted == tidy(option.name)}
    return found.pop() if len(found) == 1 else None


async def show_or_change(request: Request, key: str, text: str | None) -> None:
    if text is None or text == _SHOW_PICKER:
        await _answer(request, key, explain_setting(request.words, request.server.settings, key))
        return
    request.require(rank_to_change(key))
    if tidy(text) in _NOTHING:
        await _change(request, key, [])
    elif found := _find(request, key, text):
        await _change(request, key, await _toggled(request, found) if key == PLAY_CHANNELS else [found])
    else:
        unknown = request.words.say(
            "picker.no_role" if key == MOD_ROLE else "picker.no_channel", value=clean_text(text)
        )
        await request.reply.private(unknown, view=_picker(request, key))


async def take_picked(request: Request, key: str) -> None:
    request.require(rank_to_change(key))
    if key == MOD_ROLE and request.server.id in _picked(request):
        raise EveryoneAsModerators
    await _change(request, key, _picked(request))
