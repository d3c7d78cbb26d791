"""Joins a table to its messages: it hands the table's views to the screens, and their frames to delivery."""

from typing import Any

import discord

from blackjack.core.server import Server
from blackjack.tables import actions
from blackjack.tables.handle import TableHandle
from blackjack.tables.phases import BETWEEN_ROUNDS, Phase
from blackjack.tables.registry import Tables
from blackjack.tables.view import SharedView
from blackjack.text.words import words_in
from blackjack.ui.context import Context
from blackjack.ui.delivery.publisher import Publisher
from blackjack.ui.payload import Payload
from blackjack.ui.screens.buttons import Button, button_controls
from blackjack.ui.screens.style import Look
from blackjack.ui.screens.table import table_embed
from blackjack.ui.screens.table_buttons import table_buttons


def table_look(context: Context, server: Server) -> Look:
    """A table's message is drawn with this, and so is whatever is looked for in it. It is no one reader's own."""
    return Look(words_in(), context.emoji.show)


def publisher_of(context: Context, tables: Tables, table: TableHandle) -> Publisher:
    """A table gets its publisher when it is first shown."""
    if isinstance(table.audience, Publisher):
        return table.audience
    frames = TableFrames(table, table_look(context, tables.server))
    publisher = Publisher(
        context.outbox,
        table,
        frames,
        on_channel_gone=lambda: context.outbox.clock.spawn(actions.close_unreachable(tables, table.key)),
    )
    table.watch(publisher)
    return publisher


class TableFrames:
    """Draws one table, and remembers enough of the last drawing to know what a message left behind should keep."""

    def __init__(self, table: TableHandle, look: Look) -> None:
        self._table = table
        self._look = look
        self._would_mislead = self._is_in_play()
        """Whether the public message shows something that will not stay true."""
        self._results: discord.Embed | None = None
        """A shared table's results, until its public message shows something newer."""
        self._controls: dict[tuple[str, ...], tuple[discord.ui.View, list[Any]]] = {}

    def for_copy(self) -> Payload:
        view = self._table.view()
        return {
            "content": None,
            "embed": table_embed(view, self._look),
            "view": self._controls_for(table_buttons(view)),
        }

    def for_public(self) -> Payload:
        self._would_mislead = self._is_in_play()
        if self._table.phase is not Phase.RESULTS:
            self._results = None
        return self.for_copy()

    def farewell(self) -> Payload | None:
        if self._results:
            return {"embed": self._results, "view": None}
        return self.moved() if self._would_mislead else None

    def moved(self) -> Payload:
        return {"content": self._look.words.say("table.moved"), "embed": None, "view": None}

    def reminder(self, user_ids: list[int], deadline: float) -> str:
        mentions = " ".join(f"<@{user_id}>" for user_id in user_ids)
        return self._look.words.say("table.reminder", mentions=mentions, at=deadline)

    def note_change(self) -> None:
        if self._table.phase is Phase.RESULTS and self._table.is_shared:
            view = self._table.view()
            if isinstance(view.occupants, SharedView):
                self._results = table_embed(view, self._look, with_prompts=False)

    def drop_names(self) -> bool:
        had_names = self._look.with_names
        self._look = self._look._replace(with_names=False)
        return had_names

    def _is_in_play(self) -> bool:
        return self._table.phase not in BETWEEN_ROUNDS or self._table.must_resume

    def _controls_for(self, buttons: list[Button]) -> discord.ui.View:
        """A table has few sets of buttons. Each is reused, as building them anew takes a fifth of a round's CPU.

        A frame that is still waiting to be sent may thus go out with newer ids, which does no harm: the frame that
        they belong to follows it.
        """
        words, layout = self._look.words, tuple([button.word for button in buttons])
        if layout not in self._controls:
            built = button_controls(words, buttons)
            self._controls[layout] = built, built.children
        built, items = self._controls[layout]
        for item, button in zip(items, buttons, strict=True):
            item.custom_id, item.disabled = button.id, not button.enabled
            if button.amount:
                item.label = button.label(words)
        return built
