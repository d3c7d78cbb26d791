"""Tells when the process has fallen behind, from how late interactions are when their turn comes.

Lateness is measured against the promptest recent interaction, so a wrong clock does not look like load.
"""

import math

_BUSY_PER_SECOND = 100
_BEHIND_SECONDS = 0.7
_SWAMPED_SECONDS = 1.2
_MAX_IN_FLIGHT = 500
_WINDOW_SECONDS = 120


class Load:
    def __init__(self) -> None:
        self.in_flight = 0
        self.lateness = 0.0
        """Of the newest interaction. It is 0 unless they come fast enough to be the cause."""
        self._promptest = [math.inf, math.inf]
        self._window = self._second = 0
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

    def is_swamped(self) -> bool:
        """Even the refusals come faster than they can be sent."""
        return self.lateness > _SWAMPED_SECONDS

    def is_behind(self) -> bool:
        return self.in_flight > _MAX_IN_FLIGHT or self.lateness > _BEHIND_SECONDS
