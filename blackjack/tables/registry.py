"""The tables of one server that are in memory, and who sits where."""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from blackjack.core.refusals import Overloaded
from blackjack.core.server import Server
from blackjack.core.settled import RoundRecorder
from blackjack.engine.round import Round
from blackjack.tables.change import TableChange
from blackjack.tables.handle import TableHandle
from blackjack.tables.kinds import format_of
from blackjack.tables.live.table import Keeper, Table
from blackjack.tables.stored import TableKind, TableState, decode_table, new_seed

log = logging.getLogger(__name__)

MAX_TABLES = 20_000
"""In one process."""


class Tables:
    """Finds, loads and evicts one server's tables. `commit.py` is the one way to change them."""

    def __init__(
        self, server: Server, recorders: Sequence[RoundRecorder], keeper: Callable[["Tables"], Keeper]
    ) -> None:
        self.server = server
        self.recorders = recorders
        self.by_key: dict[str, Table] = {}
        self._seats: dict[int, Table] = {}
        self._keeper = keeper(self)
        server.on_balances = self.note_balances

    def of_player(self, user_id: int) -> Table | None:
        """Where a user has a seat, or a solo hand whose results are not shown yet."""
        if table := self._seats.get(user_id):
            return table
        solo = self.by_key.get(TableKind.SOLO.key(user_id))
        return solo if solo and solo.has_cards(user_id) else None

    def in_memory(self) -> Iterable[TableHandle]:
        return self.by_key.values()

    def knowing(self, *user_ids: int) -> list[Table]:
        wanted = set(user_ids)
        return [table for table in self.by_key.values() if wanted & table.state.user_ids()]

    def in_play(self, channel_id: int | None = None) -> list[Table]:
        """Those with cards out or seats taken, in one channel or in all."""
        return [table for table in self.by_key.values() if table.must_resume and channel_id in (None, table.channel_id)]

    async def load(self, key: str, channel_id: int) -> Table:
        """The table with this key, which may be an empty one. Only an idle solo table is ever out of memory."""
        if table := self.by_key.get(key):
            return table
        server = self.server
        if server.runtime.table_count >= MAX_TABLES:
            raise Overloaded
        state, round_ = TableState(), None
        if not format_of(key).seating.is_shared and (row := await server.queries.table(server.id, key)):
            try:
                state, round_ = decode_table(row.state)
                channel_id = row.channel_id
            except ValueError:
                log.warning("Idle table %s in server %d is damaged, and starts afresh.", key, server.id)
        return self.by_key.get(key) or self.add(key, channel_id, state, round_, {})

    def add(
        self, key: str, channel_id: int, state: TableState, round_: Round | None, balances: dict[int, int]
    ) -> Table:
        if state.era != self.server.runtime.database.era:
            state.seed = new_seed()
        table = self.by_key[key] = Table(self._keeper, key, channel_id, state, round_, balances)
        self.server.runtime.table_count += 1
        self._seats |= dict.fromkeys(_seated_at(table), table)
        return table

    def evict(self, table: Table) -> None:
        del self.by_key[table.key]
        self.server.runtime.table_count -= 1
        # The two refer to each other, and this frees both without waiting for the collector.
        table.audience = None

    def adopt(self, table: Table, change: TableChange) -> None:
        """Let a table take on a committed change, and keep track of who sits at it."""
        for user_id in _seated_at(table):
            if self._seats.get(user_id) is table:
                del self._seats[user_id]
        table.adopt(change)
        for user_id in _seated_at(table):
            self._seats[user_id] = table

    def note_balances(self, balances: Mapping[int, int], apart_from: Collection[Table] = ()) -> None:
        for user_id, balance in balances.items():
            table = self.of_player(user_id)
            if table and table not in apart_from:
                table.note_balance(user_id, balance)


def _seated_at(table: Table) -> Collection[int]:
    """A shared table's players, and those who have left it with a hand still to be paid."""
    if not table.is_shared or not table.state.open:
        return ()
    return table.state.players.keys() | table.stakes.at_stake(table.state, table.round).keys()
