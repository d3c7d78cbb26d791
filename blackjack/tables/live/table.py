"""A table in memory. It changes only by adopting a committed change, and by the passing of time."""

import asyncio
from typing import Protocol

from blackjack.core.server import Server
from blackjack.engine.hands import Move
from blackjack.engine.round import Round
from blackjack.tables.change import TableChange
from blackjack.tables.grading import affordable
from blackjack.tables.handle import Audience
from blackjack.tables.kinds import format_of
from blackjack.tables.live.alarm import Alarm
from blackjack.tables.live.clicks import ClickGaps
from blackjack.tables.live.reveal import Reveal, dealer_cards_of
from blackjack.tables.live.viewing import view_of_results, view_of_table
from blackjack.tables.live.waits import Waits
from blackjack.tables.phases import BETWEEN_ROUNDS, Phase, phase_of
from blackjack.tables.refusals import Stale, TooSoon
from blackjack.tables.stored import TableState
from blackjack.tables.view import RoundView, TableView

_IDLE_SHARED_SECONDS = 300
_IDLE_IN_MEMORY_SECONDS = 60


class Keeper(Protocol):
    """Whoever stores what a table cannot do by itself."""

    server: Server

    def time_is_up(self, table: "Table") -> None: ...

    def store_message_id(self, table: "Table") -> None: ...


