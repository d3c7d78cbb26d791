"""Stand-ins at the boundaries: time, randomness and the worker process."""

import asyncio
import heapq
import hmac
import itertools
import pickle
from datetime import UTC, datetime
from functools import cache

from blackjack.core.clock import Clock
from blackjack.engine.cards import NAMES
from blackjack.engine.shoe import full_shoe

START = datetime(2027, 3, 10, 12, tzinfo=UTC).timestamp()


class _Timer:
    def __init__(self, callback):
        self.callback = callback

    def cancel(self):
        self.callback = None


class FakeClock(Clock):
    def __init__(self, time=START):
        super().__init__()
        self.time = time
        """The wall clock. Setting it lets time pass with no timer run, as in a process that is stalled."""
        self._origin = time - 1000
        self.patience = None
        """How long to wait for background work, where a test keeps some of it hanging."""
        self._timers = []
        self._order = itertools.count()

    def now(self):
        return self.time

    def monotonic(self):
        return self.time - self._origin

    def step(self, seconds):
        """Move the wall clock alone, as a time server or the host does."""
        self.time += seconds
        self._origin += seconds

    def later(self, seconds, callback):
        timer = _Timer(callback)
        heapq.heappush(self._timers, (self.monotonic() + seconds, next(self._order), timer))
        return timer

    async def advance(self, seconds=0):
        """Run each timer that falls due, and the work that it starts."""
        end = self.monotonic() + seconds
        await self._idle()
        while self._timers and self._timers[0][0] <= end:
            at, _, timer = heapq.heappop(self._timers)
            if timer.callback:
                self.time = max(self.time, self._origin + at)
                timer.callback()
            if not self._timers or self._timers[0][0] > at:
                await self._idle()
        self.time = max(self.time, self._origin + end)

    async def _idle(self):
        await asyncio.sleep(0)
        while self.tasks:
            done, _ = await asyncio.wait(self.tasks, timeout=self.patience)
            await asyncio.sleep(0)
            if not done:
                return


class Stacker:
    """Takes the place of the shoe's HMAC, so that the next rounds dealt from a full shoe get chosen cards.

    A deal goes: each seat's first card, the upcard, each seat's second card, the hole card, then the draws.
    """

    def __init__(self):
        self._waiting = []
        self._streams = {}

    def __call__(self, names, decks=4):
        left, stream = bytearray(full_shoe(decks)), b""
        for name in names.split():
            index = left.index(NAMES.index(name if len(name) == 2 else _first_left(name, left)))
            stream += index.to_bytes(2)
            del left[index]
        self._waiting.append(stream)

    def digest(self, seed, message, algorithm):
        public, _, block = message.rpartition(b":")
        if (seed, public) not in self._streams:
            self._streams[seed, public] = self._waiting.pop(0) if self._waiting else b""
        chosen = self._streams[seed, public][32 * int(block) :][:32]
        return chosen + hmac.digest(seed, message, algorithm)[len(chosen) :]


def _first_left(rank, left):
    return next(NAMES[card] for card in left if NAMES[card][0] == rank)


@cache
def _run_once(call):
    job, arguments = pickle.loads(call)
    return job(*arguments)


def run_job(job, *arguments):
    return _run_once(pickle.dumps((job, arguments)))


async def run_job_inline(_worker, job, *arguments, keep_warm=False):
    return run_job(job, *arguments)
