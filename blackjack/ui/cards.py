"""Cards as application emoji, or as text until those exist."""

from collections.abc import Iterable

import discord

from blackjack.engine.cards import NAMES, Card
from blackjack.worker import jobs
from blackjack.worker.pool import Worker

BACK = len(NAMES)
"""A face-down card."""

_EMOJI_NAMES = (*NAMES, "back")
_SYMBOLS = str.maketrans({"T": "10", "S": "♠", "H": "♥", "D": "♦", "C": "♣"})
_NOT_AS_EMOJI = "\ufe0e"
_TEXT = (*(name.translate(_SYMBOLS) + _NOT_AS_EMOJI for name in NAMES), "??")


def as_text(cards: Iterable[Card]) -> str:
    """Marked as text and in a code span, since the black suits' emoji vanish on a dark theme."""
    return f"`{' '.join([_TEXT[card] for card in cards])}`"


class CardFaces:
    def __init__(self) -> None:
        self._emoji: list[str] = []

    def show(self, cards: Iterable[Card]) -> str:
        emoji = self._emoji
        return "".join([emoji[card] for card in cards]) if emoji else as_text(cards)

    async def load(self, client: discord.Client, worker: Worker, upload: bool) -> bool:
        """Find the emoji, and upload those that are missing. Returns whether all are there."""
        found = {emoji.name: emoji for emoji in await client.fetch_application_emojis()}
        if missing := [name for name in _EMOJI_NAMES if name not in found]:
            if not upload:
                return False
            images = await worker.run(jobs.draw_cards)
            for name in missing:
                found[name] = await client.create_application_emoji(name=name, image=images[name])
        self._emoji = [str(found[name]) for name in _EMOJI_NAMES]
        return True
