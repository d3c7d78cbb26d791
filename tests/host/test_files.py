"""What hosts do to the database's files: copy, move, replace, restore and lose them."""

import asyncio
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import aclosing, closing
from pathlib import Path

import pytest

from storage import migrate
from storage.backends.base import Shards
from storage.backends.sqlite import Sqlite
from storage.database import Database
from storage.errors import StorageError, UnavailableError
from storage.maintenance import backups
from storage.maintenance.restore import restore_backup
from tests.support.process import ROOT, cli, until
from tests.support.released import load_released

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be replaced")

WRITE_AND_DIE = """
import asyncio, os, pathlib, shutil, sys
from storage.backends.base import Shards
from storage.database import Database
from storage.backends.sqlite import Sqlite

async def main(path, how=None, backup=None):
    database = await Database.open(Sqlite(pathlib.Path(path)), Shards())
    for number in range(200):
        await database.remember(f"filler {number}", "x" * 500)
    await database.remember("word", "late")
    if how:
        getattr(shutil, how)(backup, path)
    os._exit(0)

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "blackjack.db"


@pytest.fixture(params=["the backup command", "a plain copy"])
async def backup(request, path, tmp_path):
    """It holds the word "early", as the stopped database does."""
    async with await start(path) as database:
        await database.remember("word", "early")
    if request.param == "a plain copy":
        return shutil.copy(path, tmp_path / "backup.db")
    await backups.copy(path, tmp_path / "backup.db")
    return tmp_path / "backup.db"


async def start(path):
    return aclosing(await Database.open(Sqlite(path), Shards()))


async def word_and_era(path):
    async with await start(path) as database:
        await database.check_integrity()
        return await database.recall("word"), database.era


async def write_and_die(*arguments):
    command = [sys.executable, "-c", WRITE_AND_DIE, *map(str, arguments)]
    await asyncio.to_thread(subprocess.run, command, cwd=ROOT, check=True)


def word_in_file_alone(path):
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as connection:
        try:
            return connection.execute("SELECT max(value) FROM meta WHERE key = 'word'").fetchone()[0]
        except sqlite3.DatabaseError:
            return None


async def test_the_file_alone_is_whole_soon_after_a_write_and_holds_nothing_erased(path):
    async with await start(path) as database:
        await database.remember("word", "Zebedee")
        await until(lambda: word_in_file_alone(path) == "Zebedee")
        await database.remember("word", "")
        await until(lambda: word_in_file_alone(path) == "" and Path(f"{path}-wal").stat().st_size == 0)
        assert not any(b"Zebedee" in file.read_bytes() for file in path.parent.iterdir())


async def test_the_file_catches_up_once_a_long_read_is_over(path):
    async with await start(path) as database:
        async with database.snapshot() as reader:
            await reader.exec_driver_sql("SELECT * FROM meta")
            await database.remember("word", "late")
            await database.checkpoint()
            assert word_in_file_alone(path) is None
        await until(lambda: word_in_file_alone(path) == "late")


async def test_the_file_is_whole_at_a_stop_though_another_program_has_it_open(path):
    async with await start(path) as database:
        other = sqlite3.connect(path)
        other.execute("SELECT * FROM meta").fetchall()
        await database.remember("word", "late")
    assert word_in_file_alone(path) == "late"
    other.close()


async def test_a_file_that_was_moved_away_still_gets_its_last_commits(path):
    async with await start(path) as database:
        await database.remember("word", "late")
        moved = path.rename(path.with_name("moved.db"))
    assert word_in_file_alone(moved) == "late"


@pytest.mark.parametrize("put", [shutil.copyfile, shutil.move])
async def test_a_backup_put_over_a_running_database_is_left_as_it_is(path, backup, put):
    content = backup.read_bytes()
    async with await start(path) as database:
        for number in range(200):
            await database.remember(f"filler {number}", "x" * 500)
        put(backup, path)
        for use in (database.remember("word", "late"), database.recall("word")):
            with pytest.raises(UnavailableError, match="moved or replaced"):
                await use
        await database.checkpoint()
    assert path.read_bytes() == content
    word, era = await word_and_era(path)
    assert (word, era != "") == ("early", True)


@pytest.mark.parametrize("how", ["copyfile", "move"])
@pytest.mark.parametrize("before_the_kill", [True, False])
async def test_a_killed_bots_log_is_not_applied_to_a_backup(path, backup, how, before_the_kill):
    if before_the_kill:
        await write_and_die(path, how, backup)
    else:
        await write_and_die(path)
        getattr(shutil, how)(backup, path)
    word, era = await word_and_era(path)
    assert (word, era != "") == ("early", True)
    assert await word_and_era(path) == (word, era)


@pytest.mark.parametrize("tool", [["audit"], ["backup", "again.db"]])
async def test_the_tools_do_not_apply_another_files_log_either(path, backup, tool, tmp_path):
    await write_and_die(path, "copyfile", backup)
    assert (await cli(tmp_path, *tool)).returncode == 0
    assert path.read_bytes() == backup.read_bytes()


async def test_restarts_and_kills_keep_every_commit_and_the_era(path, tmp_path):
    await write_and_die(path)
    assert await word_and_era(path) == ("late", "")
    await write_and_die(path)
    assert (await cli(tmp_path, "audit")).returncode == 0
    assert await word_and_era(path) == ("late", "")


async def test_a_kill_between_a_commit_and_its_note_keeps_the_era(path):
    note = Path(f"{path}.mark")
    async with await start(path) as database:
        noted = note.read_bytes()
        await database.remember("word", "late")
    note.write_bytes(noted)
    assert await word_and_era(path) == ("late", "")


async def test_every_way_of_going_back_begins_an_era(path, backup, tmp_path):
    eras = [(await word_and_era(path))[1]]
    for _ in range(2):
        shutil.copyfile(backup, path)
        eras.append((await word_and_era(path))[1])
    await restore_backup(backup, path)
    eras.append((await word_and_era(path))[1])
    (tmp_path / "new").mkdir()
    eras.append((await word_and_era(backup.rename(tmp_path / "new" / path.name)))[1])
    assert len(set(eras)) == 5


async def test_a_copy_taken_during_play_begins_an_era_when_it_is_put_back(path, tmp_path):
    async with await start(path) as database:
        await database.remember("word", "early")
        await database.checkpoint()
        await asyncio.to_thread(subprocess.run, ["cp", path, tmp_path / "copy.db"], check=True)
        await database.remember("word", "late")
    shutil.copyfile(tmp_path / "copy.db", path)
    word, era = await word_and_era(path)
    assert (word, era != "") == ("early", True)


async def test_a_released_database_has_no_era_until_it_is_put_back(path, tmp_path):
    path.parent.mkdir()
    await load_released(f"sqlite:///{path}")
    released = shutil.copy(path, tmp_path / "released.db")
    assert await word_and_era(path) == await word_and_era(path) == (None, "")
    shutil.copyfile(released, path)
    assert (await word_and_era(path))[1] != ""
    await restore_backup(released, tmp_path / "new" / path.name)
    assert (await word_and_era(tmp_path / "new" / path.name))[1] != ""
    with closing(sqlite3.connect(released)) as connection:
        connection.execute("VACUUM INTO ?", [str(tmp_path / "its backup.db")])
    assert (await word_and_era(tmp_path / "its backup.db"))[1] != ""


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: os.truncate(path, 0)])
@pytest.mark.parametrize("only_backups_are_left", [True, False])
async def test_the_bot_never_starts_empty_where_there_was_data(path, backup, lose, only_backups_are_left):
    if only_backups_are_left:
        await backups.rotate(path, "daily", keep=1)
        Path(f"{path}.mark").unlink()
    lose(path)
    for _ in range(2):
        with pytest.raises(StorageError, match="blackjack-bot restore FILE"):
            await start(path)
    await restore_backup(backup, path)
    assert (await word_and_era(path))[0] == "early"


async def test_doctor_names_restore_for_a_lost_database_and_the_way_to_start_afresh_works(path, backup, tmp_path):
    path.unlink()
    problem = (await cli(tmp_path, "doctor", token=None)).stderr.splitlines()[0]
    assert "blackjack-bot restore FILE" in problem
    for name in problem.rpartition(": ")[2].removesuffix(".").split(", "):
        (path.parent / name).unlink()
    assert await word_and_era(path) == (None, "")


@pytest.mark.parametrize("renames", [1, 2])
async def test_a_restore_that_is_cut_short_can_only_be_run_again(path, backup, monkeypatch, renames):
    await write_and_die(path)
    done = []

    def dying(rename):
        def rename_or_die(source, target):
            if Path(source).parent == path.parent or target == path:
                if len(done) == renames:
                    raise asyncio.CancelledError
                done.append(source)
            rename(source, target)

        return rename_or_die

    with monkeypatch.context() as patch, pytest.raises(asyncio.CancelledError):
        patch.setattr(Path, "rename", dying(Path.rename))
        patch.setattr(Path, "replace", dying(Path.replace))
        await restore_backup(backup, path)
    with pytest.raises(StorageError, match="blackjack-bot restore FILE"):
        await start(path)
    await restore_backup(backup, path)
    assert (await word_and_era(path))[0] == "early"


async def test_an_upgrade_that_keeps_failing_leaves_the_earlier_backups(path, backup, tmp_path, monkeypatch):
    earlier = path.parent / "backups" / "blackjack-before-upgrade-20200101-000000.db"
    await backups.copy(path, earlier)
    scripts = shutil.copytree(migrate.SCRIPTS, tmp_path / "scripts")
    (scripts / "versions/9000_next.py").write_text(
        f"revision, down_revision = '9000', '{migrate.revisions()[-1]}'\ndef upgrade():\n    1 / 0\n"
    )
    monkeypatch.setattr(migrate, "SCRIPTS", scripts)
    for day in range(1, 6):
        monkeypatch.setattr(backups, "stamp", lambda day=day: f"2027010{day}-000000")
        with pytest.raises(ZeroDivisionError):
            await start(path)
    assert (earlier.exists(), len(backups.existing(path))) == (True, 4)


async def test_restoring_from_a_replaced_file_does_not_apply_a_log_that_was_never_its_own(path, backup, tmp_path):
    await write_and_die(path, "copyfile", backup)
    kept = await restore_backup(backup, path)
    await restore_backup(kept, tmp_path / "other.db")
    assert (await word_and_era(tmp_path / "other.db"))[0] == "early"


async def test_forget_leaves_no_trace_in_free_pages(path, backup, tmp_path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(
            "PRAGMA secure_delete = OFF; INSERT INTO meta VALUES ('name', hex(zeroblob(9000)) || 'Zebedee');"
            " DELETE FROM meta WHERE key = 'name'"
        )
    assert b"Zebedee" in path.read_bytes()
    assert (await cli(tmp_path, "forget", "--user", 1)).returncode == 0
    assert b"Zebedee" not in path.read_bytes()
