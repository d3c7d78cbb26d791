"""Keeps the odds of each rule set in use. They are worked out one at a time, and no move waits for them."""

import asyncio
import logging

from blackjack.core.clock import Clock
from blackjack.core.refusals import CoachNotReady
from blackjack.engine.rules import Rules
from blackjack.odds.values import Odds, hand_tables_key
from blackjack.worker import jobs
from blackjack.worker.pool import Worker, WorkerError

log = logging.getLogger(__name__)

_MAX_QUEUE = 4
_PAUSE_AFTER_FAILURE_SECONDS = 30


class OddsCache:
    """The odds that the worker has worked out, and the rule sets that wait for it."""

    def __init__(self, worker: Worker, clock: Clock) -> None:
        self._worker = worker
        self._clock = clock
        self._odds: dict[Rules, Odds] = {}
        self._by_hand_tables: dict[Rules, Odds] = {}
        self._queue: dict[Rules, asyncio.Event] = {}
        self._working = False
        self._paused_until = 0.0

    def known(self, rules: Rules) -> Odds | None:
        """It starts no work, so it is safe inside a transaction."""
        return self._odds.get(rules)

    def prepare(self, rules: Rules) -> None:
        """Start work on these odds, unless they are known or under way."""
        if rules in self._odds or rules in self._queue or self._clock.monotonic() < self._paused_until:
            return
        if len(self._queue) >= _MAX_QUEUE:
            # The first is being worked on. Settings that change again and again push out the oldest after it.
            self._queue.pop(list(self._queue)[1]).set()
        self._queue[rules] = asyncio.Event()
        if not self._working:
            self._working = True
            self._clock.spawn(self._work())

    async def wait_for(self, rules: Rules) -> Odds:
        self.prepare(rules)
        if rules in self._queue:
            await self._queue[rules].wait()
        if rules not in self._odds:
            raise CoachNotReady
        return self._odds[rules]

    def learn(self, odds: Odds) -> None:
        """Rule sets share their large tables where they can, so that all of them fit in a few megabytes."""
        first = self._by_hand_tables.setdefault(hand_tables_key(odds.rules), odds)
        self._odds[odds.rules] = odds.with_hand_tables_of(first)

    async def _work(self) -> None:
        try:
            while self._queue:
                rules = next(iter(self._queue))
                try:
                    self.learn(await self._worker.run(jobs.analyse, rules))
                except Exception as error:
                    is_bug = not isinstance(error, WorkerError)
                    log.warning("The odds could not be worked out. Hints wait for another try.", exc_info=is_bug)
                    self._paused_until = self._clock.monotonic() + _PAUSE_AFTER_FAILURE_SECONDS
                finally:
                    self._queue.pop(rules).set()
        finally:
            self._working = False
