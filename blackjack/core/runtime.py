"""What every server's room shares within one process."""

from collections.abc import Callable

from blackjack.core.clock import Clock
from blackjack.core.odds_cache import Coach
from blackjack.core.settings import Settings
from blackjack.worker.pool import Worker
from storage.backends.base import Shards
from storage.database import Database
from storage.ledger import Ledger
from storage.queries import Records

MAX_TABLES = 20_000


class House:
    def __init__(self, database: Database, defaults: Settings, shards: Shards, clock: Clock) -> None:
        self.database = database
        self.defaults = defaults
        self.shards = shards
        self.clock = clock
        self.ledger = Ledger(database, clock.now)
        self.records = Records(database)
        self.worker = Worker(clock.later)
        self.coach = Coach(self.worker, clock)
        self.online_shards: set[int] = set()
        """Timers run only where players can reach the bot."""
        self.table_count = 0
        self.stopping = False
        self.is_behind: Callable[[], bool] = lambda: False
        """Whether the process is too far behind to take on new rounds."""
