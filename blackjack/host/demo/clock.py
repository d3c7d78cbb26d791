"""The bot's clock in the demo."""

import contextvars
from collections.abc import Callable, Coroutine
from typing import Any

from blackjack.core.clock import Clock, Timer


class RealTimeClock(Clock):
    """Keeps timers and background work out of simcord's sight, which would stop time for them or wait on them."""

    def __init__(self) -> None:
        super().__init__()
        self.context = contextvars.copy_context()

    def later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return self.context.copy().run(super().later, seconds, lambda: self.context.copy().run(callback))

    def spawn(self, work: Coroutine[Any, Any, object]) -> None:
        self.context.copy().run(super().spawn, work)
