"""Keeps a table's private messages showing its newest frame.

Discord makes some answers private whatever the bot asks, such as those to a member who may not send messages in
the channel. Nobody else can see such a message, and only its token can edit it. So a table never moves there: the
message is a copy, which follows the table until its token ends, and again from its next click.
"""

from dataclasses import dataclass
from functools import partial

from blackjack.engine.rules import MAX_SEATS
from blackjack.tables.handle import TableHandle
from blackjack.ui.delivery.frames import Frames
from blackjack.ui.delivery.outbox import Outbox
from blackjack.ui.delivery.reply import TOKEN_SECONDS, Edit, Reply

_MAX_COPIES = 2 * MAX_SEATS


@dataclass
class _Copy:
    edit: Edit
    token_until: float
    shown: int | None
    """The revision that the message is known to show."""


class PrivateCopies:
    """At most one for each user, with at most one edit of it in flight."""

    def __init__(self, outbox: Outbox, table: TableHandle, frames: Frames) -> None:
        self._outbox = outbox
        self._table = table
        self._frames = frames
        self._copies: dict[int, _Copy] = {}
        self._editing: set[int] = set()

    async def answer(self, reply: Reply) -> None:
        """Answer a click on a copy with the newest frame, and follow the table from that click's token on."""
        user_id, revision = reply.interaction.user.id, self._table.revision
        self._forget(user_id)
        error = await self._outbox.failures.attempt(
            partial(reply.update, **self._frames.for_copy()), "answering a click"
        )
        if error is None:
            self.keep(user_id, reply.interaction.edit_original_response, revision)

    def keep(self, user_id: int, edit: Edit, shown: int) -> None:
        self._forget(user_id)
        self._copies[user_id] = _Copy(edit, self._outbox.clock.monotonic() + TOKEN_SECONDS, shown)
        if len(self._copies) > _MAX_COPIES:
            self._forget(next(iter(self._copies)))

    def _forget(self, user_id: int) -> None:
        self._copies.pop(user_id, None)

    def catch_up(self) -> None:
        """Start an edit of each copy that is behind."""
        for user_id, copy in self._copies.items():
            if copy.shown != self._table.revision and user_id not in self._editing:
                self._editing.add(user_id)
                self._outbox.clock.spawn(self._update(user_id, copy))

    async def _update(self, user_id: int, copy: _Copy) -> None:
        try:
            worked = await self._edit(copy)
        finally:
            self._editing.remove(user_id)
        newest = self._copies.get(user_id)
        if newest is copy and not worked:
            self._forget(user_id)
        elif newest and newest is not copy:
            # Discord may have applied this edit after the answer to a later click.
            newest.shown = None
        self.catch_up()

    async def _edit(self, copy: _Copy) -> bool:
        if self._outbox.clock.monotonic() >= copy.token_until:
            return False
        copy.shown = self._table.revision
        edit = partial(copy.edit, **self._frames.for_copy())
        return await self._outbox.failures.attempt(edit, "editing a private table") is None
