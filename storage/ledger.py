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
from msgspec.structs import astuple
from sqlalchemy import Connection, Executable, Select, bindparam, select
from sqlalchemy.exc import IntegrityError

from storage import writes
from storage.book import Book, Page, digest
from storage.database import Database, UncertainCommitError
from storage.errors import DuplicateError, UnavailableError
from storage.rows import Account, Season, ServerRow, Terms, Tombstone
from storage.schema import accounts, seasons, servers, tombstones

log = logging.getLogger(__name__)
T = TypeVar("T")

MAX_BATCH = 500
MAX_WAITING = 20_000
_MAX_PARAMETERS = 5_000
_BUSY_BATCH = 4
_BUSY_INTERVAL_SECONDS = 0.04

_SERVERS = select(servers).where(servers.c.server_id.in_(bindparam("ids"))).order_by(servers.c.server_id)
# Whoever holds a server's row may write its accounts, even those that do not exist yet.
_LOCK_SERVERS = _SERVERS.with_for_update()
_ACCOUNTS = select(accounts).where(accounts.c.user_id.in_(bindparam("ids")))
_TOMBSTONES = select(tombstones).where(tombstones.c.digest.in_(bindparam("ids")))
_SEASONS = select(seasons).where(seasons.c.server_id.in_(bindparam("ids")))


class _Item(Struct):
    terms: Terms
    user_ids: Collection[int]
    decide: Callable[[Book], Any]
    alone: bool
    answer: "asyncio.Future[Any]"
    result: Any = None
    error: Exception | None = None


class Ledger:
    def __init__(self, database: Database, now: Callable[[], float]) -> None:
        self.on_commit: Callable[[float], None] = lambda seconds: None
        self._database = database
        self._now = now
        self._waiting: deque[_Item] = deque()
        self._writer: asyncio.Task[None] | None = None
        self._in_doubt = False
        self._failing = False

    async def run(self, terms: Terms, user_ids: Collection[int], decide: Callable[[Book], T], alone: bool = False) -> T:
        """Store what `decide` writes in the Book. It may be called again, so it must change nothing else."""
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
        pages = await self._database.read(lambda connection: self._load(connection, wanted, lock=False))
        return decide(Book(pages[terms.server_id], terms, self._now()))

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
                batch = [waiting.popleft()]
                while waiting and len(batch) < MAX_BATCH and not (batch[0].alone or waiting[0].alone):
                    batch.append(waiting.popleft())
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
        wanted: dict[int, set[int]] = defaultdict(set)
        for item in batch:
            wanted[item.terms.server_id].update(item.user_ids)
        pages = self._load(connection, wanted, lock=True)
        loaded = {server_id: page.server for server_id, page in pages.items()}
        now = self._now()
        rows: dict[writes.Put, list[writes.Row]] = defaultdict(list)
        statements: list[Executable] = []
        changed: dict[tuple[int, int], Account] = {}
        for item in batch:
            server_id = item.terms.server_id
            book = Book(pages[server_id], item.terms, now)
            try:
                item.result, item.error = item.decide(book), None
            except Exception as error:
                item.error = error
                continue
            for user_id, account in book.close().items():
                changed[user_id, server_id] = account
            for put, new in book.rows.items():
                rows[put] += new
            statements += book.statements
        if all(item.error for item in batch):
            return
        rows[writes.ACCOUNT] = [astuple(account) for account in changed.values()]
        marked = pages[batch[0].terms.server_id].server
        marked.batch = mark
        rows[writes.SERVER] = [
            astuple(page.server)
            for server_id, page in pages.items()
            if page.server is marked or page.server != loaded[server_id]
        ]
        for put, new in rows.items():
            if new:
                put.run(connection, new)
        for statement in statements:
            connection.execute(statement)

    def _load(self, connection: Connection, wanted: dict[int, set[int]], lock: bool) -> dict[int, Page]:
        secret = self._database.secret
        found = _fetch(connection, _LOCK_SERVERS if lock else _SERVERS, sorted(wanted))
        pages = {row[0]: Page(ServerRow(*row), secret) for row in found}
        if missing := sorted(wanted.keys() - pages.keys()):
            if lock:
                writes.NEW_SERVER.run(connection, [astuple(ServerRow(server_id)) for server_id in missing])
                return self._load(connection, wanted, lock)
            pages |= {server_id: Page(ServerRow(server_id), secret) for server_id in missing}

        behind = set()
        for server_id, user_ids in wanted.items():
            pages[server_id].accounts = dict.fromkeys(user_ids)
        for row in _fetch(connection, _ACCOUNTS, list(set().union(*wanted.values()))):
            account = Account(*row)
            page = pages.get(account.server_id)
            if page and account.user_id in page.accounts:
                page.accounts[account.user_id] = account
                if account.season < page.server.season:
                    behind.add(account.server_id)

        unknown = {
            digest(secret, server_id, user_id): user_id
            for server_id, page in pages.items()
            for user_id, account in page.accounts.items()
            if account is None
        }
        for row in _fetch(connection, _TOMBSTONES, list(unknown)):
            pages[row.server_id].tombstones[unknown[row.digest]] = Tombstone(*row)
            behind.add(row.server_id)
        for row in _fetch(connection, _SEASONS, list(behind)):
            pages[row.server_id].seasons[row.season] = Season(*row)
        return pages


def _fetch(connection: Connection, query: Select[*tuple[Any, ...]], ids: list[int]) -> list[Any]:
    rows: list[Any] = []
    for start in range(0, len(ids), _MAX_PARAMETERS):
        rows += connection.execute(query, {"ids": ids[start : start + _MAX_PARAMETERS]}).all()
    return rows
