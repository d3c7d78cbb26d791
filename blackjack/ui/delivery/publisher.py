"""Keeps one message showing a table's newest frame. The table never waits for it.

A click is answered with the frame itself, here. Later frames follow through `editor.py`.
"""

from collections.abc import Callable
from functools import partial

from blackjack.tables.handle import TableHandle
from blackjack.ui.delivery.editor import Editor
from blackjack.ui.delivery.frames import Follower, Frames, send_past_automod
from blackjack.ui.delivery.outbox import Outbox
from blackjack.ui.delivery.placement import Placement
from blackjack.ui.delivery.reminders import Reminders
from blackjack.ui.delivery.reply import Posted, Reply
from blackjack.ui.delivery.table_messages import Sent, TableMessages
from blackjack.ui.payload import Payload


class Publisher:
    """The audience of one table. It answers interactions with the table, in the message that `Placement` allows."""

    def __init__(self, outbox: Outbox, table: TableHandle, frames: Frames, on_channel_gone: Callable[[], None]) -> None:
        self._outbox = outbox
        self._table = table
        self._frames = frames
        self._messages = TableMessages(outbox, table, frames, on_channel_gone)
        self._message = self._messages.message
        self._editor = Editor(outbox, table, frames, self._messages)
        self._reminders = Reminders(outbox, table, frames, self._message)
        self._placement = Placement(table, frames, self._message)

    # Answers

    async def show(self, reply: Reply, move_down: bool = False) -> None:
        """Answer with the table: in the message that was clicked, or else in a new one.

        With `move_down` it is a new one in any case, unless the table has only just moved.
        """
        clicked, interaction, placement = reply.table_message, reply.interaction, self._placement
        if self._table.is_private:
            await self._show_privately(reply)
        elif clicked is None:
            await self._post(reply)
        elif clicked.flags.ephemeral:
            await self._messages.copies.answer(reply, self._frames)
        elif placement.is_going(clicked.id):
            # The click has counted. The message keeps its buttons, for the clicks just behind.
            await self._outbox.failures.attempt(reply.acknowledge, "answering a click")
        elif placement.was_left_behind(clicked.id):
            await self._outbox.failures.attempt(partial(reply.update, view=None), "taking buttons off an old table")
        elif placement.is_worn_out(clicked.id, interaction) or (move_down and placement.may_move_down(interaction)):
            await self._post(reply)
        else:
            await self._answer_in(clicked.id, reply)
        self._answered(reply)

    async def bring(self, reply: Reply, pointer: Callable[[], Payload]) -> None:
        """Answer with a shared table at the bottom of the channel or, if it has only just moved, with the pointer."""
        await self._placement.settled()
        if self._placement.may_move_down(reply.interaction):
            await self._post(reply)
            self._answered(reply)
        else:
            await self.show_beside(reply, pointer())

    async def show_beside(self, reply: Reply, private: Payload, secret: bool = False) -> None:
        """Answer privately while the table is edited, or with a new table if it cannot be.

        Anyone can read the options of a command that was answered in public, so a `secret` one never is.
        """
        if self._placement.needs_new_message(reply.interaction) and not secret:
            await self._post(reply)
        else:
            await self._outbox.failures.attempt(lambda: reply.aside(**private), "answering a command")
            if not secret:
                self._keep_for_reposting(reply)
        self._answered(reply)

    async def follow_hand(self, reply: Reply, hand: Follower) -> None:
        """Answer a move by command with the player's own hand, which then follows the round to its result."""
        if self._table.is_private:
            await self._show_privately(reply)
        elif self._placement.needs_new_message(reply.interaction):
            await self._post(reply)
        else:
            await self._messages.hands.post(reply, hand)
            self._keep_for_reposting(reply)
        self._answered(reply)

    # The table's calls

    def changed(self) -> None:
        self._leave_the_channel_if_private()
        self._reminders.delete_outdated()
        self._editor.table_changed()

    def remind(self, user_ids: list[int]) -> None:
        self._reminders.post(user_ids)

    # Sending

    def _answered(self, reply: Reply) -> None:
        self._table.was_shown_to(reply.interaction.user.id)
        self._leave_the_channel_if_private()
        self._editor.catch_up()

    def _leave_the_channel_if_private(self) -> None:
        if self._table.is_private:
            self._message.move_to(self._table.channel_id, 0, self._frames.farewell())

    def _keep_for_reposting(self, reply: Reply) -> None:
        if self._placement.belongs_in_channel_of(reply.interaction) and reply.interaction.response.is_done():
            self._message.reposter = reply.interaction

    async def _show_privately(self, reply: Reply) -> None:
        clicked = reply.interaction.message
        if clicked and clicked.flags.ephemeral:
            await self._messages.copies.answer(reply, self._frames)
        else:
            await self._messages.copies.post(reply, self._frames)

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
            posted = await send_past_automod(reply.public, self._frames, frame)
            self._messages.adopt(posted, reply.interaction, revision, farewell)

        with self._placement.moving():
            self._editor.note_outcome(await self._messages.send(post, "posting a table", posts=True))
