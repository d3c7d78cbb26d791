"""SQLite in WAL mode with full syncs. A lock file beside the database keeps a second bot out."""

import os
import sqlite3
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import filelock
from sqlalchemy import URL, Connection, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from storage.backend import Backend, Shards
from storage.errors import InUseError, NoDataError, StorageError, UnavailableError

_BUSY_SECONDS = 1.0
"""Short enough to refuse a move within Discord's three seconds."""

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


def lock_file(path: Path) -> filelock.BaseFileLock:
    lock = filelock.FileLock(f"{path.resolve()}.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise InUseError(f"Another copy of the bot is using {path}. Stop it first.") from None
    return lock


class Sqlite(Backend):
    path: Path

    def __init__(self, path: Path) -> None:
        self.path = path
        self.location = str(path)
        self.writer = self._engine(1, *_WRITER_PRAGMAS)
        self.reader = self._engine(4, "query_only=ON")
        event.listen(self.writer.sync_engine, "begin", lambda c: c.exec_driver_sql("BEGIN IMMEDIATE"))
        self._lock: filelock.BaseFileLock | None = None
        self._file: os.stat_result | None = None

    def prepare(self, create: bool, claim: Shards | None) -> None:
        if not create and not self.path.is_file():
            raise NoDataError(f"There is no database at {self.path}. Check `storage.url` or the folder.")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if claim:
                self._lock = lock_file(self.path)
            if not self.path.exists():
                self.path.touch(mode=0o600)
            self._file = self.path.stat()
        except OSError as error:
            raise StorageError(
                f"Cannot write to {self.path.parent} ({error.strerror}). "
                "Let this user write there, or choose another place in `storage.url`."
            ) from None

    def admit(self, connection: Connection, claim: Shards | None) -> None:
        # Through the driver, as the journal mode cannot change inside a transaction.
        _pragmas(["journal_mode=WAL", "journal_size_limit=134217728"], connection.connection)

    def begin_migration(self, connection: Connection) -> None:
        """Every transaction already holds the write lock."""

    def begin_snapshot(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    def explain(self, error: BaseException) -> str | None:
        return _FIXES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)

    def check_present(self) -> None:
        # SQLite goes on writing to a file that was deleted or replaced, and all of that would be lost.
        try:
            if self._file and os.path.samestat(self._file, self.path.stat()):
                return
        except OSError:
            pass
        raise UnavailableError(f"{self.path} was moved or replaced. Put it back, or restart the bot.")

    def release(self) -> None:
        if self._lock:
            self._lock.release()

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


def _pragmas(pragmas: Sequence[str], driver: Any, _record: object = None) -> None:
    cursor = driver.cursor()
    for pragma in pragmas:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
