"""Time and background work, behind one boundary that tests replace."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from typing import Any, Protocol

log = logging.getLogger(__name__)

EARLY_SECONDS = 0.02
"""Timers can fire a clock tick early."""


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    """The wall clock, the monotonic one, timers, and the background tasks that are running."""

    def __init__(self) -> None:
        self.tasks: set[asyncio.Task[Any]] = set()
        self.stopped = False
        """Once set, a timer that still fires can start nothing."""

    def now(self) -> float:
        """The time to store and to show. It can step either way, so nothing waits by it."""
        return time.time()

    def monotonic(self) -> float:
        """The time for waits and deadlines."""
        # In the demo, simcord replaces time.monotonic for handlers but not for timers.
        return time.perf_counter()

    def is_due(self, monotonic_at: float | None) -> bool:
        return monotonic_at is not None and monotonic_at <= self.monotonic() + EARLY_SECONDS

    def to_wall(self, monotonic_at: float) -> float:
        return self.now() + monotonic_at - self.monotonic()

    def later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return asyncio.get_running_loop().call_later(seconds, callback)

    def soon(self, callback: Callable[[], object]) -> None:
        asyncio.get_running_loop().call_soon(callback)

    def spawn(self, work: Coroutine[Any, Any, object]) -> None:
        if self.stopped:
            work.close()
            return
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self._finished)

    async def cancel_all(self) -> None:
        for task in self.tasks:
            task.cancel()
        await asyncio.gather(*self.tasks, return_exceptions=True)

    def _finished(self, task: "asyncio.Task[Any]") -> None:
        self.tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("Background work failed.", exc_info=error)
