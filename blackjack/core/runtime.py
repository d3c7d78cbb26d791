"""What all the servers of one process share."""

from collections.abc import Callable

from blackjack.core.clock import Clock
from blackjack.core.odds_cache import OddsCache
from blackjack.core.settings import Settings
from blackjack.worker.pool import Worker
from storage.backends.base import Shards
from storage.database import Database
from storage.ledger import Ledger
from storage.queries import Queries


class Runtime:
    """The database, the clock and the worker of one process, and whether it is taking on play."""

    def __init__(self, database: Database, defaults: Settings, shards: Shards, clock: Clock) -> None:
        self.database = database
        self.defaults = defaults
        self.shards = shards
        self.clock = clock
        self.ledger = Ledger(database, clock.now)
        self.queries = Queries(database)
        self.worker = Worker(clock.later)
        self.odds = OddsCache(self.worker, clock)
        self.online_shards: set[int] = set()
        """Timers run only where players can reach the bot."""
        self.table_count = 0
        self.stopping = False
        self.is_behind: Callable[[], bool] = lambda: False
        """Whether the process is too far behind to take on new rounds."""
