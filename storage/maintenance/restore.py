"""Puts a backup in the database's place. The backup is checked first, and the replaced database is kept."""

import shutil
from contextlib import aclosing, closing
from pathlib import Path

from storage.backends.base import Shards
from storage.backends.sqlite import Sqlite, copy_file, writing_beside
from storage.backends.sqlite_file import SqliteFile
from storage.database import Database
from storage.errors import StorageError
from storage.maintenance import audit


async def restore_backup(backup: Path, path: Path) -> Path | None:
    """Returns where the replaced database now is, if there was one."""
    if not backup.is_file():
        raise StorageError(f"There is no file at {backup}.")
    with writing_beside(path), closing(SqliteFile(path)) as file:
        path.parent.mkdir(parents=True, exist_ok=True)
        file.lock()
        workshop = Path(f"{file.real_path}.staging")
        shutil.rmtree(workshop, ignore_errors=True)
        workshop.mkdir()
        try:
            staged = workshop / path.name
            await _stage(backup, staged)
            return _swap(file, staged)
        finally:
            shutil.rmtree(workshop, ignore_errors=True)


async def _stage(backup: Path, staged: Path) -> None:
    try:
        await copy_file(backup, staged)
        async with aclosing(await Database.open(Sqlite(staged), Shards(), create=False, back_up=False)) as database:
            await database.check_integrity()
            if problems := (await audit.check_books(database)).problems:
                raise StorageError(problems[0])
            await database.checkpoint()
            if database.backend.needs_checkpoint:
                raise StorageError("The copy could not be written in full")
    except StorageError as error:
        why = str(error).replace(str(staged), "the copy").partition(". ")[0].rstrip(".")
        raise StorageError(
            f"{backup} could not be restored, so nothing was changed. {why}. "
            "Check that it is a whole backup of this bot, and that the disk has free space."
        ) from None


def _swap(file: SqliteFile, staged: Path) -> Path | None:
    """The database leaves before its log, so a kill in between leaves no file that could pass for whole."""
    kept = file.name_for_replaced()
    existed = file.real_path.exists()
    if existed:
        if kept.exists():
            raise StorageError(f"{kept} already exists. Try again in a second.")
        file.real_path.rename(kept)
    file.set_aside_log(kept)
    staged.replace(file.real_path)
    return kept if existed else None
