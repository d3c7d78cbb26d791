"""Buttons. An id is a handler's name and its arguments, joined by colons, so nothing is kept to answer a click."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle

from blackjack.text.words import Words
from blackjack.ui.payload import Payload


class Button(NamedTuple):
    """One button, before it is put into a language."""

    word: str
    """Its label is `button.<word>` in the catalogue."""
    id: str
    style: ButtonStyle = ButtonStyle.secondary
    enabled: bool = True
    row: int = 0
    amount: int = 0
    """For a label that names one."""

    def label(self, words: Words) -> str:
        return words.say(f"button.{self.word}", amount=self.amount)


def controls(items: Iterable[discord.ui.Item[Any]]) -> discord.ui.View:
    """What discord.py calls a view: the buttons and pickers under a message."""
    view = discord.ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    # discord.py keeps every view that is sent while still running.
    view.stop()
    return view


def button_controls(words: Words, buttons: Iterable[Button]) -> discord.ui.View:
    return controls(
        discord.ui.Button(label=b.label(words), custom_id=b.id, style=b.style, disabled=not b.enabled, row=b.row)
        for b in buttons
    )


def page_buttons(id_prefix: str, page: int, has_more: bool, is_empty: bool, row: int = 0) -> list[Button]:
    """From past the end, the way back is to the start."""
    if page == 1 and not has_more:
        return []
    before = min(page - 1, 1) if is_empty else page - 1
    return [
        Button("previous", f"{id_prefix}:{before}", enabled=page > 1, row=row),
        Button("next", f"{id_prefix}:{page + 1}", enabled=has_more, row=row),
    ]


def confirmation(words: Words, preview: str, token: str) -> Payload:
    buttons = [Button("confirm", f"confirm:{token}", ButtonStyle.danger), Button("cancel", f"cancel:{token}")]
    return {"content": preview, "view": button_controls(words, buttons)}
