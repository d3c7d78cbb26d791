"""The ways to answer one interaction. It is deferred only if its three-second deadline is at risk."""

import asyncio
import io
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Any, NamedTuple

import discord

from blackjack.ui.delivery.failures import ALREADY_ACKNOWLEDGED, REQUEST_ERRORS
from blackjack.ui.delivery.outbox import Outbox

DEFER_AFTER_SECONDS = 1.8
_SOONEST_DEFERRAL_SECONDS = 0.5
TOKEN_SECONDS = 14 * 60
"""How long an interaction's token is used. Discord ends it after 15 minutes."""

Edit = Callable[..., Awaitable[object]]


class Posted(NamedTuple):
    """A message that was sent, with the ways in which its interaction's token can change it."""

    edit: Edit
    delete: Callable[[], Awaitable[object]]
    message_id: int = 0
    private: bool = True
    """Discord makes some messages private that were sent to be public."""

    @classmethod
    def original(cls, interaction: discord.Interaction, message_id: int = 0, private: bool = True) -> "Posted":
        """The message that answered a command, or the one that was clicked."""
        return cls(interaction.edit_original_response, interaction.delete_original_response, message_id, private)


def created_at(snowflake: int) -> float:
    """By Discord's clock."""
    return ((snowflake >> 22) + discord.utils.DISCORD_EPOCH) / 1000


async def follow_up(interaction: discord.Interaction, **message: Any) -> Posted:
    sent = await interaction.followup.send(wait=True, **message)
    return Posted(sent.edit, sent.delete, sent.id, sent.flags.ephemeral)


class Reply:
    """Picks the right call for an answer, whether or not the interaction was deferred or answered before."""

    def __init__(self, interaction: discord.Interaction, outbox: Outbox, answered_below: str) -> None:
        self.interaction = interaction
        self.answered = False
        self._outbox = outbox
        self._answered_below = answered_below
        """What a deferred command's private placeholder says when the answer turns out to be public."""
        self._deferring: asyncio.Task[bool] | None = None
        self._thinking = False
        """Whether that placeholder is still to be filled."""
        seconds = max(DEFER_AFTER_SECONDS - outbox.load.lateness, _SOONEST_DEFERRAL_SECONDS)
        outbox.deadlines.watch(interaction.id, seconds, self._start_deferring)

    @property
    def table_message(self) -> discord.Message | None:
        """The message that was clicked, unless it is a private prompt. A table has an embed, and a prompt has none."""
        message = self.interaction.message
        return message if message and (message.embeds or not message.flags.ephemeral) else None

    async def private(self, content: str | None = None, **message: Any) -> Posted:
        interaction = self.interaction
        if not await self._already_acknowledged():
            await interaction.response.send_message(content, ephemeral=True, **message)
        elif self._thinking:
            await self._fill_placeholder(content, **message)
        else:
            return await follow_up(interaction, content=content or discord.utils.MISSING, ephemeral=True, **message)
        return Posted.original(interaction)

    async def public(self, **message: Any) -> Posted:
        interaction = self.interaction
        if not await self._already_acknowledged():
            try:
                response = await interaction.response.send_message(**message)
                return Posted.original(interaction, response.message_id or 0, response.is_ephemeral())
            except discord.HTTPException as error:
                if error.code != ALREADY_ACKNOWLEDGED:
                    raise
                # discord.py sent it again after a 5xx, and the first try had gone through.
                first = await interaction.edit_original_response(**message)
                return Posted.original(interaction, first.id, first.flags.ephemeral)
        if self._thinking:
            # No edit can make the placeholder public.
            await self._fill_placeholder(self._answered_below)
        return await follow_up(interaction, **message)

    async def update(self, **message: Any) -> None:
        """Answer a click by editing its message."""
        if not await self._already_acknowledged():
            try:
                await self.interaction.response.edit_message(**message)
                return
            except discord.HTTPException as error:
                if error.code != ALREADY_ACKNOWLEDGED:
                    raise
        await self.interaction.edit_original_response(**message)

    async def aside(self, **message: Any) -> None:
        """Answer privately. If a private prompt was clicked, the answer takes its place."""
        if self.interaction.message and not self.table_message:
            await self.update(**message, view=None)
        else:
            await self.private(**message)

    async def acknowledge(self) -> None:
        """Answer a click with nothing."""
        if not await self._already_acknowledged():
            await self.interaction.response.defer()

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
            file = discord.File(io.BytesIO(data), name if number == 1 else f"{stem}-{number}.{extension}")
            await self.private(content if number == 1 else None, file=file)

    def close(self) -> None:
        self._outbox.deadlines.forget(self.interaction.id)
        # An interaction is in a reference cycle, and a table keeps it for its token. This frees most of it now.
        self.interaction.message = None

    async def _fill_placeholder(
        self, content: str | None, file: discord.File | None = None, files: Sequence[discord.File] = (), **message: Any
    ) -> None:
        attachments = [file] if file else files
        await self.interaction.edit_original_response(content=content, attachments=attachments, **message)
        self._thinking = False

    async def _already_acknowledged(self) -> bool:
        self._outbox.deadlines.forget(self.interaction.id)
        answered, self.answered = self.answered, True
        if self._deferring:
            return await self._deferring
        return answered and self.interaction.response.is_done()

    def _start_deferring(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> bool:
        try:
            await self.interaction.response.defer(ephemeral=True)
        except REQUEST_ERRORS as error:
            self._outbox.failures.note("deferring", error)
            return False
        self._thinking = self.interaction.type is discord.InteractionType.application_command
        return True
