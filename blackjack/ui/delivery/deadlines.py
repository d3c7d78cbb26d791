"""Calls back the few interactions that are still unanswered near their deadline.

One timer serves them all, since a timer set and cancelled for each click costs more than its move does.
"""

from collections.abc import Callable

from blackjack.core.clock import Clock, Timer

_SWEEP_SECONDS = 0.1


class Deadlines:
    """The interactions that are waiting for an answer, and when each must be deferred."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._waiting: dict[int, tuple[float, Callable[[], None]]] = {}
        self._timer: Timer | None = None

    def watch(self, key: int, seconds: float, callback: Callable[[], None]) -> None:
        self._waiting[key] = self._clock.monotonic() + seconds, callback
        self._timer = self._timer or self._clock.later(seconds, self._sweep)

    def forget(self, key: int) -> None:
        self._waiting.pop(key, None)
        if not self._waiting and self._timer:
            self._timer.cancel()
            self._timer = None

    def _sweep(self) -> None:
        now = self._clock.monotonic()
        for key in [key for key, (at, _) in self._waiting.items() if at <= now]:
            self._waiting.pop(key)[1]()
        self._timer = self._clock.later(_SWEEP_SECONDS, self._sweep) if self._waiting else None
