"""Keeps one message showing a table's newest frame. The table never waits for it.

A click is answered with the frame itself, here. Later frames follow through `editor.py`.
"""

import asyncio
from collections.abc import Callable
from functools import partial

import discord

from blackjack.tables.handle import TableHandle
from blackjack.ui.delivery.editor import Editor
from blackjack.ui.delivery.failures import AUTOMOD
from blackjack.ui.delivery.frames import Follower, Frames
from blackjack.ui.delivery.outbox import Outbox
from blackjack.ui.delivery.public_message import is_old
from blackjack.ui.delivery.reminders import Reminders
from blackjack.ui.delivery.reply import Posted, Reply
from blackjack.ui.delivery.table_messages import Sent, TableMessages
from blackjack.ui.payload import Payload


class Publisher:
    """The audience of one table. It answers interactions with the table, and decides when that moves down."""

    def __init__(self, outbox: Outbox, table: TableHandle, frames: Frames, on_channel_gone: Callable[[], None]) -> None:
        self._outbox = outbox
        self._table = table
        self._frames = frames
        self._messages = TableMessages(outbox, table, frames, on_channel_gone)
        self._message = self._messages.message
        self._editor = Editor(outbox, table, frames, self._messages)
        self._reminders = Reminders(outbox, table, frames, self._message)
        self._posts: set[asyncio.Future[None]] = set()
        """One for each new message that the table is on its way to."""

    # Answers

    async def show(self, reply: Reply, move_down: bool = False) -> None:
        """Answer with the table: in the message that was clicked, or else in a new one.

        With `move_down` it is a new one in any case, unless the table has only just moved.
        """
        clicked = reply.table_message
        if self._table.is_private:
            await self._show_privately(reply)
        elif clicked is None:
            await self._post(reply)
        elif clicked.flags.ephemeral:
            await self._messages.copies.answer(reply, self._frames)
        elif self._table.is_shared and self._was_left_behind(clicked.id):
            await self._dismiss(clicked.id, reply)
        elif self._message.is_too_old or is_old(clicked.id, reply.interaction) or (move_down and self._may_move()):
            await self._post(reply)
        else:
            await self._answer_in(clicked.id, reply)
        self._answered(reply)

    async def bring(self, reply: Reply, pointer: Callable[[], Payload]) -> None:
        """Answer with a shared table at the bottom of the channel or, if it has only just moved, with the pointer."""
        while self._posts:
            await asyncio.wait(self._posts)
        if self._may_move():
            await self._post(reply)
            self._answered(reply)
        else:
            await self.show_beside(reply, pointer())

    async def show_beside(self, reply: Reply, private: Payload, secret: bool = False) -> None:
        """Answer privately while the table is edited, or with a new table if it cannot be.

        Anyone can read the options of a command that was answered in public, so a `secret` one never is.
        """
        if self._needs_new_message(reply) and not secret:
            await self._post(reply)
        else:
            await self._outbox.failures.attempt(lambda: reply.private(**private), "answering a command")
            self._keep_for_reposting(reply)
        self._answered(reply)

    async def follow_hand(self, reply: Reply, hand: Follower) -> None:
        """Answer a move by command with the player's own hand, which then follows the round to its result."""
        if self._table.is_private:
            await self._show_privately(reply)
        elif self._needs_new_message(reply):
            await self._post(reply)
        else:
            await self._messages.hands.post(reply, hand)
            self._keep_for_reposting(reply)
        self._answered(reply)

    # The table's calls

    def changed(self) -> None:
        if self._table.is_private:
            self._leave_the_channel()
        self._reminders.delete_outdated()
        self._editor.table_changed()

    def remind(self, user_ids: list[int]) -> None:
        self._reminders.post(user_ids)

    # Where the table goes

    def _may_move(self) -> bool:
        """A message that is gone, or that shows a table that has ended, holds nothing back."""
        is_on_show = self._table.message_id and self._frames.farewell() is not None
        return not (is_on_show and self._message.has_just_moved)

    def _may_move_to(self, reply: Reply) -> bool:
        return not self._table.is_shared or reply.interaction.channel_id == self._table.channel_id

    def _needs_new_message(self, reply: Reply) -> bool:
        message_id = self._table.message_id
        is_editable = message_id and self._message.by_token() and not is_old(message_id, reply.interaction)
        return self._may_move_to(reply) and not is_editable and not self._posts

    def _was_left_behind(self, message_id: int) -> bool:
        current_id = self._table.message_id
        return message_id < current_id or (message_id == current_id and bool(self._posts))

    def _leave_the_channel(self) -> None:
        self._message.move_to(self._table.channel_id, 0, self._frames.farewell())

    def _keep_for_reposting(self, reply: Reply) -> None:
        if self._may_move_to(reply) and reply.interaction.response.is_done():
            self._message.reposter = reply.interaction

    # Sending

    def _answered(self, reply: Reply) -> None:
        self._table.was_shown_to(reply.interaction.user.id)
        self._editor.catch_up()

    async def _show_privately(self, reply: Reply) -> None:
        self._leave_the_channel()
        clicked = reply.interaction.message
        if clicked and clicked.flags.ephemeral:
            await self._messages.copies.answer(reply, self._frames)
        else:
            await self._messages.copies.post(reply, self._frames)

    async def _dismiss(self, message_id: int, reply: Reply) -> None:
        """The click has counted. A message that is about to go keeps its buttons, for the clicks just behind."""
        if message_id == self._table.message_id or message_id in self._message.deleted_ids:
            await self._outbox.failures.attempt(reply.acknowledge, "answering a click")
        else:
            await self._outbox.failures.attempt(lambda: reply.update(view=None), "taking buttons off an old table")

    async def _answer_in(self, message_id: int, reply: Reply) -> None:
        interaction = reply.interaction
        self._message.move_to(interaction.channel_id or 0, message_id, self._frames.farewell())
        sent = await self._messages.send(partial(reply.update, **self._frames.for_public()), "answering a click")
        self._editor.note_outcome(sent)
        if sent is not Sent.ARRIVED:
            return
        if message_id == self._table.message_id:
            self._message.use_token(interaction, Posted.original(interaction, message_id, private=False))
        elif self._table.message_id and message_id not in self._message.deleted_ids:
            # The table moved on meanwhile, and this answer may have put the old buttons back.
            strip = partial(interaction.edit_original_response, view=None)
            await self._outbox.failures.attempt(strip, "taking buttons off an old table")

    async def _post(self, reply: Reply) -> None:
        revision, farewell = self._table.revision, self._frames.farewell()
        frame = self._frames.for_public()

        async def post() -> None:
            try:
                posted = await reply.public(**frame)
            except discord.HTTPException as error:
                if error.code != AUTOMOD:
                    raise
                self._frames.drop_names()
                posted = await reply.public(**self._frames.for_public())
            self._messages.adopt(posted, reply.interaction, revision, farewell)

        under_way: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._posts.add(under_way)
        try:
            self._editor.note_outcome(await self._messages.send(post, "posting a table", posts=True))
        finally:
            self._posts.remove(under_way)
            under_way.set_result(None)
