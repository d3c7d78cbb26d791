"""The shoe. Each card is drawn uniformly from those left, by a stream that the seeds fix in advance.

docs/fairness.md specifies the algorithm. Any change to the order of draws needs a new `Deal.algorithm`.
"""

import hashlib
import hmac
from functools import cache

from msgspec import Struct

from blackjack.engine.cards import DECK, Card

SEED_BYTES = 32
_WORD_RANGE = 1 << 16


@cache
def full_shoe(decks: int) -> bytes:
    return bytes(card for card in DECK for _ in range(decks))


def commitment(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


class Shoe(Struct):
    decks: int
    start: bytes
    seed: bytes
    public: str
    cards: bytes
    refills: int = 0
    _block: bytes = b""
    _words_used: int = 0

    def draw(self) -> Card:
        cards = self.cards or self._refill()
        index = self._below(len(cards))
        self.cards = cards[:index] + cards[index + 1 :]
        return cards[index]

    def remainder(self) -> bytes | None:
        """What a lasting shoe starts the next round with, or None when it is due for a shuffle."""
        if self.refills or len(self.cards) * 4 < self.decks * len(DECK):
            return None
        return self.cards

    def _refill(self) -> bytes:
        self.refills += 1
        if self.refills == 1:
            discards = bytes(card for card in DECK for _ in range(self.decks - self.start.count(card)))
            if discards:
                return discards
        return full_shoe(1)

    def _below(self, bound: int) -> int:
        # Words past the last whole multiple of the bound would favour the first cards.
        limit = _WORD_RANGE - _WORD_RANGE % bound
        while True:
            block, word = divmod(self._words_used, 16)
            if word == 0:
                self._block = hmac.digest(self.seed, f"{self.public}:{block}".encode(), "sha256")
            self._words_used += 1
            value = self._block[2 * word] << 8 | self._block[2 * word + 1]
            if value < limit:
                return value % bound
