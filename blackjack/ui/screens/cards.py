"""Cards as text, for when their emoji are not up yet or would not fit."""

from collections.abc import Iterable

from blackjack.engine.cards import NAMES, Card

BACK = len(NAMES)
"""A face-down card."""
_SYMBOLS = str.maketrans({"T": "10", "S": "♠", "H": "♥", "D": "♦", "C": "♣"})
_NOT_AS_EMOJI = "\ufe0e"
_TEXT = (*(name.translate(_SYMBOLS) + _NOT_AS_EMOJI for name in NAMES), "??")


def as_text(cards: Iterable[Card]) -> str:
    """Marked as text and in a code span, since the black suits' emoji vanish on a dark theme."""
    return f"`{' '.join([_TEXT[card] for card in cards])}`"
