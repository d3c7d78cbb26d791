"""Tells a double tap from a second move: a tap that follows a move closely was made before its result was read."""

from blackjack.core.clock import Clock
from blackjack.core.refusals import Refusal

CLICK_GAP_SECONDS = 0.3
UNANSWERED_CLICK_SECONDS = 3


class ClickGaps:
    """When each player's next click at one table counts. The gap runs from the answer to their last one."""

    def __init__(self, clock: Clock, too_soon: type[Refusal]) -> None:
        self._clock = clock
        self._too_soon = too_soon
        self._counts_from: dict[int, float] = {}

    def check(self, user_id: int) -> None:
        if self._clock.monotonic() < self._counts_from.get(user_id, 0):
            raise self._too_soon()

    def note_click(self, user_id: int) -> None:
        """If the click is never answered, the wait ends by itself."""
        self._counts_from[user_id] = self._clock.monotonic() + UNANSWERED_CLICK_SECONDS

    def note_answer(self, user_id: int) -> None:
        if at := self._counts_from.get(user_id):
            self._counts_from[user_id] = min(at, self._clock.monotonic() + CLICK_GAP_SECONDS)

    def drop_ended(self) -> None:
        now = self._clock.monotonic()
        self._counts_from = {user_id: at for user_id, at in self._counts_from.items() if at > now}
