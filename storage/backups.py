"""Copies of a SQLite database, safe to take during play. A copy gets its name only once it is whole."""

import asyncio
import os
import sqlite3
from datetime import UTC, datetime
from pathlib import Path

import aiosqlite

from storage.errors import StorageError


def stamp() -> str:
    return datetime.now(UTC).strftime("%Y%m%d-%H%M%S")


async def copy(source: Path, target: Path) -> None:
    if target.exists():
        raise StorageError(f"{target} already exists. Choose a new file name.")
    partial = target.with_name(f"{target.name}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        async with aiosqlite.connect(source) as connection:
            try:
                await (await connection.execute("VACUUM INTO ?", (str(partial),))).close()
            except asyncio.CancelledError:
                await connection.interrupt()
                raise
        with partial.open("rb+") as file:
            await asyncio.to_thread(os.fsync, file.fileno())
        partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"Cannot copy {source} to {target} ({error}). Check space and rights.") from None
    finally:
        if partial.exists():
            partial.unlink()


def existing(source: Path, label: str) -> list[Path]:
    """The rotated backups with this label, oldest first."""
    prefix = f"{source.stem}-{label}-"
    return sorted(path for path in (source.parent / "backups").glob("*.db") if path.name.startswith(prefix))


async def rotate(source: Path, label: str, keep: int) -> Path:
    target = source.parent / "backups" / f"{source.stem}-{label}-{stamp()}.db"
    for abandoned in target.parent.glob("*.db.partial"):
        if abandoned.name.startswith(f"{source.stem}-{label}-"):
            abandoned.unlink()
    if not target.exists():
        await copy(source, target)
    for old in existing(source, label)[:-keep]:
        old.unlink()
    return target
