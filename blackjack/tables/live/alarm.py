"""The one timer of a table."""

from collections.abc import Callable
from functools import partial

from blackjack.core.clock import Clock, Timer

_SLEPT_SECONDS = 10


class Alarm:
    """It may ring early. That only sets it again, which is cheaper than moving it at every click."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._timer: Timer | None = None
        self._at = 0.0

    @property
    def overslept(self) -> bool:
        """Whether it rang so late that the process must have been suspended."""
        return self._clock.monotonic() - self._at > _SLEPT_SECONDS

    def set(self, at: float | None, ring: Callable[[], None]) -> None:
        """None turns it off."""
        if self._timer:
            if at is not None and self._at <= at:
                return
            self._timer.cancel()
            self._timer = None
        if at is not None:
            self._at = at
            self._timer = self._clock.later(max(at - self._clock.monotonic(), 0), partial(self._ring, ring))

    def _ring(self, ring: Callable[[], None]) -> None:
        self._timer = None
        ring()
