"""Keeps private messages up with a table: a private solo table, or the answer to a move by command.

Discord also makes some answers private whatever the bot asks, such as those to a member who may not send messages
in the channel. Only its token can edit such a message. So a table never moves there: the message is a copy, which
follows the table until its token ends, and again from its next click.
"""

from dataclasses import dataclass
from functools import partial

from blackjack.engine.rules import MAX_SEATS
from blackjack.tables.handle import TableHandle
from blackjack.ui.delivery.frames import Follower, Frames
from blackjack.ui.delivery.outbox import Outbox
from blackjack.ui.delivery.reply import TOKEN_SECONDS, Posted, Reply
from blackjack.ui.payload import Payload

_MAX_COPIES = 2 * MAX_SEATS


@dataclass
class _Copy:
    message: Posted
    follower: Follower
    token_until: float
    shown: int | None
    """The revision that the message is known to show."""


class PrivateCopies:
    """At most one for each user, with at most one edit of it in flight."""

    def __init__(self, outbox: Outbox, table: TableHandle) -> None:
        self._outbox = outbox
        self._table = table
        self._copies: dict[int, _Copy] = {}
        self._editing: set[int] = set()

    async def answer(self, reply: Reply, frames: Frames) -> None:
        """Answer a click on a private message with the table, which it follows from that click's token on."""
        user_id, revision = reply.interaction.user.id, self._table.revision
        self._forget(user_id)
        error = await self._outbox.failures.attempt(partial(reply.update, **frames.next_frame()), "answering a click")
        if error is None:
            self.keep(user_id, Posted.original(reply.interaction), frames, revision)

    async def post(self, reply: Reply, follower: Follower) -> None:
        """Answer with a new private message, which takes the place of the user's last one."""
        user_id, revision = reply.interaction.user.id, self._table.revision
        frame, earlier = follower.next_frame(), self._copies.pop(user_id, None)
        assert frame

        async def post() -> None:
            self.keep(user_id, await reply.private(**frame), follower, revision)
            if earlier and self._has_token(earlier):
                self._outbox.attempt_in_background(earlier.message.delete, "deleting a private table")

        await self._outbox.failures.attempt(post, "answering a command")

    def keep(self, user_id: int, message: Posted, follower: Follower, shown: int) -> None:
        self._forget(user_id)
        self._copies[user_id] = _Copy(message, follower, self._outbox.clock.monotonic() + TOKEN_SECONDS, shown)
        if len(self._copies) > _MAX_COPIES:
            self._forget(next(iter(self._copies)))

    def catch_up(self) -> None:
        """Start an edit of each copy that is behind."""
        for user_id, copy in list(self._copies.items()):
            if user_id in self._editing or copy.shown == self._table.revision:
                continue
            if copy.follower.is_finished or not self._has_token(copy):
                self._forget(user_id)
                continue
            copy.shown = self._table.revision
            if frame := copy.follower.next_frame():
                self._editing.add(user_id)
                self._outbox.clock.spawn(self._edit(user_id, copy, frame))

    def _forget(self, user_id: int) -> None:
        self._copies.pop(user_id, None)

    def _has_token(self, copy: _Copy) -> bool:
        return self._outbox.clock.monotonic() < copy.token_until

    async def _edit(self, user_id: int, copy: _Copy, frame: Payload) -> None:
        try:
            error = await self._outbox.failures.attempt(partial(copy.message.edit, **frame), "editing a private table")
        finally:
            self._editing.remove(user_id)
        newest = self._copies.get(user_id)
        if newest is copy and error:
            self._forget(user_id)
        elif newest and newest is not copy:
            # Discord may have applied this edit after the answer to a later click.
            newest.shown = None
        self.catch_up()
