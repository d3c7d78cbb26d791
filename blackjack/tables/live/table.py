"""A table as its players see it: what has been revealed of the stored state, and who is awaited until when.

Nothing here moves a credit or draws a card. A table keeps one timer, for whatever is due next.
All its times are monotonic.
"""

import asyncio
from collections.abc import Mapping
from enum import Enum, auto
from typing import Protocol

from blackjack.core.clock import EARLY_SECONDS, Clock, Timer
from blackjack.core.settings import Settings
from blackjack.engine.hands import Move, Seat
from blackjack.engine.round import Round
from blackjack.tables.refusals import (
    CannotDouble,
    CannotHit,
    CannotSplit,
    CannotSurrender,
    CardComing,
    HandFinished,
    InsuranceFirst,
    NoHand,
    NoInsurance,
    NotYourTurn,
    Spectator,
    Stale,
    TooSoon,
)
from blackjack.tables.stored import Stage, TableKind, TableState

CLICK_GAP_SECONDS = 0.3
REMINDER_SECONDS = 10
LOBBY_SECONDS = 60
RESULTS_SECONDS = 5
IDLE_SHARED_SECONDS = 300
IDLE_IN_MEMORY_SECONDS = 60
UNANSWERED_CLICK_SECONDS = 3
_SLEPT_SECONDS = 10

_ILLEGAL = {
    Move.HIT: CannotHit,
    Move.DOUBLE: CannotDouble,
    Move.SPLIT: CannotSplit,
    Move.SURRENDER: CannotSurrender,
}


def affordable(played: Round, index: int, funds: int) -> list[Move]:
    """The legal moves that a seat can pay for."""
    return [move for move in played.legal(index) if played.cost(index, move) <= funds]


class Phase(Enum):
    BETTING = auto()
    INSURANCE = auto()
    PLAYING = auto()
    DEALER = auto()
    RESULTS = auto()


class Audience(Protocol):
    """Whatever shows a table. Calls return at once."""

    def changed(self) -> None: ...

    def remind(self, user_ids: list[int], deadline: float) -> None: ...


class Venue(Protocol):
    clock: Clock
    settings: Settings
    era: str

    @property
    def online(self) -> bool: ...

    def time_is_up(self, table: "Table") -> None: ...


