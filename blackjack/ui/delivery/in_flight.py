"""Keeps track of what a table's public message shows, although requests can fail or land out of order."""

from blackjack.core.clock import Clock


class InFlight:
    """The requests that are carrying a frame to one message. Each has a ticket, in the order of sending."""

    def __init__(self, clock: Clock) -> None:
        self.shown: int | None = None
        """The revision that the message is known to show."""
        self.in_doubt = False
        """Whether an older frame may have landed on top of that one."""
        self._clock = clock
        self._sent_at: dict[int, float] = {}
        self._last_ticket = 0

    @property
    def newest_sent_at(self) -> float | None:
        """None if no request is under way."""
        return max(self._sent_at.values(), default=None)

    def shows(self, revision: int) -> bool:
        return self.shown == revision and not self.in_doubt

    def begin(self, is_edit: bool) -> int:
        """An edit ends any doubt, as it is sent last. An answer does so only if nothing else is under way."""
        if is_edit or not self._sent_at:
            self.in_doubt = False
        self._last_ticket += 1
        self._sent_at[self._last_ticket] = self._clock.monotonic()
        return self._last_ticket

    def end(self, ticket: int, shown: int | None) -> None:
        """`shown` is None if the request failed."""
        del self._sent_at[ticket]
        if ticket == self._last_ticket:
            self.shown = shown
        else:
            # Discord may have applied this after the newer one.
            self.in_doubt = True

    def give_up(self, revision: int) -> None:
        self.shown, self.in_doubt = revision, False
