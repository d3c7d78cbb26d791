"""Keeps private messages up with a table: a private solo table, or the answer to a move by command.

Discord also makes some answers private whatever the bot asks, such as those to a member who may not send messages
in the channel. Only its token can edit such a message. So a table never moves there: the message is a copy, which
follows the table until its token ends, and again from its next click.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from blackjack.engine.rules import MAX_SEATS
from blackjack.tables.handle import TableHandle
from blackjack.ui.delivery.failures import RETRY_SECONDS, is_passing
from blackjack.ui.delivery.frames import Follower, send_past_automod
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
    is_busy: bool = False
    """An edit of it is in flight, or waits to be tried again."""
    unsent: Payload | None = None
    """The frame of an edit that failed."""
    retries: int = 0


class PrivateCopies:
    """At most one for each user, with at most one edit in flight by each token."""

    def __init__(self, outbox: Outbox, table: TableHandle) -> None:
        self._outbox = outbox
        self._table = table
        self._copies: dict[int, _Copy] = {}

    async def answer(self, reply: Reply, follower: Follower) -> None:
        """Answer a click on a private message with the table, which it follows from that click's token on."""
        user_id, revision = reply.interaction.user.id, self._table.revision

        async def answer() -> None:
            await send_past_automod(reply.update, follower, _first_frame(follower))
            self.keep(user_id, Posted.original(reply.interaction), follower, revision)

        await self._take_over(user_id, self._copies.pop(user_id, None), answer, "answering a click")

    async def post(self, reply: Reply, follower: Follower) -> None:
        """Answer with a new private message, which takes the place of the user's last one."""
        user_id, revision = reply.interaction.user.id, self._table.revision
        earlier = self._copies.pop(user_id, None)

        async def post() -> None:
            posted = await send_past_automod(reply.private, follower, _first_frame(follower))
            self._delete(earlier)
            # Another command of theirs may have been answered meanwhile.
            self.delete(user_id)
            self.keep(user_id, posted, follower, revision)

        await self._take_over(user_id, earlier, post, "answering a command")

    def keep(self, user_id: int, message: Posted, follower: Follower, shown: int) -> None:
        self._forget(user_id)
        self._copies[user_id] = _Copy(message, follower, self._outbox.clock.monotonic() + TOKEN_SECONDS, shown)
        if len(self._copies) > _MAX_COPIES:
            self._forget(next(iter(self._copies)))

    def delete(self, user_id: int) -> None:
        self._delete(self._copies.pop(user_id, None))

    def catch_up(self) -> None:
        """Start an edit of each copy that is behind."""
        for user_id, copy in list(self._copies.items()):
            if copy.is_busy or copy.shown == self._table.revision:
                continue
            if (copy.follower.is_finished and not copy.unsent) or not self._has_token(copy):
                self._forget(user_id)
                continue
            copy.shown = self._table.revision
            if frame := copy.follower.next_frame() or copy.unsent:
                copy.is_busy, copy.unsent = True, None
                self._outbox.clock.spawn(self._edit(user_id, copy, frame))

    async def _take_over(
        self, user_id: int, earlier: _Copy | None, answer: Callable[[], Awaitable[None]], doing: str
    ) -> None:
        """If the answer fails, the earlier copy carries on."""
        if await self._outbox.failures.attempt(answer, doing) and earlier:
            self._copies.setdefault(user_id, earlier)

    def _forget(self, user_id: int) -> None:
        self._copies.pop(user_id, None)

    def _delete(self, copy: _Copy | None) -> None:
        if copy and self._has_token(copy):
            self._outbox.attempt_in_background(copy.message.delete, "deleting a private table")

    def _has_token(self, copy: _Copy) -> bool:
        return self._outbox.clock.monotonic() < copy.token_until

    async def _edit(self, user_id: int, copy: _Copy, frame: Payload) -> None:
        edit = partial(send_past_automod, copy.message.edit, copy.follower, frame)
        error = await self._outbox.failures.attempt(edit, "editing a private table")
        if (newest := self._copies.get(user_id)) and newest is not copy:
            # Discord may have applied this edit after the answer to a later click.
            newest.shown = None
        if error is None:
            copy.retries = 0
        elif is_passing(error) and copy.retries < len(RETRY_SECONDS):
            self._outbox.clock.later(RETRY_SECONDS[copy.retries], partial(self._release, copy))
            copy.shown, copy.unsent, copy.retries = None, frame, copy.retries + 1
            self.catch_up()
            return
        else:
            copy.token_until = 0
        self._release(copy)

    def _release(self, copy: _Copy) -> None:
        copy.is_busy = False
        self.catch_up()


def _first_frame(follower: Follower) -> Payload:
    frame = follower.next_frame()
    assert frame
    return frame
