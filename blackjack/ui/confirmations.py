"""Actions that wait for Confirm. Each runs at most once, and only for the person who asked."""

import secrets
from collections.abc import Awaitable, Callable
from enum import Enum, auto

from msgspec import Struct

from blackjack.core.clock import Clock
from blackjack.moderation.refusals import PreviewExpired
from blackjack.ui.refusals import NotYourPreview

_LIFETIME_SECONDS = 600
_MAX_ROWS = 300_000
_ROWS_PER_PREVIEW = 100


class Rank(Enum):
    """Who one must still be at Confirm."""

    MEMBER = auto()
    MODERATOR = auto()
    MANAGER = auto()


class Preview(Struct, frozen=True):
    user_id: int
    rank: Rank
    run: Callable[[], Awaitable[str]]
    """Does it, and returns the words that replace the preview."""
    rows: int = 0
    """How much data it keeps in memory."""


class Previews:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._waiting: dict[str, Preview] = {}

    def add(self, preview: Preview) -> str:
        token = secrets.token_hex(8)
        self._waiting[token] = preview
        self._clock.later(_LIFETIME_SECONDS, lambda: self.discard(token))
        while sum(_ROWS_PER_PREVIEW + waiting.rows for waiting in self._waiting.values()) > _MAX_ROWS:
            self.discard(next(iter(self._waiting)))
        return token

    def get(self, token: str, user_id: int) -> Preview:
        preview = self._waiting.get(token)
        if preview is None:
            raise PreviewExpired
        if preview.user_id != user_id:
            raise NotYourPreview
        return preview

    def discard(self, token: str) -> None:
        self._waiting.pop(token, None)
