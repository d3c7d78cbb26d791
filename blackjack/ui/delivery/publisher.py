"""Keeps one public message showing a table's newest frame. The table never waits for it.

A click is answered with the frame itself, and timed frames follow through the newest token. A channel edit is
the fallback. Requests are never cancelled, which would jam discord.py's locks: a slow one is left behind, and
the message is repaired once it lands.
"""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import discord

from blackjack.core.clock import Timer
from blackjack.tables.live.table import REMINDER_SECONDS, Phase, Table
from blackjack.tables.registry import Room
from blackjack.tables.stored import TableKind
from blackjack.text.words import say
from blackjack.ui.delivery.copies import PrivateCopies
from blackjack.ui.request import TOKEN_SECONDS, Ask, Edit, Posted, created_at, follow_up
from blackjack.ui.screens.buttons import TableViews
from blackjack.ui.screens.table import table_embed
from blackjack.ui.services import AUTOMOD, REQUEST_ERRORS, Services

REPOST_AFTER_SECONDS = 55 * 60
"""Discord throttles edits to messages more than an hour old."""
_PATIENCE_SECONDS = 3
_MAX_EDITS_IN_FLIGHT = 3
_RETRY_SECONDS = (1, 4, 15)

_MESSAGE_GONE = 10008
_CHANNEL_GONE = (10003, 50083, 160005)
_TOKEN_DEAD = (10015, 10062, 50027)
_OLD_MESSAGE = 30046


