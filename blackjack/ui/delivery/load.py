"""Tells when the process has fallen behind, from how late interactions are when their turn comes.

Lateness is measured against the promptest recent interaction, so the bot's clock need not agree with Discord's. It
must be monotonic, as a step forward would look like a backlog.
"""

import asyncio
import math
from collections import deque

_BUSY_PER_SECOND = 100
_BEHIND_SECONDS = 0.7
_MAX_WAITING_REFUSALS = 1500
_REFUSALS_PER_PASS = 12
_MAX_IN_FLIGHT = 500
_WINDOW_SECONDS = 120


class Load:
    """How many interactions are being served, and how late the newest one was."""

    def __init__(self) -> None:
        self.in_flight = 0
        self.lateness = 0.0
        """Of the newest interaction. It is 0 unless they come fast enough to be the cause."""
        self._second = self._window = 0
        self._count = self._count_before = 0
        """How many came in this second, and in the one before."""
        self._promptest = self._promptest_before = math.inf
        """The least age of any in this window, and in the one before."""
        self._refusals: deque[asyncio.Future[None]] = deque()

    def note(self, created_at: float, now: float) -> None:
        if int(now) != self._second:
            self._begin_second(int(now))
        self._count += 1
        age = now - created_at
        self._promptest = min(self._promptest, age)
        is_busy = max(self._count, self._count_before) > _BUSY_PER_SECOND
        self.lateness = age - min(self._promptest, self._promptest_before) if is_busy else 0.0

    def _begin_second(self, second: int) -> None:
        follows_closely = second <= self._second + 2
        self._count_before = self._count if follows_closely else 0
        self._second, self._count = second, 0
        if second // _WINDOW_SECONDS != self._window:
            self._window = second // _WINDOW_SECONDS
            self._promptest_before, self._promptest = self._promptest, math.inf

    async def turn_to_refuse(self) -> bool:
        """Wait for a turn to tell someone that the bot is too busy. False if too many already wait.

        A few go in each pass of the event loop. A commit takes dozens of passes, so a flood of refusals would
        otherwise hold up the moves of open rounds.
        """
        if len(self._refusals) >= _MAX_WAITING_REFUSALS:
            return False
        loop = asyncio.get_running_loop()
        if not self._refusals:
            loop.call_soon(self._release_refusals)
        self._refusals.append(turn := loop.create_future())
        await turn
        return True

    def _release_refusals(self) -> None:
        for _ in range(min(_REFUSALS_PER_PASS, len(self._refusals))):
            if not (turn := self._refusals.popleft()).done():
                turn.set_result(None)
        if self._refusals:
            asyncio.get_running_loop().call_soon(self._release_refusals)

    def is_behind(self) -> bool:
        return self.in_flight > _MAX_IN_FLIGHT or self.lateness > _BEHIND_SECONDS
