"""Sends one frame towards a table's public message, and learns from how that ends.

Requests are never cancelled, which would jam discord.py's locks. A slow one is left behind, and the message is
repaired once it lands.
"""

from collections.abc import Awaitable, Callable
from enum import Enum, auto
from typing import NamedTuple

import discord

from blackjack.tables.handle import TableHandle
from blackjack.ui.delivery.copies import PrivateCopies
from blackjack.ui.delivery.failures import (
    AUTOMOD,
    CHANNEL_GONE,
    INVALID_MESSAGE,
    MESSAGE_GONE,
    MESSAGE_TOO_OLD,
    TOKEN_DEAD,
    code_of,
    is_denial,
)
from blackjack.ui.delivery.frames import Frames
from blackjack.ui.delivery.in_flight import InFlight
from blackjack.ui.delivery.outbox import Outbox
from blackjack.ui.delivery.public_message import PublicMessage
from blackjack.ui.delivery.reply import Edit, Posted
from blackjack.ui.payload import Payload


class EditPath(NamedTuple):
    """How a frame is sent that is not the answer to an interaction."""

    edit: Edit
    by_token: bool


class Sent(Enum):
    ARRIVED = auto()
    FAILED = auto()
    """Whatever can be done about it has been."""
    WORTH_RETRYING = auto()


class TableMessages:
    """Holds all that is known of one table's messages: which is public, what it shows, and its private copies."""

    def __init__(self, outbox: Outbox, table: TableHandle, frames: Frames, on_channel_gone: Callable[[], None]) -> None:
        self.message = PublicMessage(outbox, table)
        self.in_flight = InFlight(outbox.clock)
        self.copies = PrivateCopies(outbox, table)
        self.hands = PrivateCopies(outbox, table)
        """The answers to moves by command, which each follow one seat."""
        self._outbox = outbox
        self._table = table
        self._frames = frames
        self._on_channel_gone = on_channel_gone

    def send(
        self,
        make_request: Callable[[], Awaitable[object]],
        doing: str,
        path: EditPath | None = None,
        posts: bool = False,
    ) -> Awaitable[Sent]:
        """Note at once that the current revision is on its way. With `posts`, it goes to a new message."""
        revision, message_id = self._table.revision, self._table.message_id
        ticket = self.in_flight.begin(is_edit=path is not None)

        async def send() -> Sent:
            shown = None
            try:
                error = await self._outbox.failures.attempt(make_request, doing)
                # A frame that Discord itself refuses counts as shown, since sending it again is no use.
                if error is None or code_of(error) in (INVALID_MESSAGE, AUTOMOD):
                    shown = revision
            finally:
                self.in_flight.end(ticket, shown)
            if error is None:
                return Sent.ARRIVED
            return self._react(error, path, hit_the_table=not posts and message_id == self._table.message_id)

        return send()

    def adopt(self, posted: Posted, interaction: discord.Interaction, revision: int, farewell: Payload | None) -> None:
        """Move the table to a new message, if everyone can see it and no newer one came first."""
        if posted.private:
            self.in_flight.in_doubt = True
            self.copies.keep(interaction.user.id, posted, self._frames, revision)
        elif posted.message_id < self._table.message_id:
            self.in_flight.in_doubt = True
            self._outbox.attempt_in_background(posted.delete, "deleting an old table")
        else:
            self.message.move_to(interaction.channel_id or 0, posted.message_id, farewell)
            self.message.use_token(interaction, posted)
            if not (self._table.is_shared or self._table.is_private):
                self.copies.delete(interaction.user.id)

    def _react(self, error: Exception, path: EditPath | None, hit_the_table: bool) -> Sent:
        code = code_of(error)
        if code == AUTOMOD and self._frames.drop_names():
            self.in_flight.shown = None
        elif code == MESSAGE_GONE and hit_the_table:
            self.message.was_deleted()
        elif code in CHANNEL_GONE and hit_the_table:
            self.message.was_deleted()
            self.message.reposter = None
            self._on_channel_gone()
        elif code == MESSAGE_TOO_OLD:
            self.message.grew_too_old()
        elif not is_denial(error) and code not in TOKEN_DEAD:
            return Sent.WORTH_RETRYING
        elif path:
            self.message.edit_was_denied(path.edit, path.by_token)
        return Sent.FAILED