class Table:
    def __init__(
        self, venue: Venue, key: str, channel_id: int, state: TableState, played: Round | None, balances: dict[int, int]
    ) -> None:
        self.venue = venue
        self.key = key
        self.kind = TableKind(key[0])
        self.channel_id = channel_id
        self.message_id = state.message_id
        self.state = state
        self.round = played
        self.lock = asyncio.Lock()
        self.changes_waiting = 0
        self.audience: Audience | None = None
        self.revision = 0
        """Counts what players could see change."""
        self.dealer_shown = len(played.dealer) if played and played.over else 1
        self.deadlines: dict[int, float] = {}
        """When each awaited seat stands."""
        self.deal_at: float | None = None
        self.idle_at: float | None = None
        self.phase = Phase.BETTING
        self.between_rounds = True
        self.frame = ""
        """Names the moment that a move button belongs to. Where several can act, it lasts the whole phase."""
        self._cleared = False
        self._reveals: dict[int, list[Seat]] = {}
        self._reveal_at: dict[int, float] = {}
        self._dealer_card_at: float | None = None
        self._remind_at: dict[int, float] = {}
        self._clickable_at: dict[int, float] = {}
        self._balances = balances
        """Of those who hold a seat of the round."""
        self._timer: Timer | None = None
        self._timer_at = 0.0
        self._acting = False
        self._refresh()

    @property
    def must_resume(self) -> bool:
        return self.state.must_resume(self.kind)

    def shown(self, index: int) -> Seat:
        assert self.round
        return self._reveals[index][0] if index in self._reveals else self.round.seats[index]

    def has_cards(self, user_id: int) -> bool:
        """In a round whose results are not shown yet."""
        index = self.state.seat_of(user_id)
        return index is not None and not self.between_rounds and not self.shown(index).withdrawn

    def may_act(self) -> list[int]:
        """The seats that can move now."""
        played, record = self.round, self.state.record
        if played is None or record is None or played.over:
            return []
        seats = [index for index in range(len(played.seats)) if played.awaits(index) or index in self._reveals]
        if record.in_order and not played.insuring:
            del seats[1:]
        return [index for index in seats if index not in self._reveals]

    def choices(self, index: int) -> list[Move]:
        """The moves that an awaited seat may make and can pay for."""
        assert self.round
        if self.state.tournament:
            return affordable(self.round, index, self.state.free_chips(self.round, index))
        return affordable(self.round, index, self._balances[self.state.seated[index].user_id])

    def note_balance(self, user_id: int, balance: int) -> None:
        """Take on a balance that changed away from this table, which can change what a seat can pay for."""
        before = [self.choices(index) for index in self.deadlines]
        self._balances[user_id] = balance
        if before != [self.choices(index) for index in self.deadlines]:
            self._show()

    def _frame(self) -> str:
        played, record = self.round, self.state.record
        if played is None or record is None or self.between_rounds:
            return ""
        if len(played.seats) > 1 and (played.insuring or not record.in_order):
            return str(record.number)
        seat = next((index for index in range(len(played.seats)) if played.awaits(index)), 0)
        return f"{record.number}.{seat}.{sum([move.seat == seat for move in record.moves])}"

    def seat_to_move(self, user_id: int, move: Move | None, frame: str | None) -> int:
        """The user's seat, if it may make this move (or any, for None) now. `frame` comes from a button."""
        index = self.state.seat_of(user_id)
        if index is None:
            raise NoHand if frame is None else Spectator
        played = self.round
        assert played
        insures = move in (Move.INSURE, Move.DECLINE)
        if frame is not None and (played.over or frame != self.frame or insures > played.insuring):
            raise Stale
        if self.between_rounds:
            raise NoHand
        if index in self._reveals:
            raise CardComing
        if not played.awaits(index):
            raise NotYourTurn if played.insuring else HandFinished
        if index not in self.deadlines:
            raise NotYourTurn
        if frame is not None:
            self.check_click_gap(user_id)
        if move is not None and move not in played.legal(index):
            raise InsuranceFirst if played.insuring else _ILLEGAL.get(move, NoInsurance)
        return index

    def check_click_gap(self, user_id: int) -> None:
        """A second tap that follows a move this closely was made before its result could be read."""
        if self.venue.clock.monotonic() < self._clickable_at.get(user_id, 0):
            # Alone at a table, a redraw says all that there is to say.
            raise Stale if self.kind is TableKind.SOLO else TooSoon

    def note_click(self, user_id: int) -> None:
        """The gap counts from when the click is answered, or ends by itself if it never is."""
        self._clickable_at[user_id] = self.venue.clock.monotonic() + UNANSWERED_CLICK_SECONDS

    def was_shown_to(self, user_id: int) -> None:
        if at := self._clickable_at.get(user_id):
            self._clickable_at[user_id] = min(at, self.venue.clock.monotonic() + CLICK_GAP_SECONDS)

    def adopt(
        self,
        state: TableState,
        played: Round | None,
        steps: dict[int, list[Seat]],
        took_bet: bool,
        balances: Mapping[int, int],
    ) -> None:
        """Take on a committed change, and start revealing it."""
        now = self.venue.clock.monotonic()
        if took_bet and self.kind is TableKind.SHARED and self.between_rounds:
            self._cleared = True
        if state.round_number != self.state.round_number or state.id != self.state.id:
            self._cleared, self.dealer_shown, self._dealer_card_at, self.deal_at = False, 1, None, None
            self._reveals, self._reveal_at, self.deadlines = {}, {}, {}
            self._clickable_at = {user: at for user, at in self._clickable_at.items() if at > now}
            self._balances = {}
        elif state.tournament and self.state.tournament and state.tournament.stage != self.state.tournament.stage:
            self.deal_at = None
        self.state, self.round, self.idle_at = state, played, None
        self._balances |= balances
        delay = self.venue.settings.table.deal_delay_seconds
        for index, seats in steps.items() if played else ():
            self.deadlines.pop(index, None)
            if delay and len(queue := self._reveals.get(index, []) + seats) > 1:
                self._reveals[index] = queue
                self._reveal_at.setdefault(index, now + delay)
        self._show()

    def restart_timers(self) -> None:
        """Give everyone their full time again, after a spell in which nobody could move."""
        waiting = self.deadlines or self.deal_at
        self.deadlines, self.deal_at, self.idle_at = {}, None, None
        if waiting:
            self._show()
        else:
            self._refresh()

    def overdue(self, at: float | None) -> bool:
        return at is not None and at <= self.venue.clock.monotonic() + EARLY_SECONDS

    def timed_action_ended(self) -> None:
        self._acting = False
        self._arm()

    def stop(self) -> None:
        """Cancel the timer, and reveal whatever is still to come."""
        if self._reveals or self._dealer_card_at:
            assert self.round
            self._reveals, self._reveal_at = {}, {}
            self.dealer_shown = len(self.round.dealer) if self.round.over else 1
            self._show()
        self._acting = True
        self._arm()

    def _show(self) -> None:
        self.revision += 1
        self._refresh()
        if self.audience:
            self.audience.changed()

    def _refresh(self) -> None:
        now, pace = self.venue.clock.monotonic(), self.venue.settings.table
        self.phase = self._phase()
        if self.round and self.phase is Phase.DEALER and self._dealer_card_at is None:
            self.dealer_shown = 2 if pace.deal_delay_seconds else len(self.round.dealer)
            self._dealer_card_at = now + pace.deal_delay_seconds
            self.phase = self._phase()
        between = self.between_rounds = self.phase in (Phase.BETTING, Phase.RESULTS)
        self.frame = self._frame()
        if self.phase is not Phase.DEALER:
            self._dealer_card_at = None

        solo = self.kind is TableKind.SOLO
        seconds = pace.solo_turn_seconds if solo else pace.turn_seconds
        running, self.deadlines = self.deadlines, {}
        for index in self.may_act():
            self.deadlines[index] = running.get(index) or now + seconds
            if index not in running and not solo and seconds > REMINDER_SECONDS:
                self._remind_at[index] = now + seconds - REMINDER_SECONDS
        if self._remind_at:
            self._remind_at = {index: at for index, at in self._remind_at.items() if index in self.deadlines}

        betting = self._betting_seconds() if between and not solo else None
        self.deal_at = None if betting is None else self.deal_at or now + betting
        idle = IDLE_SHARED_SECONDS if self.state.open and not solo else IDLE_IN_MEMORY_SECONDS
        self.idle_at = (self.idle_at or now + idle) if between and betting is None else None
        self._arm()

    def _phase(self) -> Phase:
        played = self.round
        if played is None or self._cleared:
            return Phase.BETTING
        if played.insuring:
            return Phase.INSURANCE
        if not played.over or self._reveals:
            return Phase.PLAYING
        return Phase.DEALER if self.dealer_shown < len(played.dealer) else Phase.RESULTS

    def _betting_seconds(self) -> float | None:
        state, pace = self.state, self.venue.settings.table
        if not state.open:
            return None
        if state.tournament:
            return LOBBY_SECONDS if state.tournament.stage is Stage.LOBBY else pace.turn_seconds
        if not any(player.bet for player in state.players.values()):
            return None
        return min(RESULTS_SECONDS, pace.betting_seconds) if state.all_in else pace.betting_seconds

    def _waits(self) -> list[float]:
        return [at for at in (*self.deadlines.values(), self.deal_at, self.idle_at) if at is not None]

    def _arm(self) -> None:
        times = list(self._reveal_at.values())
        if self._dealer_card_at:
            times.append(self._dealer_card_at)
        if self.venue.online and not self._acting:
            times += self._waits()
            times += self._remind_at.values()
        due = min(times, default=0.0)
        # A timer that fires too early only sets the next one, which is cheaper than moving it at every click.
        if self._timer and due and self._timer_at <= due:
            return
        if self._timer:
            self._timer.cancel()
        clock = self.venue.clock
        self._timer, self._timer_at = clock.later(max(due - clock.monotonic(), 0), self._tick) if due else None, due

    def _tick(self) -> None:
        self._timer = None
        now = self.venue.clock.monotonic()
        if now - self._timer_at > _SLEPT_SECONDS:
            self.restart_timers()
        if self._reveal_due(now):
            self._show()
        if self.venue.online and not self._acting:
            self._remind()
            if self.overdue(min(self._waits(), default=None)):
                self._acting = True
                self.venue.time_is_up(self)
        self._arm()

    def _reveal_due(self, now: float) -> bool:
        delay = self.venue.settings.table.deal_delay_seconds
        due = [index for index, at in self._reveal_at.items() if self.overdue(at)]
        for index in due:
            del self._reveals[index][0]
            self._reveal_at[index] = now + delay
            if len(self._reveals[index]) == 1:
                del self._reveals[index], self._reveal_at[index]
        if self.overdue(self._dealer_card_at):
            self.dealer_shown += 1
            self._dealer_card_at = now + delay
            return True
        return bool(due)

    def _remind(self) -> None:
        if self.overdue(first := min(self._remind_at.values(), default=None)) and first:
            # Seats that run out within moments of each other share one mention.
            seats = [index for index, at in self._remind_at.items() if at <= first + 3]
            for index in seats:
                del self._remind_at[index]
            if self.audience:
                user_ids = [self.state.seated[index].user_id for index in seats]
                self.audience.remind(user_ids, self.venue.clock.to_wall(first + REMINDER_SECONDS))
