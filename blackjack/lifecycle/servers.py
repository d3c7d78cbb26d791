"""All the servers of one process."""

from collections.abc import Iterable, Iterator

from blackjack.core.runtime import Runtime
from blackjack.core.server import Server
from blackjack.learning.feats import record_feats
from blackjack.learning.review import record_slips
from blackjack.learning.skill import record_decisions
from blackjack.tables.live.table import Table
from blackjack.tables.registry import Tables
from blackjack.tables.unattended import Unattended
from blackjack.wallets import seasons
from blackjack.wallets.own_limits import record_play
from blackjack.wallets.statistics import record_results

ROUND_RECORDERS = (record_results, record_play, record_decisions, record_slips, record_feats)
"""Whatever keeps count of play. Each takes every settled round, in the transaction that pays it."""


class Servers:
    """Finds each server and its tables, bringing them into memory on first use."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self._stored_overrides: dict[int, str] = {}
        self._tables: dict[int, Tables] = {}

    async def load_settings(self) -> None:
        """Read every server's own settings at the start, so that none has to be waited for later."""
        stored = await self.runtime.queries.overrides()
        owns = self.runtime.shards.owns
        self._stored_overrides = {server_id: text for server_id, text in stored.items() if owns(server_id)}

    def get(self, server_id: int) -> Server:
        return self.tables_of(server_id).server

    def tables_of(self, server_id: int) -> Tables:
        tables = self._tables.get(server_id)
        if tables is None:
            server = Server(self.runtime, server_id, self._stored_overrides.pop(server_id, None))
            tables = self._tables[server_id] = Tables(server, ROUND_RECORDERS, keeper=Unattended)
            if server.settings.economy.monthly_seasons:
                self.runtime.clock.spawn(seasons.schedule(server))
        return tables

    def in_memory(self) -> Iterable[Tables]:
        return self._tables.values()

    def every_table(self) -> Iterator[Table]:
        for tables in self.in_memory():
            yield from tables.by_key.values()

    def set_online(self, shard: int, online: bool) -> None:
        runtime = self.runtime
        if not online:
            runtime.online_shards.discard(shard)
        elif shard not in runtime.online_shards and not runtime.stopping:
            runtime.online_shards.add(shard)
            for table in self.every_table():
                if runtime.shards.of(table.server.id) == shard:
                    table.restart_timers()

    def stop(self) -> None:
        """Open rounds stay as they are stored, for the next start."""
        self.runtime.stopping = True
        self.runtime.online_shards.clear()
        for table in self.every_table():
            table.stop()
