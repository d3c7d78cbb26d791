"""Turns the cards of a stored round face up, one at a time. All its times are monotonic."""

from blackjack.core.clock import Clock
from blackjack.engine.hands import Seat
from blackjack.engine.round import Round


class Reveal:
    """How much of one round its players have seen, and when the next card is due."""

    def __init__(self, clock: Clock, dealer_cards: int = 1) -> None:
        self.dealer_cards = dealer_cards
        """How many of the dealer's cards are face up."""
        self.cleared = False
        """Whether the results have made way for the bets on the next round, or for a tournament's podium."""
        self._clock = clock
        self._steps: dict[int, list[Seat]] = {}
        """For each seat with cards still to come: how it looks now, and then after each of them."""
        self._step_at: dict[int, float] = {}
        self._dealer_card_at: float | None = None
        self._clear_at: float | None = None

    @property
    def is_dealing_to_seats(self) -> bool:
        return bool(self._steps)

    def is_dealing_to(self, index: int) -> bool:
        return index in self._steps

    def seat(self, round_: Round, index: int) -> Seat:
        """A seat as far as it is revealed."""
        return self._steps[index][0] if index in self._steps else round_.seats[index]

    def times(self) -> list[float]:
        """When the cards that are under way are due."""
        return [at for at in (*self._step_at.values(), self._dealer_card_at, self._clear_at) if at is not None]

    def add_steps(self, index: int, steps: list[Seat], delay_seconds: float) -> None:
        queue = self._steps.get(index, []) + steps
        if delay_seconds and len(queue) > 1:
            self._steps[index] = queue
            self._step_at.setdefault(index, self._clock.monotonic() + delay_seconds)

    def turn_to_dealer(self, round_: Round, delay_seconds: float) -> None:
        """Once the seats are finished, show the hole card at once and time the dealer's draws."""
        if not round_.over or self._steps:
            return
        if self._dealer_card_at is None and self.dealer_cards < len(round_.dealer):
            self.dealer_cards = 2 if delay_seconds else len(round_.dealer)
            self._dealer_card_at = self._clock.monotonic() + delay_seconds
        if self.dealer_cards >= len(round_.dealer):
            self._dealer_card_at = None

    def clear_in(self, seconds: float) -> None:
        self._clear_at = self._clear_at or self._clock.monotonic() + seconds

    def show_due_cards(self, delay_seconds: float) -> bool:
        """Returns whether anything changed."""
        if self._clock.is_due(self._clear_at):
            self.cleared, self._clear_at = True, None
            return True
        next_at = self._clock.monotonic() + delay_seconds
        due = [index for index, at in self._step_at.items() if self._clock.is_due(at)]
        for index in due:
            del self._steps[index][0]
            self._step_at[index] = next_at
            if len(self._steps[index]) == 1:
                del self._steps[index], self._step_at[index]
        if self._clock.is_due(self._dealer_card_at):
            self.dealer_cards += 1
            self._dealer_card_at = next_at
            return True
        return bool(due)

    def show_all(self, round_: Round) -> None:
        self._steps, self._step_at = {}, {}
        self.dealer_cards = dealer_cards_of(round_)
        if self._clear_at:
            self.cleared, self._clear_at = True, None


def dealer_cards_of(round_: Round | None) -> int:
    """How many of the dealer's cards are face up once nothing is left to reveal."""
    return len(round_.dealer) if round_ and round_.over else 1