class Publisher:
    def __init__(self, services: Services, room: Room, table: Table) -> None:
        self._services = services
        self._clock = services.clock
        self._room = room
        self._table = table
        self._views = TableViews()
        self._copies = PrivateCopies(services, table)
        self._shown: int | None = None
        """The revision that the message is known to show."""
        self._shows_play = _in_play(table)
        self._results: discord.Embed | None = None
        """What a shared table's message keeps when the table moves on."""
        self._edit: Edit | None = None
        self._token: discord.Interaction | None = None
        self._token_until = 0.0
        self._asker: discord.Interaction | None = None
        """A command that was answered privately, and can post the table again if it has been deleted."""
        self._in_flight: dict[int, float] = {}
        self._edits_in_flight: list[Edit] = []
        self._sent = self._posting = self._failures = 0
        self._in_doubt = self._wants_repost = self._has_slot = False
        self._names = self._channel_edits = True
        self._timer: Timer | None = None
        self._waiting_for_slot = False

    @classmethod
    def of(cls, services: Services, room: Room, table: Table) -> "Publisher":
        if not isinstance(table.audience, cls):
            table.audience = cls(services, room, table)
        return table.audience

    # Answers

    async def show(self, ask: Ask, fresh: bool = False) -> None:
        """Answer with the table: in the message that was clicked, or else in a new one."""
        table, clicked = self._table, ask.table_message
        if clicked is not None and clicked.flags.ephemeral:
            await self._update_copy(ask)
        elif clicked is None or fresh or self._wants_repost or _is_old(clicked.id, ask.arrived_at):
            await self._post(ask)
        elif table.kind is not TableKind.SOLO and clicked.id < table.message_id + bool(self._posting):
            await self._request(lambda: ask.update(view=None), "taking buttons off an old table")
        else:
            self._move_to(ask.caller.channel_id, clicked.id, self._farewell())
            frame = self._frame()
            if await self._send(lambda: ask.update(**frame), "answering a click"):
                edit = ask.interaction.edit_original_response
                if clicked.id == table.message_id:
                    self._use_token(ask.interaction, edit)
                elif table.message_id:
                    # The table moved on meanwhile, and this answer may have put the old buttons back.
                    await self._request(lambda: edit(view=None), "taking buttons off an old table")
        table.was_shown_to(ask.user_id)
        self._pump()

    async def show_beside(self, ask: Ask, secret: bool = False, **private: Any) -> None:
        """Answer a command privately while the table is edited, or with a new table if it cannot be.

        Anyone can read the options of a command that was answered in public, so a `secret` one never is.
        """
        table = self._table
        may_move = table.kind is TableKind.SOLO or ask.caller.channel_id == table.channel_id
        editable = table.message_id and self._live_edit() and not _is_old(table.message_id, ask.arrived_at)
        if may_move and not editable and not secret:
            await self.show(ask, fresh=True)
            return
        await self._request(lambda: ask.private(**private), "answering a command")
        table.was_shown_to(ask.user_id)
        if may_move and ask.interaction.response.is_done():
            self._asker = ask.interaction
        self._pump()

    # The table's calls

    def changed(self) -> None:
        table = self._table
        self._failures = 0
        if table.kind is TableKind.SHARED and table.phase is Phase.RESULTS:
            self._results = table_embed(table, self._services.faces, self._names, prompts=False)
        if table.lock.locked():
            # Whoever made this change may be about to answer with it, which saves an edit.
            self._clock.soon(self._pump)
        else:
            self._pump()

    def remind(self, user_ids: list[int], deadline: float) -> None:
        if self._live_edit() and self._token:
            self._clock.spawn(self._remind(self._token, user_ids, deadline))

    # Frames

    def _draw(self) -> dict[str, Any]:
        embed = table_embed(self._table, self._services.faces, self._names)
        return {"content": None, "embed": embed, "view": self._views.of(self._table)}

    def _frame(self) -> dict[str, Any]:
        """Draw the table for its public message."""
        self._shows_play = _in_play(self._table)
        if self._table.phase is not Phase.RESULTS:
            self._results = None
        return self._draw()

    def _farewell(self) -> dict[str, Any] | None:
        """What the current message should become if the table leaves it now."""
        if self._results:
            return {"embed": self._results, "view": None}
        return _moved() if self._shows_play else None

    async def _update_copy(self, ask: Ask) -> None:
        revision, frame = self._table.revision, self._draw()
        self._copies.forget(ask.user_id)
        if await self._request(lambda: ask.update(**frame), "answering a click") is None:
            self._copies.keep(ask.user_id, ask.interaction.edit_original_response, revision)

    async def _post(self, ask: Ask) -> None:
        revision, farewell, frame = self._table.revision, self._farewell(), self._frame()
        self._posting += 1

        async def post() -> None:
            try:
                posted = await ask.public(**frame)
            except discord.HTTPException as error:
                if error.code != AUTOMOD:
                    raise
                self._names = False
                posted = await ask.public(**self._frame())
            self._adopt(posted, ask.interaction, revision, farewell)

        try:
            await self._send(post, "posting a table", on_table=False)
        finally:
            self._posting -= 1

    def _adopt(
        self, posted: Posted, interaction: discord.Interaction, revision: int, farewell: dict[str, Any] | None
    ) -> None:
        """Move the table to a new message, if everyone can see it and no newer one came first."""
        if posted.private:
            self._in_doubt = True
            self._copies.keep(interaction.user.id, posted.edit, revision)
        elif posted.message_id < self._table.message_id:
            self._in_doubt = True
            self._clock.spawn(self._request(lambda: posted.edit(**_moved()), "retiring a table"))
        else:
            self._move_to(interaction.channel_id or 0, posted.message_id, farewell)
            self._use_token(interaction, posted.edit)

    def _move_to(self, channel_id: int, message_id: int, farewell: dict[str, Any] | None) -> None:
        table = self._table
        if message_id == table.message_id:
            return
        if farewell and table.message_id and (edit := self._live_edit() or self._channel_edit()):
            retire = partial(self._request, lambda: edit(**farewell), "retiring a table")
            if self._live_edit():
                self._clock.spawn(retire())
            else:
                self._services.paced(lambda: self._clock.spawn(retire()))
        self._edit = self._token = None
        self._wants_repost = False
        self._room.moved(table, channel_id, message_id)

    def _use_token(self, interaction: discord.Interaction, edit: Edit) -> None:
        self._token, self._edit, self._token_until = interaction, edit, self._clock.monotonic() + TOKEN_SECONDS
        self._asker = None
        # Rights that were lost may be back, and each new token is worth one more try.
        self._channel_edits = True

    def _live_edit(self) -> Edit | None:
        return self._edit if self._clock.monotonic() < self._token_until else None

    def _channel_edit(self) -> Edit | None:
        permissions = self._token.app_permissions if self._token else None
        # Without Embed Links, Discord may accept the edit and drop the embed.
        if not self._channel_edits or (permissions and not (permissions.embed_links or permissions.administrator)):
            return None
        channel = self._services.client.get_partial_messageable(self._table.channel_id)
        return channel.get_partial_message(self._table.message_id).edit

    def _pump(self) -> None:
        """Start the edit that is due, unless a request in flight may make it needless."""
        table = self._table
        self._copies.follow(self._draw)
        if self._shown == table.revision and not self._in_doubt:
            if not self._in_flight:
                self._asker = None
            return
        if self._clock.stopped or table.audience is not self or len(self._edits_in_flight) >= _MAX_EDITS_IN_FLIGHT:
            return
        wait = max(self._in_flight.values(), default=0) + _PATIENCE_SECONDS - self._clock.monotonic()
        if self._in_flight and wait > 0:
            self._pump_in(wait)
        elif self._timer and self._failures:
            return
        elif not table.message_id:
            if asker := self._asker:
                self._asker = None
                self._start(lambda **frame: self._repost(asker, frame), by_token=True)
        elif (edit := self._live_edit()) and edit not in self._edits_in_flight:
            self._start(edit, by_token=True)
        elif (edit := self._channel_edit()) and self._take_slot():
            self._start(edit, by_token=False)

    def _pump_in(self, seconds: float) -> None:
        def pump() -> None:
            self._timer = None
            self._pump()

        self._timer = self._timer or self._clock.later(seconds, pump)

    def _take_slot(self) -> bool:
        def slot_came() -> None:
            self._waiting_for_slot, self._has_slot = False, True
            self._pump()
            self._has_slot = False

        if not self._has_slot and not self._waiting_for_slot:
            self._waiting_for_slot = True
            self._services.paced(slot_came)
        return self._has_slot

    def _start(self, edit: Edit, by_token: bool) -> None:
        frame = self._frame()
        self._edits_in_flight.append(edit)
        sending = self._send(lambda: edit(**frame), "editing a table", edit if by_token else None, not by_token)

        async def run() -> None:
            try:
                await sending
            finally:
                self._edits_in_flight.remove(edit)
            self._pump()

        self._clock.spawn(run())

    async def _repost(self, asker: discord.Interaction, frame: dict[str, Any]) -> None:
        revision = self._table.revision
        self._adopt(await follow_up(asker, embed=frame["embed"], view=frame["view"]), asker, revision, None)

    async def _remind(self, token: discord.Interaction, user_ids: list[int], deadline: float) -> None:
        async def remind() -> None:
            text = say("table.reminder", mentions=" ".join(f"<@{user_id}>" for user_id in user_ids), at=deadline)
            pings = discord.AllowedMentions(users=[discord.Object(user_id) for user_id in user_ids])
            sent = await token.followup.send(text, allowed_mentions=pings, wait=True)
            self._clock.later(
                REMINDER_SECONDS, lambda: self._clock.spawn(self._request(sent.delete, "deleting a reminder"))
            )

        error = await self._request(remind, "reminding players")
        if isinstance(error, discord.HTTPException) and error.status in (401, 403, 404) and token is self._token:
            self._edit = None

    # Requests

    async def _request(self, make: Callable[[], Awaitable[object]], doing: str) -> Exception | None:
        try:
            await make()
        except REQUEST_ERRORS as error:
            self._services.note_failure(doing, error)
            return error
        return None

    def _send(
        self,
        make: Callable[[], Awaitable[object]],
        doing: str,
        token_edit: Edit | None = None,
        by_channel: bool = False,
        on_table: bool = True,
    ) -> Awaitable[bool]:
        """Note at once that the current revision is on its way. The result says whether it arrived."""
        revision, message_id = self._table.revision, self._table.message_id
        ticket = self._sent = self._sent + 1
        if not self._in_flight or token_edit or by_channel:
            self._in_doubt = False
        self._in_flight[ticket] = self._clock.monotonic()

        async def send() -> bool:
            try:
                error = await self._request(make, doing)
            finally:
                del self._in_flight[ticket]
            if ticket != self._sent:
                # Discord may have applied this after the newer one.
                self._in_doubt = True
            elif error is None or _can_never_succeed(error):
                self._shown = revision
            else:
                self._shown = None
            if error:
                self._react(error, token_edit, by_channel, on_table and message_id == self._table.message_id)
            return error is None

        return send()

    def _react(self, error: Exception, token_edit: Edit | None, by_channel: bool, on_table: bool) -> None:
        table = self._table
        status, code = (error.status, error.code) if isinstance(error, discord.HTTPException) else (0, 0)
        if code == AUTOMOD and self._names:
            self._names, self._shown = False, None
        elif code == _MESSAGE_GONE and on_table:
            table.message_id, self._edit = 0, None
        elif code in _CHANNEL_GONE and on_table:
            table.message_id, self._edit, self._asker = 0, None, None
            self._clock.spawn(self._room.close_table(table))
        elif code == _OLD_MESSAGE:
            self._wants_repost, self._channel_edits, self._edit = True, False, None
        elif status in (401, 403, 404) or code in _TOKEN_DEAD:
            self._channel_edits = self._channel_edits and not by_channel
            self._edit = None if token_edit == self._edit else self._edit
        elif self._failures < len(_RETRY_SECONDS):
            self._pump_in(_RETRY_SECONDS[self._failures])
            self._failures += 1
        else:
            self._shown, self._in_doubt = table.revision, False


def _in_play(table: Table) -> bool:
    """Whether its frame would mislead if left behind. A finished solo round or a closed table would not."""
    return not table.between_rounds or (table.state.open and table.kind is not TableKind.SOLO)


def _moved() -> dict[str, Any]:
    return {"content": say("table.moved"), "embed": None, "view": None}


def _is_old(message_id: int, now: float) -> bool:
    return now - created_at(message_id) > REPOST_AFTER_SECONDS


def _can_never_succeed(error: Exception) -> bool:
    """Discord refused the frame itself, so sending it again is no use."""
    return isinstance(error, discord.HTTPException) and error.code in (50035, AUTOMOD)
