"""SQLite in WAL mode with full syncs."""

import asyncio
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import aclosing, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, event
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from storage.backends.base import Backend, Shards
from storage.backends.sqlite_file import SqliteFile
from storage.errors import NoDataError, StorageError, fix_for
from storage.maintenance import backups

_BUSY_SECONDS = 1.0
"""Short enough to refuse a move within Discord's three seconds."""
_CHECKPOINT_BUSY_SECONDS = 0.05
"""Moves wait while a checkpoint waits for a reader, so it gives up soon."""

_WRITER_PRAGMAS = (
    "synchronous=FULL",
    "secure_delete=ON",
    "cache_size=-12000",
    # A longer log lets one checkpoint stand for more writes of the same busy pages.
    "wal_autocheckpoint=16000",
)

_FIXES = {
    sqlite3.SQLITE_BUSY: "Close the other program that is writing to it.",
    sqlite3.SQLITE_LOCKED: "Close the other program that is writing to it.",
    sqlite3.SQLITE_FULL: "Free some disk space.",
    sqlite3.SQLITE_IOERR: "Check that its disk works and has free space.",
    sqlite3.SQLITE_READONLY: "Let this user write to the file and its folder.",
    sqlite3.SQLITE_CANTOPEN: "Let this user write to the file and its folder.",
    sqlite3.SQLITE_CORRUPT: "It is damaged: put back a backup with `blackjack-bot restore FILE`.",
    sqlite3.SQLITE_NOTADB: "It is damaged: put back a backup with `blackjack-bot restore FILE`.",
}


@contextmanager
def writing_beside(path: Path) -> Iterator[None]:
    """Puts a failure of the file system into words."""
    try:
        yield
    except OSError as error:
        place = path if error.filename == str(path) else path.parent
        raise StorageError(
            f"Cannot write to {place} ({error.strerror}). {fix_for(error)}, or choose another place in `storage.url`."
        ) from None


class Sqlite(Backend):
    """A database in one file, which one bot at a time may run on."""

    path: Path

    def __init__(self, path: Path) -> None:
        self.path = path
        self.location = str(path)
        self.writer = self._engine(1, *_WRITER_PRAGMAS)
        self.reader = self._engine(4, "query_only=ON")
        event.listen(self.writer.sync_engine, "begin", self._begin)
        self._file = SqliteFile(path)
        self._changes_at_begin = 0
        self._log_has_commits = False

    def prepare(self, create: bool, claim: Shards | None) -> None:
        with writing_beside(self.path):
            if not create and not self.path.is_file():
                self._file.refuse_if_data_was_here()
                raise NoDataError(f"There is no database at {self.path}. Check `storage.url` or the folder.")
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if claim:
                self._file.lock()
            self._file.open()

    def admit(self, connection: Connection, claim: Shards | None) -> None:
        if claim:
            # Through the driver, as the journal mode cannot change inside a transaction.
            _pragmas(["journal_mode=WAL", "journal_size_limit=134217728"], connection.connection)
            self._file.guard()

    def begin_migration(self, connection: Connection) -> None:
        """Every transaction already holds the write lock."""

    def begin_snapshot(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    def explain(self, error: BaseException) -> str | None:
        return _FIXES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)

    def went_back(self, connection: Connection) -> bool:
        mark = connection.exec_driver_sql("PRAGMA user_version").scalar_one()
        previous_mark = connection.exec_driver_sql("PRAGMA application_id").scalar_one()
        with writing_beside(self.path):
            return self._file.went_back(mark, previous_mark)

    def check_present(self) -> None:
        self._file.check_in_place()

    def check_may_create(self, connection: Connection) -> None:
        with writing_beside(self.path):
            self._file.refuse_if_data_was_here()

    async def commit(self, connection: AsyncConnection) -> None:
        # A transaction that only reads gets no mark, so that it still works on a full disk.
        has_changes = await connection.run_sync(_rows_changed) != self._changes_at_begin
        if not (has_changes and self._file.is_locked):
            await connection.commit()
            return
        self.check_present()
        mark, statements = self._file.marking()
        for statement in statements:
            await connection.exec_driver_sql(statement)
        self._log_has_commits = True
        await connection.commit()
        self._file.note_change(mark)

    @property
    def needs_checkpoint(self) -> bool:
        return self._log_has_commits and self._file.is_intact()

    async def checkpoint(self, connection: AsyncConnection) -> None:
        await asyncio.to_thread(self._file.note.sync)
        if self.needs_checkpoint:
            emptied = await connection.run_sync(_empty_log)
            self._log_has_commits = not (self._file.is_intact() and emptied)

    def compact(self, connection: Connection) -> None:
        # `secure_delete` misses the odd copy of a row that was left behind when a page was split.
        self._log_has_commits = True
        with closing(connection.connection.cursor()) as cursor:
            cursor.execute("VACUUM")

    async def aclose(self) -> None:
        try:
            if self._file.is_intact():
                self._file.stop_guarding()
            await super().aclose()
        finally:
            self._file.close()

    def _begin(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        self._changes_at_begin = _rows_changed(connection)

    def _engine(self, connections: int, *pragmas: str) -> AsyncEngine:
        engine = create_async_engine(
            URL.create("sqlite+aiosqlite", database=str(self.path)),
            connect_args={"isolation_level": None, "timeout": _BUSY_SECONDS},
            pool_size=connections,
            max_overflow=0,
            hide_parameters=True,
        )
        event.listen(engine.sync_engine, "connect", partial(_pragmas, pragmas))
        return engine


async def copy_file(source: Path, target: Path) -> None:
    """For a file that is not open here, of whatever release. A log that is not its own stays out of the copy."""
    async with aclosing(Sqlite(source)) as backend:
        backend.prepare(create=False, claim=None)
        await backups.copy(source, target)


def _rows_changed(connection: Connection) -> int:
    driver: Any = connection.connection.driver_connection
    return int(driver.total_changes)


def _empty_log(connection: Connection) -> bool:
    """Cutting the log to nothing also takes erased names out of it."""
    cursor = connection.connection.cursor()
    try:
        cursor.execute(f"PRAGMA busy_timeout={_CHECKPOINT_BUSY_SECONDS * 1000:.0f}")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        [(blocked, _frames, _copied)] = cursor.fetchall()
        return not blocked
    finally:
        cursor.execute(f"PRAGMA busy_timeout={_BUSY_SECONDS * 1000:.0f}")
        cursor.close()


def _pragmas(pragmas: Sequence[str], driver: Any, _record: object = None) -> None:
    cursor = driver.cursor()
    for pragma in pragmas:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
