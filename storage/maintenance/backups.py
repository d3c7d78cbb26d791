"""Copies of a SQLite database, safe to take during play. A copy gets its name only once it is whole."""

import asyncio
import os
import re
import sqlite3
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import aiosqlite

from storage import file_marks
from storage.errors import StorageError

DAILY, BEFORE_UPGRADE = "daily", "before-upgrade"
_STAMP_LENGTH = len("20270310-120000")


def stamp() -> str:
    return datetime.now(UTC).strftime("%Y%m%d-%H%M%S")


async def copy(source: Path, target: Path) -> None:
    partial = Path(f"{target}.partial")
    try:
        if target.exists():
            raise StorageError(f"{target} already exists. Choose a new file name.")
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        async with aiosqlite.connect(source) as connection:
            # VACUUM blames the target for a source that is cut short.
            await connection.execute_fetchall("SELECT count(*) FROM sqlite_master")
            try:
                await (await connection.execute("VACUUM INTO ?", (str(partial),))).close()
            except asyncio.CancelledError:
                await connection.interrupt()
                raise
        async with aiosqlite.connect(partial) as connection:
            # Both marks are new, so that a bot that is started on this copy can tell that the data has gone back.
            await connection.executescript(";".join(file_marks.marking(file_marks.new_mark(), file_marks.new_mark())))
        with partial.open("rb+") as file:
            await asyncio.to_thread(os.fsync, file.fileno())
        partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"Cannot copy {source} to {target} ({error}). Check space and rights.") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def existing(source: Path, *labels: str) -> list[Path]:
    """The backups with these labels, or with any, oldest first. One dated in the future counts as the oldest."""
    # Only the bot's own names, so that a backup that a host renamed or copied is never rotated out.
    any_label = "|".join(labels or (DAILY, BEFORE_UPGRADE))
    own_name = re.compile(rf"{re.escape(source.stem)}-({any_label})(-\d{{4}})?-\d{{8}}-\d{{6}}")
    found = [path for path in (source.parent / "backups").glob("*.db") if own_name.fullmatch(path.stem)]
    now = stamp()

    def age_order(path: Path) -> tuple[bool, str]:
        made = path.stem[-_STAMP_LENGTH:]
        return made <= now, made

    return sorted(found, key=age_order)


async def rotate(source: Path, label: str, keep: int) -> Path:
    """Make a backup, and only then delete the oldest with its label."""
    target = source.parent / "backups" / f"{source.stem}-{label}-{stamp()}.db"
    _delete([path for path in target.parent.glob("*.db.partial") if path.name.startswith(f"{source.stem}-{label}-")])
    if target not in existing(source, label):
        await copy(source, target)
    prune(source, label, keep)
    return target


def prune(source: Path, label: str, keep: int) -> None:
    _delete(existing(source, label)[:-keep])


def _delete(paths: list[Path]) -> None:
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"Cannot delete the old backup {path} ({error.strerror}). Check its rights.") from None
