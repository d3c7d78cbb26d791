"""Keeps one public message showing a table's newest frame. The table never waits for it.

A click is answered with the frame itself, here. Later frames follow through `editor.py`.
"""

from collections.abc import Callable
from functools import partial

import discord

from blackjack.tables.handle import REMINDER_SECONDS, TableHandle
from blackjack.ui.delivery.editor import Editor
from blackjack.ui.delivery.failures import AUTOMOD, is_denial
from blackjack.ui.delivery.frames import Frames
from blackjack.ui.delivery.outbox import Outbox
from blackjack.ui.delivery.public_message import is_old
from blackjack.ui.delivery.reply import Reply
from blackjack.ui.delivery.table_messages import Sent, TableMessages
from blackjack.ui.payload import Payload


class Publisher:
    """The audience of one table. It answers interactions with the table, and posts its reminders."""

    def __init__(self, outbox: Outbox, table: TableHandle, frames: Frames, on_channel_gone: Callable[[], None]) -> None:
        self._outbox = outbox
        self._table = table
        self._frames = frames
        self._messages = TableMessages(outbox, table, frames, on_channel_gone)
        self._editor = Editor(outbox, table, frames, self._messages)
        self._posts_under_way = 0

    # Answers

    async def show(self, reply: Reply, fresh: bool = False) -> None:
        """Answer with the table: in the message that was clicked, or else, as with `fresh`, in a new one."""
        clicked = reply.table_message
        if clicked is not None and clicked.flags.ephemeral:
            await self._messages.copies.answer(reply)
        elif clicked is None or fresh or self._messages.message.is_too_old or is_old(clicked.id, reply.interaction):
            await self._post(reply)
        elif self._table.is_shared and self._was_left_behind(clicked.id):
            await self._outbox.failures.attempt(lambda: reply.update(view=None), "taking buttons off an old table")
        else:
            await self._answer_in(clicked.id, reply)
        self._table.was_shown_to(reply.interaction.user.id)
        self._editor.catch_up()

    async def show_beside(self, reply: Reply, private: Payload, secret: bool = False) -> None:
        """Answer a command privately while the table is edited, or with a new table if it cannot be.

        Anyone can read the options of a command that was answered in public, so a `secret` one never is.
        """
        table, message, interaction = self._table, self._messages.message, reply.interaction
        may_move_here = not table.is_shared or interaction.channel_id == table.channel_id
        is_editable = table.message_id and message.by_token() and not is_old(table.message_id, interaction)
        if may_move_here and not is_editable and not secret:
            await self.show(reply, fresh=True)
            return
        await self._outbox.failures.attempt(lambda: reply.private(**private), "answering a command")
        table.was_shown_to(interaction.user.id)
        if may_move_here and interaction.response.is_done():
            message.reposter = interaction
        self._editor.catch_up()

    # The table's calls

    def changed(self) -> None:
        self._frames.note_change()
        self._editor.table_changed()

    def remind(self, user_ids: list[int], deadline: float) -> None:
        message = self._messages.message
        if message.interaction and message.by_token():
            self._outbox.clock.spawn(self._remind(message.interaction, user_ids, deadline))

    def _was_left_behind(self, message_id: int) -> bool:
        current_id = self._table.message_id
        return message_id < current_id or (message_id == current_id and self._posts_under_way > 0)

    async def _answer_in(self, message_id: int, reply: Reply) -> None:
        message, interaction = self._messages.message, reply.interaction
        message.move_to(interaction.channel_id or 0, message_id, self._frames.farewell())
        sent = await self._messages.send(partial(reply.update, **self._frames.for_public()), "answering a click")
        self._editor.note_outcome(sent)
        if sent is not Sent.ARRIVED:
            return
        edit = interaction.edit_original_response
        if message_id == self._table.message_id:
            message.use_token(interaction, edit)
        elif self._table.message_id:
            # The table moved on meanwhile, and this answer may have put the old buttons back.
            await self._outbox.failures.attempt(lambda: edit(view=None), "taking buttons off an old table")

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

        self._posts_under_way += 1
        try:
            self._editor.note_outcome(await self._messages.send(post, "posting a table", posts=True))
        finally:
            self._posts_under_way -= 1

    async def _remind(self, token: discord.Interaction, user_ids: list[int], deadline: float) -> None:
        async def remind() -> None:
            pings = discord.AllowedMentions(users=[discord.Object(user_id) for user_id in user_ids])
            sent = await token.followup.send(
                self._frames.reminder(user_ids, deadline), allowed_mentions=pings, wait=True
            )
            delete = partial(self._outbox.attempt_in_background, sent.delete, "deleting a reminder")
            self._outbox.clock.later(REMINDER_SECONDS, delete)

        error = await self._outbox.failures.attempt(remind, "reminding players")
        if is_denial(error) and token is self._messages.message.interaction:
            self._messages.message.token_failed()
