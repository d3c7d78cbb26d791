"""Calls back the few interactions that are still unanswered near their deadline.

One timer serves them all, since a timer set and cancelled for each click costs more than its move does.
"""

import asyncio
import time
from collections.abc import Callable

_SWEEP_SECONDS = 0.1


class Deadlines:
    def __init__(self) -> None:
        self._waiting: dict[int, tuple[float, Callable[[], None]]] = {}
        self._timer: asyncio.TimerHandle | None = None

    def watch(self, key: int, seconds: float, callback: Callable[[], None]) -> None:
        self._waiting[key] = time.monotonic() + seconds, callback
        self._timer = self._timer or asyncio.get_running_loop().call_later(seconds, self._sweep)

    def forget(self, key: int) -> None:
        self._waiting.pop(key, None)
        if not self._waiting and self._timer:
            self._timer.cancel()
            self._timer = None

    def _sweep(self) -> None:
        now = time.monotonic()
        for key in [key for key, (at, _) in self._waiting.items() if at <= now]:
            self._waiting.pop(key)[1]()
        self._timer = asyncio.get_running_loop().call_later(_SWEEP_SECONDS, self._sweep) if self._waiting else None
