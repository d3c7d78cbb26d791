"""An open database: one writing connection, a few reading ones, and errors that name their fix."""

import asyncio
import contextvars
import logging
import re
import secrets
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

from sqlalchemy import Connection, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import migrate, writes
from storage.backends.base import Backend, Shards
from storage.backends.postgres import Postgres
from storage.backends.sqlite import Sqlite
from storage.errors import InUseError, NoDataError, StorageError, UnavailableError, unusable
from storage.maintenance import backups
from storage.schema import meta

log = logging.getLogger(__name__)
T = TypeVar("T")

_NOT_A_SLASH = re.compile(r'[\x00-\x1f"]' if sys.platform == "win32" else r'[\x00-\x1f"\\]')
"""What TOML and .env make of a backslash and the letter after it. Only Windows takes a backslash itself."""
_CHECK_AT_START_BYTES = 200_000_000
_UPGRADE_BACKUPS_KEPT = 3
_CLAIM_SECONDS = 15
_CLOSE_SECONDS = 1
_QUIET_SECONDS = 1
"""A checkpoint comes this long after the last commit."""
_BUSY_SECONDS = 10
"""While commits keep coming, there is a checkpoint this often."""


class UncertainCommitError(UnavailableError):
    """The commit itself failed, so the database may hold the change after all."""


def backend_for(url: str, folder: Path) -> Backend:
    """A relative SQLite path starts from `folder`."""
    if url.startswith("postgres"):
        return Postgres(url)
    path = _sqlite_path(url, folder)
    # A database that already has such a name is still the host's data.
    if url.startswith("sqlite") and _NOT_A_SLASH.search(unquote(url)) and not (path and path.is_file()):
        raise StorageError("`storage.url` has a backslash in it. Write / instead, as in sqlite:///data/blackjack.db.")
    if path:
        return Sqlite(path)
    raise StorageError(
        "`storage.url` must look like sqlite:///data/blackjack.db or postgresql://user:password@host/database."
    )


def _sqlite_path(url: str, folder: Path) -> Path | None:
    with suppress(ArgumentError, ValueError, RuntimeError):
        parsed = make_url(url)
        if parsed.get_backend_name() == "sqlite" and parsed.database and parsed.database != ":memory:":
            return (folder / Path(parsed.database).expanduser()).absolute()
    return None


