"""One interaction: who asks, and the ways to answer. It is deferred only if its deadline is at risk."""

import asyncio
import io
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Any, NamedTuple

import discord

from blackjack.core.member import Caller
from blackjack.tables.registry import DIRECT_MESSAGES
from blackjack.text.names import clean_name
from blackjack.text.words import say
from blackjack.ui.confirmations import Rank
from blackjack.ui.refusals import IsBot, NeedsManageServer, NotModerator, ServerOnly, WrongChannel
from blackjack.ui.services import REQUEST_ERRORS, Services

DEFER_AFTER_SECONDS = 1.8
TOKEN_SECONDS = 14 * 60
"""How long an interaction's token is used. Discord ends it after 15 minutes."""
_ALREADY_ACKNOWLEDGED = 40060

Edit = Callable[..., Awaitable[object]]


class Posted(NamedTuple):
    """A message that was sent to be public. Discord may have made it private all the same."""

    message_id: int
    edit: Edit
    private: bool


def created_at(snowflake: int) -> float:
    return ((snowflake >> 22) + discord.utils.DISCORD_EPOCH) / 1000


def caller_of(user: discord.User | discord.Member) -> Caller:
    if user.bot:
        raise IsBot
    return Caller(user.id, clean_name(user.display_name))


async def follow_up(interaction: discord.Interaction, **message: Any) -> Posted:
    sent = await interaction.followup.send(wait=True, **message)
    return Posted(sent.id, sent.edit, sent.flags.ephemeral)


def attachment(name: str, data: bytes, description: str | None = None) -> discord.File:
    return discord.File(io.BytesIO(data), name, description=description)


class Ask:
    def __init__(self, interaction: discord.Interaction, services: Services) -> None:
        self.interaction = interaction
        self.services = services
        self.room = services.casino.room(interaction.guild_id or DIRECT_MESSAGES)
        user = interaction.user
        self.user_id = user.id
        self.caller = Caller(user.id, clean_name(user.display_name), interaction.channel_id or 0, interaction.id)
        self.arrived_at = created_at(interaction.id)
        """By Discord's clock."""
        self.options: dict[str, Any] = {}
        """A command's options as far as they are filled in, since suggestions for one may depend on another."""
        self.answered = False
        self._deferring: asyncio.Task[bool] | None = None
        self._thinking = False
        """Whether a deferred command's private placeholder is still to be filled."""
        seconds = max(DEFER_AFTER_SECONDS - services.load.lateness, 0.5)
        services.deadlines.watch(interaction.id, seconds, self._start_deferring)

    @property
    def table_message(self) -> discord.Message | None:
        """The message that was clicked, unless it is a private prompt. A table has an embed, and a prompt has none."""
        message = self.interaction.message
        return message if message and (message.embeds or not message.flags.ephemeral) else None

    def say(self, key: str, /, **values: Any) -> str:
        return say(key, currency=self.room.settings.economy.currency, **values)

    # Checks, made each time a command or button runs

    @property
    def manages_server(self) -> bool:
        permissions = self.interaction.permissions
        return permissions.manage_guild or permissions.administrator

    @property
    def is_moderator(self) -> bool:
        user, role = self.interaction.user, self.room.settings.server.mod_role
        return isinstance(user, discord.Member) and (self.manages_server or user.get_role(role) is not None)

    def require_moderator(self) -> None:
        self.require_server()
        if not self.is_moderator:
            raise NotModerator

    def require(self, rank: Rank) -> None:
        if rank is not Rank.MEMBER:
            self.require_moderator()
        if rank is Rank.MANAGER and not self.manages_server:
            raise NeedsManageServer

    def require_server(self) -> None:
        if self.interaction.guild_id is None:
            raise ServerOnly

    def require_play_channel(self) -> None:
        if channels := self.room.settings.server.channels:
            channel = self.interaction.channel
            parent_id = channel.parent_id if isinstance(channel, discord.Thread) else None
            if self.caller.channel_id not in channels and parent_id not in channels:
                raise WrongChannel(channel_ids=channels)

    def member_or_self(self, member: discord.User | None) -> Caller:
        if member is None or member.id == self.user_id:
            return self.caller
        self.require_server()
        return caller_of(member)

    # Answers

    async def private(self, content: str | None = None, **message: Any) -> None:
        interaction = self.interaction
        if not await self._already_acknowledged():
            await interaction.response.send_message(content, ephemeral=True, **message)
        elif self._thinking:
            await self._fill_placeholder(content, **message)
        else:
            await interaction.followup.send(content or discord.utils.MISSING, ephemeral=True, **message)

    async def public(self, **message: Any) -> Posted:
        interaction = self.interaction
        if not await self._already_acknowledged():
            try:
                response = await interaction.response.send_message(**message)
                return Posted(response.message_id or 0, interaction.edit_original_response, response.is_ephemeral())
            except discord.HTTPException as error:
                if error.code != _ALREADY_ACKNOWLEDGED:
                    raise
                # discord.py sent it again after a 5xx, and the first try had gone through.
                first = await interaction.edit_original_response(**message)
                return Posted(first.id, interaction.edit_original_response, first.flags.ephemeral)
        if self._thinking:
            # No edit can make the placeholder public.
            await self._fill_placeholder(say("confirm.answered_below"))
        return await follow_up(interaction, **message)

    async def update(self, **message: Any) -> None:
        """Answer a click by editing its message."""
        if not await self._already_acknowledged():
            try:
                await self.interaction.response.edit_message(**message)
                return
            except discord.HTTPException as error:
                if error.code != _ALREADY_ACKNOWLEDGED:
                    raise
        await self.interaction.edit_original_response(**message)

    async def page(self, **message: Any) -> None:
        """Answer a command privately, or turn the page of that answer."""
        await (self.update(**message) if self.interaction.message else self.private(**message))

    async def form(self, modal: discord.ui.Modal) -> None:
        await self._already_acknowledged()
        modal.stop()
        await self.interaction.response.send_modal(modal)

    async def files(self, content: str, name: str, parts: AsyncIterator[bytes]) -> None:
        stem, extension = name.split(".")
        number = 0
        async for data in parts:
            number += 1
            file = attachment(name if number == 1 else f"{stem}-{number}.{extension}", data)
            await self.private(content if number == 1 else None, file=file)

    def close(self) -> None:
        self.services.deadlines.forget(self.interaction.id)
        # An interaction is in a reference cycle, and a table keeps it for its token. This frees most of it now.
        self.interaction.message = None

    async def _fill_placeholder(
        self, content: str | None, file: discord.File | None = None, files: Sequence[discord.File] = (), **message: Any
    ) -> None:
        attachments = [file] if file else files
        await self.interaction.edit_original_response(content=content, attachments=attachments, **message)
        self._thinking = False

    async def _already_acknowledged(self) -> bool:
        self.services.deadlines.forget(self.interaction.id)
        answered, self.answered = self.answered, True
        return await self._deferring if self._deferring else answered and self.interaction.response.is_done()

    def _start_deferring(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> bool:
        try:
            await self.interaction.response.defer(ephemeral=True)
        except REQUEST_ERRORS as error:
            self.services.note_failure("deferring", error)
            return False
        self._thinking = self.interaction.type is discord.InteractionType.application_command
        return True
