"""Puts a backup in the database's place. The backup is checked first, and the replaced database is kept."""

from pathlib import Path

from storage import audit, backups
from storage.backend import Shards
from storage.database import Database
from storage.errors import StorageError
from storage.sqlite import Sqlite

_PARTS = ("-wal", "-shm", "")


async def restore(backup: Path, path: Path) -> Path | None:
    """Returns where the replaced database now is, if there was one."""
    if not backup.is_file():
        raise StorageError(f"There is no file at {backup}.")
    target = Sqlite(path)
    existed = path.exists()
    staged = path.with_name(f"{path.name}.restoring")
    try:
        target.prepare(create=True, claim=Shards())
        _remove(staged)
        await _stage(backup, staged)
        kept = path.with_name(f"{path.stem}-replaced-{backups.stamp()}{path.suffix}")
        if kept.exists():
            raise StorageError(f"{kept} already exists. Try again in a second.")
        for part in _PARTS if existed else ():
            if Path(f"{path}{part}").exists():
                Path(f"{path}{part}").rename(f"{kept}{part}")
        _remove(path)
        staged.replace(path)
        return kept if existed else None
    except StorageError:
        if not existed and path.is_file():
            path.unlink()
        raise
    finally:
        if path.parent.is_dir():
            _remove(staged)
        target.release()


async def _stage(backup: Path, staged: Path) -> None:
    try:
        await backups.copy(backup, staged)
        database = await Database.open(Sqlite(staged), Shards(), create=False)
        try:
            await database.check_integrity()
            if problems := (await audit.check(database)).problems:
                raise StorageError(problems[0])
        finally:
            await database.aclose()
    except StorageError as error:
        why = str(error).replace(str(staged), "the copy").partition(". ")[0].rstrip(".")
        raise StorageError(f"{backup} is not a backup this release can use, so nothing was changed. {why}.") from None


def _remove(path: Path) -> None:
    for part in (*_PARTS, *([".lock"] if path.suffix == ".restoring" else [])):
        Path(f"{path}{part}").unlink(missing_ok=True)