class Table:
    """The stored state, with how much of it is revealed, who is awaited, and the timer for whatever is due next."""

    def __init__(
        self,
        keeper: Keeper,
        key: str,
        channel_id: int,
        state: TableState,
        round_: Round | None,
        balances: dict[int, int],
    ) -> None:
        self.server = keeper.server
        self.key = key
        self.stakes, self.seating = format_of(key)
        self.channel_id = channel_id
        self.message_id = state.message_id
        self.state = state
        self.round = round_
        self.lock = asyncio.Lock()
        self.changes_waiting = 0
        self.audience: Audience | None = None
        self.revision = 0
        """It goes up whenever players could see a difference."""
        self.phase = Phase.BETTING
        self.between_rounds = True
        clock = self.server.clock
        self.reveal = Reveal(clock, dealer_cards_of(round_))
        self.waits = Waits(clock)
        # At a solo table a double tap is answered with a redraw. At a shared one, the player is told to press again.
        self.clicks = ClickGaps(clock, too_soon=TooSoon if self.seating.is_shared else Stale)
        self.last_round: RoundView | None = None
        """The results that the round in play has replaced, at a table that several share."""
        self.unseated: list[str] = []
        """Who lost their seat when the round in play was dealt."""
        self._keeper = keeper
        self._alarm = Alarm(clock)
        self.balances = balances
        """The wallets of those who hold a seat of the round."""
        self._waits_are_paused = False
        """Set while a timeout is being stored, and for good once the table has stopped."""
        self._refresh()

    # The round as it stands

    @property
    def must_resume(self) -> bool:
        return self.seating.must_resume(self.state)

    def has_cards(self, user_id: int) -> bool:
        """Whether the user is in a round whose results are not shown yet."""
        index = self.state.seat_of(user_id)
        if index is None or self.round is None or self.between_rounds:
            return False
        return not self.reveal.seat(self.round, index).withdrawn

    def choices(self, index: int) -> list[Move]:
        """The moves that an awaited seat may make and can pay for."""
        assert self.round
        return affordable(self.round, index, self.stakes.free_funds(self.state, self.round, index, self.balances))

    def moment(self) -> str:
        """What a move's button names, so that a late click can be told. Where several can act, it is the round."""
        round_, record = self.round, self.state.record
        if round_ is None or record is None or self.between_rounds:
            return ""
        if len(round_.seats) > 1 and (round_.insuring or not record.in_order):
            return str(record.number)
        index = next((index for index in range(len(round_.seats)) if round_.awaits(index)), 0)
        moves_made = len([recorded for recorded in record.moves if recorded.seat == index])
        return f"{record.number}.{index}.{moves_made}"

    # What changes it

    def adopt(self, change: TableChange) -> None:
        """Take on a committed change, and start revealing it."""
        old, new = self.state, change.state
        if (new.id, new.round_number) != (old.id, old.round_number):
            self.last_round = view_of_results(self) if self.is_shared and new.id == old.id else None
            self.unseated = change.unseated
            self.reveal = Reveal(self.server.clock)
            self.waits.clear()
            self.clicks.drop_ended()
        elif change.clears_results and self.between_rounds:
            self.reveal.cleared = True
        elif new.tournament and old.tournament and new.tournament.stage is not old.tournament.stage:
            self.waits.deal_at = None
        self.state, self.round, self.balances = new, change.round, change.balances
        self.waits.idle_at = None
        if self.round:
            for index, steps in change.steps.items():
                self.waits.deadlines.pop(index, None)
                self.reveal.add_steps(index, steps, self.server.settings.table.deal_delay_seconds)
        if change.is_seen:
            self._show()

    def note_balance(self, user_id: int, balance: int) -> None:
        """Take on a balance that changed away from this table, which can change what a seat can pay for."""
        before = [self.choices(index) for index in self.waits.deadlines]
        is_on_show = not self.is_shared and balance != self.balances.get(user_id)
        self.balances[user_id] = balance
        if is_on_show or before != [self.choices(index) for index in self.waits.deadlines]:
            self._show()

    def hurry_deal(self, seconds: float) -> None:
        self.waits.hurry_deal(seconds)
        self._show()

    def restart_timers(self) -> None:
        """Give everyone their full time again, after a spell in which nobody could move."""
        shows_a_countdown = self.waits.deadlines or self.waits.deal_at
        self.waits.clear()
        if shows_a_countdown:
            self._show()
        else:
            self._refresh()

    def timeout_ended(self) -> None:
        self._waits_are_paused = False
        self._set_alarm()

    def stop(self) -> None:
        """Cancel the timer, and reveal whatever is still to come."""
        while self.round and self.reveal.times():
            self.reveal.show_all(self.round)
            self._show()
        self._waits_are_paused = True
        self._set_alarm()

    # For `ui/`, which knows it as a TableHandle

    @property
    def is_shared(self) -> bool:
        return self.seating.is_shared

    @property
    def is_private(self) -> bool:
        return self.seating.is_private(self.state, self.server.settings.table)

    def reminder_stands(self, user_id: int) -> bool:
        index = self.state.seat_of(user_id)
        return index is not None and self.waits.was_reminded(index)

    @property
    def is_changing(self) -> bool:
        return self.lock.locked()

    def view(self, seat_of: int | None = None) -> TableView:
        return view_of_table(self, seat_of)

    def watch(self, audience: Audience) -> None:
        self.audience = audience

    def was_shown_to(self, user_id: int) -> None:
        self.clicks.note_answer(user_id)

    def was_moved(self, channel_id: int, message_id: int) -> None:
        self.channel_id, self.message_id = channel_id, message_id
        self._keeper.store_message_id(self)

    def lost_its_message(self) -> None:
        self.message_id = 0

    # Time

    def _show(self) -> None:
        self.revision += 1
        self._refresh()
        if self.audience:
            self.audience.changed()

    def _refresh(self) -> None:
        """Work out the phase, and wait for whatever it calls for."""
        pace = self.server.settings.table
        if self.round:
            self.reveal.turn_to_dealer(self.round, pace.deal_delay_seconds)
        self.phase = phase_of(self.round, self.reveal)
        self.between_rounds = self.phase in BETWEEN_ROUNDS
        if self.phase is Phase.RESULTS and (seconds := self.seating.results_seconds(self.state)):
            self.reveal.clear_in(seconds)
        self.waits.await_seats(self._seats_to_act(), self.seating.turn_seconds(pace), with_reminder=self.is_shared)
        takes_bets = self.between_rounds and self.state.open
        self.waits.await_deal(self.seating.betting_seconds(self.state, pace) if takes_bets else None)
        is_idle = self.between_rounds and self.waits.deal_at is None
        idle_seconds = _IDLE_SHARED_SECONDS if self.must_resume else _IDLE_IN_MEMORY_SECONDS
        self.waits.await_idleness(idle_seconds if is_idle else None)
        self._set_alarm()

    def _seats_to_act(self) -> list[int]:
        """A seat cannot act while its cards are being revealed. In seat order, it holds up those after it too."""
        round_, record, reveal = self.round, self.state.record, self.reveal
        if round_ is None or record is None or round_.over:
            return []
        unfinished = [
            index for index in range(len(round_.seats)) if round_.awaits(index) or reveal.is_dealing_to(index)
        ]
        if record.in_order and not round_.insuring:
            unfinished = unfinished[:1]
        return [index for index in unfinished if not reveal.is_dealing_to(index)]

    @property
    def _waits_can_end(self) -> bool:
        return self.server.online and not self._waits_are_paused

    def _set_alarm(self) -> None:
        times = self.reveal.times()
        if self._waits_can_end:
            times += self.waits.times()
        self._alarm.set(min(times, default=None), self._on_alarm)

    def _on_alarm(self) -> None:
        if self._alarm.overslept:
            self.restart_timers()
        if self.reveal.show_due_cards(self.server.settings.table.deal_delay_seconds):
            self._show()
        if self._waits_can_end:
            self._remind()
            if self.waits.time_is_up:
                self._waits_are_paused = True
                self._keeper.time_is_up(self)
        self._set_alarm()

    def _remind(self) -> None:
        seats = self.waits.take_seats_to_remind()
        if seats and self.audience:
            self.audience.remind([self.state.holders[index].user_id for index in seats])
