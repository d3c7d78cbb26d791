"""The one writer. It gathers waiting changes into a batch and commits them together.

When `run` returns, the change is on disk. When it raises, the change was not stored and never will be. One
refused or broken item does not fail its neighbours.
"""

import asyncio
import logging
import secrets
import time
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct
from sqlalchemy import Connection, Executable, select
from sqlalchemy.exc import IntegrityError

from storage import working_set, writes
from storage.book import Book
from storage.database import Database, UncertainCommitError
from storage.errors import DuplicateError, UnavailableError
from storage.rows import Account, Row, Terms
from storage.schema import servers

log = logging.getLogger(__name__)
T = TypeVar("T")

MAX_BATCH = 500
MAX_WAITING = 20_000
_BUSY_BATCH = 4
_BUSY_INTERVAL_SECONDS = 0.04


class _Item(Struct):
    """One caller's change, waiting for its batch, and what came of deciding it."""

    terms: Terms
    user_ids: Collection[int]
    decide: Callable[[Book], Any]
    alone: bool
    answer: "asyncio.Future[Any]"
    result: Any = None
    error: Exception | None = None


class Ledger:
    """The queue of changes to the books, and the task that commits them in batches."""

    def __init__(self, database: Database, now: Callable[[], float]) -> None:
        self.on_commit: Callable[[float], None] = lambda seconds: None
        self._database = database
        self._now = now
        self._waiting: deque[_Item] = deque()
        self._writer: asyncio.Task[None] | None = None
        self._in_doubt = False
        self._failing = False

    async def run(self, terms: Terms, user_ids: Collection[int], decide: Callable[[Book], T], alone: bool = False) -> T:
        """Store what `decide` writes in the Book. It may be called again, so it must change nothing else.

        It can use the accounts of `user_ids` only. With `alone`, no other item shares its batch.
        """
        if self._in_doubt or len(self._waiting) >= MAX_WAITING:
            raise UnavailableError("The database is not keeping up.")
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Item(terms, user_ids, decide, alone, answer))
        if self._writer is None:
            self._writer = asyncio.create_task(self._write_waiting())
        return await answer

    async def dry_run(self, terms: Terms, user_ids: Collection[int], decide: Callable[[Book], T]) -> T:
        """What `run` would return, with nothing stored."""
        wanted = {terms.server_id: set(user_ids)}
        load = partial(working_set.load, secret=self._database.secret, wanted=wanted, lock=False)
        loaded = await self._database.read(load)
        return decide(Book(loaded[terms.server_id], terms, self._now()))

    async def drain(self) -> None:
        while self._writer is not None:
            await asyncio.shield(self._writer)

    async def abandon(self) -> None:
        """Stop waiting for a database that does not answer. Nothing unanswered was ever shown."""
        if writer := self._writer:
            writer.cancel()
            await asyncio.wait([writer])

    async def _write_waiting(self) -> None:
        waiting = self._waiting
        try:
            while waiting:
                batch = self._take_batch()
                started = time.perf_counter()
                await self._commit(batch)
                seconds = time.perf_counter() - started
                self.on_commit(seconds)
                if len(batch) + len(waiting) >= _BUSY_BATCH and len(waiting) < MAX_BATCH:
                    # A batch costs nearly the same whatever its size, so under load let the next one fill.
                    await asyncio.sleep(max(_BUSY_INTERVAL_SECONDS - seconds, 0))
        finally:
            self._writer = None

    async def _commit(self, batch: list[_Item]) -> None:
        mark = secrets.randbits(62)
        try:
            try:
                await self._database.write(partial(self._write, batch, mark))
            except UncertainCommitError:
                if not await self._went_through(batch[0].terms.server_id, mark):
                    raise
        except UnavailableError as error:
            if not self._failing:
                log.error("Moves are refused until this clears. %s", error)
            self._failing = True
            self._refuse([*batch, *self._take_waiting()], str(error))
            return
        except Exception as error:
            if len(batch) > 1:
                # The database does not say whose row it refused, so each item gets a transaction of its own.
                for item in batch:
                    await self._commit([item])
                return
            repeated = isinstance(error, IntegrityError) and "unique" in str(error.orig).lower()
            batch[0].error = DuplicateError("This change is already stored.") if repeated else error
        if self._failing:
            log.info("The database is back.")
            self._failing = False
        for item in batch:
            if item.answer.done():
                continue
            if item.error is None:
                item.answer.set_result(item.result)
            else:
                item.answer.set_exception(item.error)

    async def _went_through(self, server_id: int, mark: int) -> bool:
        """Wait for the database to say what became of a commit. Later changes are refused meanwhile."""
        stored = select(servers.c.batch).where(servers.c.server_id == server_id)
        try:
            while True:
                try:
                    return await self._database.write(lambda c: bool(c.scalar(stored) == mark))
                except UnavailableError:
                    self._in_doubt = True
                    self._refuse(self._take_waiting(), "The database is not answering.")
                    await asyncio.sleep(0.5)
        finally:
            self._in_doubt = False

    def _take_batch(self) -> list[_Item]:
        waiting = self._waiting
        batch = [waiting.popleft()]
        if not batch[0].alone:
            while waiting and len(batch) < MAX_BATCH and not waiting[0].alone:
                batch.append(waiting.popleft())
        return batch

    def _take_waiting(self) -> list[_Item]:
        items = list(self._waiting)
        self._waiting.clear()
        return items

    @staticmethod
    def _refuse(items: Iterable[_Item], why: str) -> None:
        for item in items:
            if not item.answer.done():
                item.answer.set_exception(UnavailableError(why))

    def _write(self, batch: Sequence[_Item], mark: int, connection: Connection) -> None:
        """Decide each item on what the ones before it left, then write all that was not refused."""
        wanted: dict[int, set[int]] = defaultdict(set)
        for item in batch:
            wanted[item.terms.server_id].update(item.user_ids)
        loaded = working_set.load(connection, self._database.secret, wanted, lock=True)
        before = {server_id: working.server_row for server_id, working in loaded.items()}
        now = self._now()
        rows: list[Row] = []
        statements: list[Executable] = []
        accounts: dict[tuple[int, int], Account] = {}
        for item in batch:
            server_id = item.terms.server_id
            book = Book(loaded[server_id], item.terms, now)
            try:
                item.result, item.error = item.decide(book), None
            except Exception as error:
                item.error = error
                continue
            for user_id, account in book.close().items():
                accounts[user_id, server_id] = account
            rows += book.rows
            statements += book.statements
        if all(item.error for item in batch):
            return
        rows += accounts.values()
        marked = loaded[batch[0].terms.server_id].server_row
        marked.batch = mark
        for server_id, working in loaded.items():
            if working.server_row is marked or working.server_row != before[server_id]:
                rows.append(working.server_row)
        writes.store(connection, rows)
        for statement in statements:
            connection.execute(statement)
