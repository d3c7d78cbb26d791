"""Sends the frames that no click asked for, such as the dealer's draws: by the newest token, or else by the channel."""

from functools import partial
from typing import Any

import discord

from blackjack.core.clock import Timer
from blackjack.tables.handle import TableHandle
from blackjack.ui.delivery.failures import RETRY_SECONDS
from blackjack.ui.delivery.frames import Frames
from blackjack.ui.delivery.outbox import Outbox
from blackjack.ui.delivery.reply import Edit, follow_up
from blackjack.ui.delivery.table_messages import EditPath, Sent, TableMessages

_PATIENCE_SECONDS = 3
"""How long a request under way is waited for, before a newer frame is sent past it."""
_MAX_EDITS_IN_FLIGHT = 3


class Editor:
    """Brings one table's messages up to its newest revision. A frame that is overtaken is never sent."""

    def __init__(self, outbox: Outbox, table: TableHandle, frames: Frames, messages: TableMessages) -> None:
        self._outbox = outbox
        self._clock = outbox.clock
        self._table = table
        self._frames = frames
        self._messages = messages
        self._edits_in_flight: list[Edit] = []
        self._retries = 0
        self._timer: Timer | None = None
        self._awaits_turn = False

    def table_changed(self) -> None:
        self._retries = 0
        if self._table.is_changing:
            # Whoever made this change may be about to answer with it, which saves an edit.
            self._clock.soon(self.catch_up)
        else:
            self.catch_up()

    def catch_up(self, has_turn: bool = False) -> None:
        """Start the edit that is due. `has_turn` says that the bot's own token may be used at this moment."""
        message = self._messages.message
        self._messages.copies.catch_up()
        self._messages.hands.catch_up()
        in_flight = self._messages.in_flight
        if in_flight.shows(self._table.revision):
            if in_flight.newest_sent_at is None:
                message.reposter = None
            return
        if self._table.is_private or not self._may_edit_now():
            return
        if not self._table.message_id:
            if reposter := message.reposter:
                message.reposter = None
                self._start(EditPath(partial(self._repost, reposter), by_token=True))
        elif (edit := message.by_token()) and edit not in self._edits_in_flight:
            self._start(EditPath(edit, by_token=True))
        elif edit := message.by_channel():
            if has_turn:
                self._start(EditPath(edit, by_token=False))
            elif not self._awaits_turn:
                self._awaits_turn = True
                self._outbox.pacer.in_turn(self._turn_came)

    def note_outcome(self, sent: Sent) -> None:
        if sent is not Sent.WORTH_RETRYING:
            return
        if self._retries < len(RETRY_SECONDS):
            self._catch_up_in(RETRY_SECONDS[self._retries])
            self._retries += 1
        else:
            self._messages.in_flight.give_up(self._table.revision)

    def _may_edit_now(self) -> bool:
        """A request under way may make the edit needless, so that is given time first. This sets the timer for it."""
        sent_at = self._messages.in_flight.newest_sent_at
        is_out_of_memory = self._table.audience is None
        if self._clock.stopped or is_out_of_memory or len(self._edits_in_flight) >= _MAX_EDITS_IN_FLIGHT:
            return False
        if sent_at is not None and (patience := sent_at + _PATIENCE_SECONDS - self._clock.monotonic()) > 0:
            self._catch_up_in(patience)
            return False
        return not (self._timer and self._retries)

    def _catch_up_in(self, seconds: float) -> None:
        def time_came() -> None:
            self._timer = None
            self.catch_up()

        self._timer = self._timer or self._clock.later(seconds, time_came)

    def _turn_came(self) -> None:
        self._awaits_turn = False
        self.catch_up(has_turn=True)

    def _start(self, path: EditPath) -> None:
        self._edits_in_flight.append(path.edit)
        sending = self._messages.send(partial(path.edit, **self._frames.for_public()), "editing a table", path)

        async def finish() -> None:
            try:
                self.note_outcome(await sending)
            finally:
                self._edits_in_flight.remove(path.edit)
            self.catch_up()

        self._clock.spawn(finish())

    async def _repost(self, reposter: discord.Interaction, **frame: Any) -> None:
        revision = self._table.revision
        # An edit clears a part of a message with None, which a new message does not take.
        posted = await follow_up(reposter, **{part: value for part, value in frame.items() if value is not None})
        self._messages.adopt(posted, reposter, revision, farewell=None)
