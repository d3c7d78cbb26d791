"""Whom and what a table waits for, and until when. All its times are monotonic."""

from blackjack.core.clock import Clock
from blackjack.tables.handle import REMINDER_SECONDS

_REMINDED_TOGETHER_SECONDS = 3


class Waits:
    """A wait that is running keeps its time. One that begins gets the full time."""

    def __init__(self, clock: Clock) -> None:
        self.deadlines: dict[int, float] = {}
        """When each awaited seat stands."""
        self.deal_at: float | None = None
        self.deal_seconds = 0.0
        """How long the countdown to that deal is in all."""
        self.idle_at: float | None = None
        """When a table at which nothing is coming closes, or leaves memory."""
        self._clock = clock
        self._remind_at: dict[int, float] = {}

    def await_seats(self, seats: list[int], seconds: float, with_reminder: bool) -> None:
        running, self.deadlines = self.deadlines, {}
        deadline = self._clock.monotonic() + seconds
        for index in seats:
            self.deadlines[index] = running.get(index, deadline)
            if index not in running and with_reminder and seconds > REMINDER_SECONDS:
                self._remind_at[index] = deadline - REMINDER_SECONDS
        if self._remind_at:
            self._remind_at = {index: at for index, at in self._remind_at.items() if index in self.deadlines}

    def await_deal(self, seconds: float | None) -> None:
        if seconds is not None and self.deal_at is None:
            self.deal_seconds = seconds
        self.deal_at = self._wait(self.deal_at, seconds)

    def hurry_deal(self, seconds: float) -> None:
        """It never puts a deal off."""
        at = self._clock.monotonic() + seconds
        if self.deal_at is not None and at < self.deal_at:
            self.deal_at, self.deal_seconds = at, seconds

    def was_reminded(self, index: int) -> bool:
        """Whether a seat is awaited with no reminder still to come."""
        return index in self.deadlines and index not in self._remind_at

    def await_idleness(self, seconds: float | None) -> None:
        self.idle_at = self._wait(self.idle_at, seconds)

    def clear(self) -> None:
        self.deadlines, self.deal_at, self.idle_at = {}, None, None

    def times(self) -> list[float]:
        """When each wait ends, and when each reminder is due."""
        return [*self._ends(), *self._remind_at.values()]

    @property
    def time_is_up(self) -> bool:
        return self._clock.is_due(min(self._ends(), default=None))

    def overdue_seats(self) -> list[int]:
        return [index for index, at in self.deadlines.items() if self._clock.is_due(at)]

    def take_seats_to_remind(self) -> list[int]:
        """Seats that run out within moments of each other share one reminder."""
        first = min(self._remind_at.values(), default=None)
        if first is None or not self._clock.is_due(first):
            return []
        seats = [index for index, at in self._remind_at.items() if at <= first + _REMINDED_TOGETHER_SECONDS]
        for index in seats:
            del self._remind_at[index]
        return seats

    def _ends(self) -> list[float]:
        return [at for at in (*self.deadlines.values(), self.deal_at, self.idle_at) if at is not None]

    def _wait(self, running: float | None, seconds: float | None) -> float | None:
        if seconds is None:
            return None
        return running or self._clock.monotonic() + seconds
