"""Spaces out the requests that use the bot's own token. Answers to interactions have no such limit."""

from collections.abc import Callable

from blackjack.core.clock import Clock
from storage.backends.base import Shards

_REQUESTS_PER_SECOND = 25
"""Half of Discord's global limit, which all of a bot's processes share."""


class Pacer:
    """Hands out turns at this process's share of that rate."""

    def __init__(self, clock: Clock, shards: Shards) -> None:
        self._clock = clock
        self._turn_seconds = shards.count / len(shards.ids) / _REQUESTS_PER_SECOND
        self._next_turn_at = 0.0

    def in_turn(self, start: Callable[[], object]) -> None:
        now = self._clock.monotonic()
        turn_at = max(self._next_turn_at, now)
        self._next_turn_at = turn_at + self._turn_seconds
        self._clock.later(turn_at - now, start)
