"""Actions that wait for Confirm. Each runs at most once, and only for the person who asked."""

import secrets
from collections.abc import Awaitable, Callable

from msgspec import Struct

from blackjack.core.clock import Clock
from blackjack.moderation.refusals import PreviewExpired
from blackjack.ui.ranks import Rank
from blackjack.ui.refusals import NotYourPreview

_LIFETIME_SECONDS = 600
_MAX_ROWS = 300_000
_ROWS_PER_CONFIRMATION = 100


class Confirmation(Struct, frozen=True):
    """What a press of Confirm will do, for whom, and the rank that they must still have."""

    user_id: int
    rank: Rank
    run: Callable[[], Awaitable[str]]
    """Does it, and returns the words that replace the preview."""
    rows: int = 0
    """How much data it keeps in memory."""


class Confirmations:
    """Those that are waiting, by the token in their buttons. The oldest give way if they take too much memory."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._waiting: dict[str, Confirmation] = {}

    def add(self, confirmation: Confirmation) -> str:
        token = secrets.token_hex(8)
        self._waiting[token] = confirmation
        self._clock.later(_LIFETIME_SECONDS, lambda: self.discard(token))
        while sum(_ROWS_PER_CONFIRMATION + waiting.rows for waiting in self._waiting.values()) > _MAX_ROWS:
            self.discard(next(iter(self._waiting)))
        return token

    def get(self, token: str, user_id: int) -> Confirmation:
        confirmation = self._waiting.get(token)
        if confirmation is None:
            raise PreviewExpired
        if confirmation.user_id != user_id:
            raise NotYourPreview
        return confirmation

    def discard(self, token: str) -> None:
        self._waiting.pop(token, None)
