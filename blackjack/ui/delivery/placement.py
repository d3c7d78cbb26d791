"""Decides whether a table stays in its public message, or moves down to a new one."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import discord

from blackjack.tables.handle import TableHandle
from blackjack.ui.delivery.frames import Frames
from blackjack.ui.delivery.public_message import PublicMessage, is_old


class Placement:
    """The rules for where one table goes. It sends nothing."""

    def __init__(self, table: TableHandle, frames: Frames, message: PublicMessage) -> None:
        self._table = table
        self._frames = frames
        self._message = message
        self._moves: set[asyncio.Future[None]] = set()
        """One for each new message that the table is on its way to."""

    @contextmanager
    def moving(self) -> Iterator[None]:
        under_way: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._moves.add(under_way)
        try:
            yield
        finally:
            self._moves.remove(under_way)
            under_way.set_result(None)

    async def settled(self) -> None:
        while self._moves:
            await asyncio.wait(self._moves)

    def belongs_in_channel_of(self, interaction: discord.Interaction) -> bool:
        """A solo table follows its player. One that is shared keeps to its channel."""
        return not self._table.is_shared or interaction.channel_id == self._table.channel_id

    def may_move_down(self, interaction: discord.Interaction) -> bool:
        """A message that is gone, or that shows a table that has ended, holds nothing back."""
        is_on_show = self._table.message_id and self._frames.farewell() is not None
        return self.belongs_in_channel_of(interaction) and not (is_on_show and self._message.has_just_moved)

    def needs_new_message(self, interaction: discord.Interaction) -> bool:
        message_id = self._table.message_id
        is_editable = message_id and self._message.by_token() and not is_old(message_id, interaction)
        return self.belongs_in_channel_of(interaction) and not is_editable and not self._moves

    def is_worn_out(self, message_id: int, interaction: discord.Interaction) -> bool:
        return self._message.is_too_old or is_old(message_id, interaction)

    def is_going(self, message_id: int) -> bool:
        """Whether a message is being replaced or deleted at this moment."""
        is_being_replaced = self._table.is_shared and message_id == self._table.message_id and bool(self._moves)
        return is_being_replaced or message_id in self._message.deleted_ids

    def was_left_behind(self, message_id: int) -> bool:
        """A solo table goes back to any of its messages that is clicked."""
        return self._table.is_shared and message_id < self._table.message_id
