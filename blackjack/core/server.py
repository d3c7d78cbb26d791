"""One Discord server, apart from its tables."""

import asyncio
import logging
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

from blackjack.core.refusals import ServerBusy
from blackjack.core.runtime import Runtime
from blackjack.core.settings import overridden, read_overrides
from blackjack.engine.rules import CREDIT
from storage.book import Book
from storage.rows import Terms

log = logging.getLogger(__name__)
T = TypeVar("T")

DIRECT_MESSAGES = 0
"""The server id under which direct messages keep their wallets."""


class Server:
    """A server's settings, and the way to change its accounts. Its tables are in `tables/registry.py`."""

    def __init__(self, runtime: Runtime, server_id: int, stored_overrides: str | None) -> None:
        self.id = server_id
        self.runtime = runtime
        self.clock = runtime.clock
        self.queries = runtime.queries
        self.moderating = asyncio.Lock()
        """Held through each moderator's action and each deletion, which read before they write."""
        self.paused = False
        """No new bets, claims or gifts, while an action takes in every table."""
        self.on_balances: Callable[[Mapping[int, int]], None] = lambda balances: None
        """Hears the new balances after each `commit`, since they limit what a seated player can pay for."""
        self._shard = runtime.shards.of(server_id)
        usable, unusable = read_overrides(stored_overrides or "{}")
        if unusable:
            log.error("Server %d has stored settings that are not valid, and are ignored: %s", server_id, unusable)
        self.apply_overrides(usable)

    def apply_overrides(self, overrides: dict[str, Any]) -> None:
        self.overrides = overrides
        self.settings = overridden(self.runtime.defaults, overrides)
        economy = self.settings.economy
        self.terms = Terms(self.id, economy.starting_credits * CREDIT, economy.daily_hour)

    @property
    def online(self) -> bool:
        return self._shard in self.runtime.online_shards

    def refuse_if_paused(self) -> None:
        if self.paused:
            raise ServerBusy

    async def commit(self, user_ids: Collection[int], decide: Callable[[Book], T]) -> T:
        """Store what `decide` does to these users' accounts. It may be called again, so it changes nothing else."""
        result, balances = await self.runtime.ledger.run(
            self.terms, user_ids, lambda book: (decide(book), book.balances())
        )
        self.on_balances(balances)
        return result

    async def dry_run(self, user_ids: Collection[int], decide: Callable[[Book], T]) -> T:
        """What `commit` would return, with nothing stored."""
        return await self.runtime.ledger.dry_run(self.terms, user_ids, decide)
