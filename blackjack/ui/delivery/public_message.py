"""Which public message shows a table, and the two ways to edit it: an interaction's token, and the channel."""

from collections import deque
from functools import partial

import discord

from blackjack.tables.handle import TableHandle
from blackjack.ui.delivery.failures import MESSAGE_GONE, code_of
from blackjack.ui.delivery.outbox import Outbox
from blackjack.ui.delivery.reply import TOKEN_SECONDS, Edit, Posted, created_at
from blackjack.ui.payload import Payload

_REPOST_AFTER_SECONDS = 55 * 60
"""Discord throttles edits to messages more than an hour old."""
_SECONDS_BETWEEN_MOVES = 20
_DELETE_AFTER_SECONDS = 2
"""Friends press at nearly the same moment, and a click on a message that is gone would not count."""


def is_old(message_id: int, interaction: discord.Interaction) -> bool:
    return created_at(interaction.id) - created_at(message_id) > _REPOST_AFTER_SECONDS


class PublicMessage:
    """Moves a table from message to message, and keeps the newest token that can edit the current one."""

    def __init__(self, outbox: Outbox, table: TableHandle) -> None:
        self.interaction: discord.Interaction | None = None
        self.reposter: discord.Interaction | None = None
        """A command that was answered privately, and can post the table again if it has been deleted."""
        self.is_too_old = False
        """Discord has refused to edit it again, so the next click posts a new one."""
        self._outbox = outbox
        self._table = table
        self.deleted_ids: deque[int] = deque(maxlen=4)
        """The last few messages that the table has left, and that are deleted or about to be."""
        self._posted: Posted | None = None
        """The message, as its token can change it."""
        self._may_move_at = 0.0
        self._token_until = 0.0
        self._channel_allows_edits = True

    @property
    def has_just_moved(self) -> bool:
        return self._outbox.clock.monotonic() < self._may_move_at

    def by_token(self) -> Edit | None:
        is_valid = self._outbox.clock.monotonic() < self._token_until
        return self._posted.edit if self._posted and is_valid else None

    def by_channel(self) -> Edit | None:
        """It uses the bot's token, so it must wait for its turn."""
        rights = self.interaction.app_permissions if self.interaction else None
        # Without Embed Links, Discord may accept the edit and drop the embed.
        if not self._channel_allows_edits or (rights and not (rights.embed_links or rights.administrator)):
            return None
        channel = self._outbox.client.get_partial_messageable(self._table.channel_id)
        return channel.get_partial_message(self._table.message_id).edit

    def use_token(self, interaction: discord.Interaction, posted: Posted) -> None:
        self.interaction, self._posted = interaction, posted
        self._token_until = self._outbox.clock.monotonic() + TOKEN_SECONDS
        self.reposter = None
        # Rights that were lost may be back, and each new token is worth one more try.
        self._channel_allows_edits = True

    def move_to(self, channel_id: int, message_id: int, farewell: Payload | None) -> None:
        if message_id == self._table.message_id:
            return
        if farewell and self._table.message_id:
            self._retire(farewell)
        self.interaction = self._posted = None
        self.is_too_old = False
        self._may_move_at = self._outbox.clock.monotonic() + _SECONDS_BETWEEN_MOVES
        self._table.was_moved(channel_id, message_id)

    def token_failed(self) -> None:
        self._posted = None

    def edit_was_denied(self, edit: Edit, by_token: bool) -> None:
        if not by_token:
            self._channel_allows_edits = False
        elif self._posted and edit == self._posted.edit:
            self._posted = None

    def was_deleted(self) -> None:
        self._table.lost_its_message()
        self._posted = None

    def grew_too_old(self) -> None:
        self.is_too_old, self._channel_allows_edits, self._posted = True, False, None

    def _retire(self, farewell: Payload) -> None:
        """Delete the message by its token. Failing that, take its cards and buttons off through the channel."""
        outbox, message_id, channel_edit = self._outbox, self._table.message_id, self.by_channel()

        def strip() -> None:
            if channel_edit:
                request = partial(channel_edit, **farewell)
                outbox.pacer.in_turn(partial(outbox.attempt_in_background, request, "retiring a table"))

        async def delete(posted: Posted) -> None:
            error = await outbox.failures.attempt(posted.delete, "deleting an old table")
            if error and code_of(error) != MESSAGE_GONE:
                if message_id in self.deleted_ids:
                    self.deleted_ids.remove(message_id)
                strip()

        if (posted := self._posted) and self.by_token():
            self.deleted_ids.append(message_id)
            outbox.clock.later(_DELETE_AFTER_SECONDS, lambda: outbox.clock.spawn(delete(posted)))
        else:
            strip()
