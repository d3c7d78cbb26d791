"""Joins a table to its messages: it hands the table's views to the screens, and their frames to delivery."""

from typing import Any

import discord
from msgspec.structs import replace

from blackjack.core.server import Server
from blackjack.tables.actions import seats
from blackjack.tables.handle import REMINDER_SECONDS, TableHandle
from blackjack.tables.phases import BETWEEN_ROUNDS, Phase
from blackjack.tables.registry import Tables
from blackjack.tables.view import RoundView, SharedView, TableView
from blackjack.text.words import Words
from blackjack.ui.context import Context
from blackjack.ui.delivery.publisher import Publisher
from blackjack.ui.payload import Payload
from blackjack.ui.screens.buttons import Button, button_controls
from blackjack.ui.screens.style import Look
from blackjack.ui.screens.table import own_hand, table_embed
from blackjack.ui.screens.table_buttons import table_buttons


def table_look(context: Context, server: Server) -> Look:
    """A table's message is drawn with this, and so is whatever is looked for in it. It is no one reader's own."""
    return Look(context.words_for(server), context.emoji.show)


def publisher_of(context: Context, tables: Tables, table: TableHandle, is_resumed: bool = False) -> Publisher:
    """A table gets its publisher when it is first shown, or when it `is_resumed` at a start."""
    if isinstance(table.audience, Publisher):
        return table.audience
    frames = TableFrames(table, context, tables.server, is_resumed)
    publisher = Publisher(
        context.outbox,
        table,
        frames,
        on_channel_gone=lambda: context.outbox.clock.spawn(seats.close_unreachable(tables, table.key)),
    )
    table.watch(publisher)
    return publisher


class FixedControls(discord.ui.View):
    """Some controls as they are now. A frame can wait to be sent, and must not go out with a later frame's buttons."""

    def __init__(self, controls: discord.ui.View) -> None:
        super().__init__(timeout=None)
        self._rows = controls.to_components()
        self.stop()

    def to_components(self) -> list[dict[str, Any]]:
        return self._rows


class OwnHandFrames:
    """Draws one player's seat, from their move to its result."""

    def __init__(self, table: TableHandle, look: Look, user_id: int) -> None:
        self.is_finished = False
        self._table = table
        self._look = look
        self._user_id = user_id
        self._round_number = table.view().round_number
        self._shown: RoundView | None = None

    def next_frame(self) -> Payload | None:
        view = self._table.view(seat_of=self._user_id)
        round_, phase = view.round, view.phase
        if round_ is None or round_.number != self._round_number:
            round_, phase = self._result_in(view), Phase.RESULTS
        self.is_finished = phase is Phase.RESULTS
        if round_ is None or round_ == self._shown:
            return None
        self._shown = round_
        return own_hand(self._look, round_, phase)

    def drop_names(self) -> bool:
        had_names, self._look, self._shown = self._look.with_names, self._look.without_names(), None
        return had_names

    def _result_in(self, view: TableView) -> RoundView | None:
        """The table has moved on, but may still tell how the last round ended."""
        last = view.occupants.last_round if isinstance(view.occupants, SharedView) else None
        if last is None or last.number != self._round_number:
            return None
        return replace(last, seats=tuple(seat for seat in last.seats if seat.user_id == self._user_id))


class TableFrames:
    """Draws one table, and remembers whether its public message would mislead if it were left behind."""

    is_finished = False

    def __init__(self, table: TableHandle, context: Context, server: Server, is_resumed: bool) -> None:
        self._table = table
        self._context = context
        self._server = server
        self._with_names = True
        # Any other table was idle until just now, so its message shows the last results.
        self._would_mislead = is_resumed and self._is_in_play()
        self._controls: dict[tuple[str, ...], tuple[discord.ui.View, list[Any]]] = {}

    def next_frame(self) -> Payload:
        view, look = self._table.view(), self._look
        controls = self._controls_for(look.words, table_buttons(view))
        return {"content": None, "embed": table_embed(view, look), "view": controls}

    def for_public(self) -> Payload:
        self._would_mislead = self._is_in_play()
        return self.next_frame()

    def farewell(self) -> Payload | None:
        if not self._would_mislead:
            return None
        return {"content": self._look.words.say("table.moved"), "embed": None, "view": None}

    def reminder(self, user_ids: list[int]) -> str:
        mentions = [f"<@{user_id}>" for user_id in user_ids]
        return self._look.words.say("table.reminder", mentions=mentions, seconds=REMINDER_SECONDS)

    def drop_names(self) -> bool:
        had_names, self._with_names = self._with_names, False
        return had_names

    @property
    def _look(self) -> Look:
        """It follows the server's settings, which can change while a table is open."""
        look = table_look(self._context, self._server)
        return look if self._with_names else look.without_names()

    def _is_in_play(self) -> bool:
        return self._table.phase not in BETWEEN_ROUNDS or self._table.must_resume

    def _controls_for(self, words: Words, buttons: list[Button]) -> discord.ui.View:
        """A table has few sets of buttons. Each is reused, as building them anew takes a fifth of a round's CPU."""
        layout = tuple([button.word for button in buttons])
        if layout not in self._controls:
            built = button_controls(words, buttons)
            self._controls[layout] = built, built.children
        built, items = self._controls[layout]
        for item, button in zip(items, buttons, strict=True):
            item.custom_id, item.disabled = button.id, not button.enabled
            if button.amount:
                item.label = button.label(words)
        return FixedControls(built)
