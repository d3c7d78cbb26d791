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
    def __init__(self) -> None:
        self.in_flight = 0
        self.lateness = 0.0
        """Of the newest interaction. It is 0 unless they come fast enough to be the cause."""
        self._promptest = [math.inf, math.inf]
        self._window = self._second = 0
        self._refusals: deque[asyncio.Future[None]] = deque()
        self._counts = [0, 0]

    def note(self, created_at: float, now: float) -> None:
        if (second := int(now)) != self._second:
            self._counts = [self._counts[1] if second <= self._second + 2 else 0, 0]
            self._second = second
            if (window := second // _WINDOW_SECONDS) != self._window:
                self._window, self._promptest = window, [self._promptest[1], math.inf]
        self._counts[1] += 1
        age = now - created_at
        self._promptest[1] = min(self._promptest[1], age)
        self.lateness = age - min(self._promptest) if max(self._counts) > _BUSY_PER_SECOND else 0.0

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
