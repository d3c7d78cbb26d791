"""The changes to a table that nobody asks for: timeouts, closing when idle, and remembering its message."""

import logging

from blackjack.engine.hands import Move
from blackjack.tables import dealing
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_table, store
from blackjack.tables.live.table import Table
from blackjack.tables.phases import Phase
from blackjack.tables.registry import Tables
from storage.errors import UnavailableError

log = logging.getLogger(__name__)


class Unattended:
    """Stores, in the background, what one server's tables ask it to. It is their Keeper."""

    def __init__(self, tables: Tables) -> None:
        self.server = tables.server
        self._tables = tables

    def time_is_up(self, table: Table) -> None:
        has_only_idled = self.server.clock.is_due(table.waits.idle_at) and not table.must_resume
        if not has_only_idled:
            self.server.clock.spawn(self._time_out(table))
        elif table.changes_waiting:
            table.restart_timers()
            table.timeout_ended()
        else:
            self._tables.evict(table)

    def store_message_id(self, table: Table) -> None:
        """It is stored at once only if a restart would need it, and otherwise with the table's next change."""
        if table.must_resume:
            self.server.clock.spawn(self._store_message_id(table))

    async def _time_out(self, table: Table) -> None:
        def act(change: TableChange) -> None:
            move = Move.DECLINE if table.phase is Phase.INSURANCE else Move.STAND_ALL
            for index in table.waits.overdue_seats():
                dealing.play(change, index, move, timed_out=True)
            if self.server.clock.is_due(table.waits.deal_at):
                change.seating.betting_ended(change)
            elif self.server.clock.is_due(table.waits.idle_at):
                change.seating.close(change)

        try:
            await change_table(self._tables, table, act)
        except Exception as error:
            table.restart_timers()
            if not isinstance(error, UnavailableError):
                raise
        finally:
            table.timeout_ended()

    async def _store_message_id(self, table: Table) -> None:
        async with table.lock:
            if table.state.message_id != table.message_id and table.state.open:
                try:
                    await self.server.commit((), lambda book: store(book, table, table.state))
                except UnavailableError:
                    log.debug("The message of table %s will be stored with its next move.", table.key)
