"""What all screens have in common: colours, rows, and fitting Discord's limits."""

import io
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import discord

from blackjack.engine.cards import Card
from blackjack.text.names import literal
from blackjack.text.words import Words
from blackjack.ui.screens.cards import as_text

GREEN, GOLD, RED, GREY = 0x1F7A4D, 0xE8B931, 0xC0392B, 0x8A8F98
_MAX_DESCRIPTION = 4096
"""In UTF-16 code units, of which a character takes at most two."""

ShowCards = Callable[[Iterable[Card]], str]


class Look(NamedTuple):
    """How one message shows words, cards and names."""

    words: Words
    show_cards: ShowCards
    with_names: bool = True
    """Without them, it has none of its users' text."""

    def without_names(self) -> "Look":
        return Look(self.words.without_users_text(), self.show_cards, with_names=False)


def row(*cells: str) -> str:
    return " · ".join(cells)


def bold(text: str) -> str:
    return f"**{text}**"


def subtext(text: str) -> str:
    return f"-# {text}"


def name_or_mention(user_id: int, name: str) -> str:
    return literal(name) if name else f"<@{user_id}>"


def embed_of(title: str, lines: Iterable[str], colour: int = GREEN) -> discord.Embed:
    return discord.Embed(title=title, description="\n".join(lines), colour=colour)


def attachment(name: str, data: bytes, description: str | None = None) -> discord.File:
    return discord.File(io.BytesIO(data), name, description=description)


def fit(describe: Callable[[Look], list[str]], look: Look) -> str:
    """An embed's description. It gives up the emoji, and then the names, as far as it takes to fit."""
    for plainer in _ever_plainer(look):
        text = "\n".join(describe(plainer))
        if 2 * len(text) <= _MAX_DESCRIPTION or len(text.encode("utf-16-le")) <= 2 * _MAX_DESCRIPTION:
            return text
    return text[: _MAX_DESCRIPTION // 2]


def _ever_plainer(look: Look) -> Iterator[Look]:
    yield look
    yield look._replace(show_cards=as_text)
    yield look._replace(show_cards=as_text).without_names()