class Database:
    """The connections to one database. Writes take turns on one of them, and reads never wait for those."""

    def __init__(self, backend: Backend, claim: Shards | None) -> None:
        self.backend = backend
        self.is_new = False
        self.secret = b""
        self.era = ""
        """Changes whenever the data may have been put back in time, so that its seeds may be known."""
        self.lost_claim: InUseError | None = None
        """Set for good if another process took these shards while the connection was down."""
        self._claim = claim
        self._connection: AsyncConnection | None = None
        self._writing = asyncio.Lock()
        self._committed_at = 0.0
        self._checkpoints: asyncio.Task[None] | None = None
        self._context = contextvars.copy_context()
        """Checkpoints run in this, as they are no part of the request that happened to write last."""

    @classmethod
    async def open(
        cls, backend: Backend, claim: Shards | None, create: bool = True, back_up: bool = True
    ) -> "Database":
        """With a claim, no other process may serve those shards, and an older database is migrated."""
        database = cls(backend, claim)
        try:
            backend.prepare(create, claim)
            await database._check_and_migrate(create, back_up)
        except BaseException:
            await database.aclose()
            raise
        return database

    async def aclose(self) -> None:
        if self._checkpoints:
            # Under the lock, so that no checkpoint is cut short.
            async with self._writing:
                self._checkpoints.cancel()
        await self.checkpoint()
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSE_SECONDS if self.backend.patience_seconds else None):
                await self._disconnect()
                await self.backend.aclose()

    async def read(self, query: Callable[[Connection], T]) -> T:
        self.backend.check_present()
        with self._explained():
            async with asyncio.timeout(self.backend.patience_seconds), self.backend.reader.connect() as connection:
                return await connection.run_sync(query)

    async def read_at_one_instant(self, queries: Callable[[Connection], T]) -> T:
        def read(connection: Connection) -> T:
            self.backend.begin_snapshot(connection)
            return queries(connection)

        return await self.read(read)

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[AsyncConnection]:
        """For long reads: once it has begun, it has no time limit."""
        self.backend.check_present()
        with self._explained():
            async with (
                asyncio.timeout(self.backend.patience_seconds) as limit,
                self.backend.reader.connect() as connection,
            ):
                await connection.run_sync(self.backend.begin_snapshot)
                limit.reschedule(None)
                yield connection

    async def write(self, change: Callable[[Connection], T]) -> T:
        async with self.transaction(self.backend.patience_seconds) as connection:
            return await connection.run_sync(change)

    @asynccontextmanager
    async def transaction(self, limit_seconds: float | None = None) -> AsyncIterator[AsyncConnection]:
        """The commit has a time limit of its own, as only a failure there leaves the outcome in doubt."""
        with self._explained():
            async with asyncio.timeout(limit_seconds) as limit, self._writing:
                self.backend.check_present()
                try:
                    connection = self._connection or await self._connect()
                    await connection.begin()
                    yield connection
                    limit.reschedule(None)
                    await self._commit(connection)
                except BaseException:
                    await self._roll_back()
                    raise

    async def checkpoint(self) -> None:
        """Try to bring every commit into the database's own file. They are safe in its log meanwhile."""
        if self.backend.needs_checkpoint:
            async with self._writing:
                try:
                    with self._explained():
                        await self.backend.checkpoint(self._connection or await self._connect())
                except (UnavailableError, OSError) as error:
                    log.debug("The checkpoint waits. %s", error)

    async def compact(self) -> None:
        """Rewrite the file, with no trace of what was erased. It takes long, and so is not for a bot in play."""
        async with self._writing:
            with self._explained():
                await (self._connection or await self._connect()).run_sync(self.backend.compact)

    async def begin_era(self) -> None:
        """Call this when a copy of the data will be played on, since that reveals the seeds stored here."""
        self.era = await self.write(_new_era)

    async def recall(self, key: str) -> str | None:
        value: str | None = await self.read(lambda c: c.scalar(select(meta.c.value).where(meta.c.key == key)))
        return value

    async def remember(self, key: str, value: str) -> None:
        await self.write(lambda connection: writes.set_meta(connection, key, value))

    async def ping(self) -> None:
        """Prove that a write could go through, claiming the shards again if the connection was lost."""
        await self.write(lambda connection: connection.scalar(select(1)))

    async def check_integrity(self) -> None:
        if self.backend.path:
            verdict = await self.read(lambda c: c.exec_driver_sql("PRAGMA quick_check(1)").scalar())
            if verdict != "ok":
                raise StorageError(
                    f"{self.backend.location} is damaged. Restore a backup: `blackjack-bot restore FILE`."
                )

    async def _check_and_migrate(self, create: bool, back_up: bool) -> None:
        location, path = self.backend.location, self.backend.path
        state = await self.read(lambda connection: migrate.inspect(connection, location))
        self.is_new = state is migrate.State.EMPTY
        if self.is_new:
            await self.read(self.backend.check_may_create)
            if not create:
                raise NoDataError(f"{location} holds no data of this bot. Check `storage.url`.")
        if self._claim:
            if path and path.stat().st_size < _CHECK_AT_START_BYTES:
                await self.check_integrity()
            # A migration has no time limit, so a server that stops answering must be met before it.
            async with self.transaction(_CLAIM_SECONDS):
                pass
            is_older = state is migrate.State.OLDER
            if is_older:
                log.info(
                    "Upgrading the data to revision %s, which earlier releases cannot open.", migrate.revisions()[-1]
                )
            await self._start(back_up=back_up and is_older)
        elif state is migrate.State.OLDER:
            raise StorageError(f"{location} is from an older release. Start the bot once to upgrade it.")
        self.secret = bytes.fromhex(await self.recall("secret") or "")
        self.era = await self.recall("era") or ""

    async def _start(self, back_up: bool) -> None:
        """Migrate the data, after a backup if one is asked for and the database is a file."""
        path = self.backend.path if back_up else None
        if path:
            # With a label of its own, an upgrade that keeps failing pushes out no earlier upgrade's backup.
            label = f"{backups.BEFORE_UPGRADE}-{migrate.revisions()[-1]}"
            log.info("Backed it up first, to %s", await backups.rotate(path, label, _UPGRADE_BACKUPS_KEPT))
        async with self.transaction() as connection:
            await connection.run_sync(self._migrate)
        await self.checkpoint()
        if path:
            backups.prune(path, backups.BEFORE_UPGRADE, _UPGRADE_BACKUPS_KEPT)

    def _migrate(self, connection: Connection) -> None:
        self.backend.begin_migration(connection)
        if migrate.inspect(connection, self.backend.location) is not migrate.State.CURRENT:
            migrate.upgrade(connection)
        writes.set_meta_once(connection, "secret", secrets.token_hex(32))
        # Every start is a change, so the database differs from any copy that was taken while the bot was stopped.
        writes.set_meta(connection, "started_at", f"{time.time():.0f}")
        if self.backend.went_back(connection):
            _new_era(connection)

    async def _commit(self, connection: AsyncConnection) -> None:
        try:
            with self._explained(UncertainCommitError):
                async with asyncio.timeout(self.backend.patience_seconds):
                    await self.backend.commit(connection)
        finally:
            self._committed_at = time.monotonic()
            if self.backend.needs_checkpoint and (self._checkpoints is None or self._checkpoints.done()):
                self._checkpoints = asyncio.create_task(self._checkpoint_soon(), context=self._context)

    async def _checkpoint_soon(self) -> None:
        while self.backend.needs_checkpoint:
            latest = time.monotonic() + _BUSY_SECONDS
            await asyncio.sleep(_QUIET_SECONDS)
            while (wait := min(self._committed_at + _QUIET_SECONDS, latest) - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            await self.checkpoint()

    async def _connect(self) -> AsyncConnection:
        if self.lost_claim:
            raise UnavailableError(str(self.lost_claim))
        connection = await self.backend.writer.connect()
        try:
            await connection.run_sync(self.backend.admit, self._claim)
        except BaseException as error:
            await connection.invalidate()
            await connection.close()
            if isinstance(error, InUseError) and self.secret:
                self.lost_claim = error
                raise UnavailableError(str(error)) from None
            raise
        self._connection = connection
        return connection

    async def _roll_back(self) -> None:
        if connection := self._connection:
            # SQLAlchemy would reconnect an invalidated connection by itself, without the claim.
            with suppress(SQLAlchemyError, OSError):
                transaction = connection.get_transaction()
                active = transaction is not None and transaction.is_active
                await asyncio.wait_for(connection.rollback(), self.backend.patience_seconds)
                if active and not connection.invalidated:
                    return
            await self._disconnect()

    async def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(SQLAlchemyError, OSError):
                await connection.invalidate()
                await connection.close()

    @contextmanager
    def _explained(self, kind: type[UnavailableError] = UnavailableError) -> Iterator[None]:
        try:
            yield
        except PoolTimeoutError:
            raise kind(f"{self.backend.location} is too busy to answer.") from None
        except StorageError:
            raise
        except Exception as error:
            cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
            if fix := self.backend.explain(cause):
                raise unusable(self.backend.location, cause, fix, kind) from error
            raise


def _new_era(connection: Connection) -> str:
    era = secrets.token_hex(8)
    writes.set_meta(connection, "era", era)
    return era
