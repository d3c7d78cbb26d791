"""Which public message shows a table, and the two ways to edit it: an interaction's token, and the channel."""

from functools import partial

import discord

from blackjack.tables.handle import TableHandle
from blackjack.ui.delivery.outbox import Outbox
from blackjack.ui.delivery.reply import TOKEN_SECONDS, Edit, created_at
from blackjack.ui.payload import Payload

_REPOST_AFTER_SECONDS = 55 * 60
"""Discord throttles edits to messages more than an hour old."""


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
        self._token_edit: Edit | None = None
        self._token_until = 0.0
        self._channel_allows_edits = True

    def by_token(self) -> Edit | None:
        return self._token_edit if self._outbox.clock.monotonic() < self._token_until else None

    def by_channel(self) -> Edit | None:
        """It uses the bot's token, so it must wait for its turn."""
        rights = self.interaction.app_permissions if self.interaction else None
        # Without Embed Links, Discord may accept the edit and drop the embed.
        if not self._channel_allows_edits or (rights and not (rights.embed_links or rights.administrator)):
            return None
        channel = self._outbox.client.get_partial_messageable(self._table.channel_id)
        return channel.get_partial_message(self._table.message_id).edit

    def use_token(self, interaction: discord.Interaction, edit: Edit) -> None:
        self.interaction, self._token_edit = interaction, edit
        self._token_until = self._outbox.clock.monotonic() + TOKEN_SECONDS
        self.reposter = None
        # Rights that were lost may be back, and each new token is worth one more try.
        self._channel_allows_edits = True

    def move_to(self, channel_id: int, message_id: int, farewell: Payload | None) -> None:
        if message_id == self._table.message_id:
            return
        if farewell and self._table.message_id:
            self._retire(farewell)
        self.interaction = self._token_edit = None
        self.is_too_old = False
        self._table.was_moved(channel_id, message_id)

    def token_failed(self) -> None:
        self._token_edit = None

    def edit_was_denied(self, edit: Edit, by_token: bool) -> None:
        if not by_token:
            self._channel_allows_edits = False
        elif edit == self._token_edit:
            self._token_edit = None

    def was_deleted(self) -> None:
        self._table.lost_its_message()
        self._token_edit = None

    def grew_too_old(self) -> None:
        self.is_too_old, self._channel_allows_edits, self._token_edit = True, False, None

    def _retire(self, farewell: Payload) -> None:
        def retire(edit: Edit) -> None:
            self._outbox.attempt_in_background(partial(edit, **farewell), "retiring a table")

        if edit := self.by_token():
            retire(edit)
        elif edit := self.by_channel():
            self._outbox.pacer.in_turn(partial(retire, edit))
