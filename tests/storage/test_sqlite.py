import asyncio
import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

from blackjack.lifecycle.upkeep import Upkeep
from storage import migrate
from storage.errors import InUseError, StorageError, UnavailableError
from storage.maintenance import backups
from storage.maintenance.restore import restore_backup
from tests.support.world import ADA, BO, World


@pytest.fixture
def url(sqlite_url):
    return sqlite_url


@pytest.fixture
def path(tmp_path):
    return tmp_path / "blackjack.db"


async def test_commits_are_fully_synced(world):
    pragmas = ("journal_mode", "synchronous")
    assert await world.runtime.database.write(lambda c: [c.scalar(text(f"PRAGMA {p}")) for p in pragmas]) == [
        "wal",
        2,
    ]


async def test_a_locked_database_refuses_the_move_until_it_clears(world, stack, path):
    stack("T 7 2 T 9")
    table = await world.solo(ADA, 100)
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(UnavailableError, match="Close the other program"):
            await world.play(ADA, "hit")
        assert table.reveal.seat(table.round, 0).hands[0].total == 12
    await world.play(ADA, "hit")
    assert await world.balance(ADA) == 1100


async def test_a_full_disk_refuses_the_move_until_it_clears(world):
    async def limit(pages):
        await world.runtime.database.write(lambda c: c.scalar(text(f"PRAGMA max_page_count = {pages}")))

    await limit(1)
    with pytest.raises(UnavailableError, match="Free some disk space"):
        for user in range(1, 500):
            await world.join(user, channel=user)
    assert await world.balance(user) == 1000
    await limit(10**6)
    await world.join(user)
    assert await world.balance(user) == 990


async def test_a_database_moved_away_refuses_moves_until_it_is_back(world, path):
    moved = path.rename(path.with_name("elsewhere"))
    with pytest.raises(UnavailableError, match="moved or replaced"):
        await world.join(ADA)
    assert not path.exists()
    moved.rename(path)
    await world.join(ADA)
    assert await world.balance(ADA) == 990


async def test_twenty_tables_settle_during_a_backup(world, stack, path, clock):
    for user in range(1, 21):
        stack("T 7 T T")
        await world.solo(user, 100)
    copy = path.with_name("copy.db")
    await asyncio.gather(backups.copy(path, copy), *(world.play(user, "stand") for user in range(1, 21)))
    async with World(f"sqlite:///{copy}", clock) as copied:
        await copied.assert_books_balance()
        await clock.advance(200)
        assert {await world.balance(user) for user in range(1, 21)} == {1100}
        # A round that was open in the copy may be refunded, as its cards are known by now.
        assert {await copied.balance(user) for user in range(1, 21)} <= {1000, 1100}


async def test_restore_checks_the_file_and_keeps_what_it_replaces(url, path, clock):
    backup, junk = path.with_name("backup.db"), path.with_name("junk.db")
    async with World(url, clock) as world:
        await world.set_balance(ADA, 70)
        await backups.copy(path, backup)
        await world.set_balance(ADA, 5)
        with pytest.raises(InUseError):
            await restore_backup(backup, path)
    for content in (b"", b"not a database" * 99, backup.read_bytes()[:9000]):
        junk.write_bytes(content)
        with pytest.raises(StorageError, match="nothing was changed"):
            await restore_backup(junk, path)
    kept = await restore_backup(backup, path)
    async with World(url, clock) as restored, World(f"sqlite:///{kept}", clock) as replaced:
        assert (await restored.balance(ADA), await replaced.balance(ADA)) == (70, 5)


async def test_backups_run_daily_and_rotate(world, path, clock, monkeypatch):
    monkeypatch.setattr(backups, "stamp", lambda: f"20270310-{clock.now() % 10**6:06.0f}")
    for _ in range(3):
        clock.time += 1
        newest = await backups.rotate(path, "daily", keep=2)
    assert len(backups.existing(path, "daily")) == 2
    Upkeep(world.servers, None, backups_kept=2, keep_rounds_days=90).start()
    await clock.advance(31)
    assert backups.existing(path, "daily")[0] == newest


@pytest.mark.parametrize("fails", [False, True])
async def test_a_migration_is_backed_up_first_and_atomic(url, path, clock, tmp_path, monkeypatch, fails):
    async with World(url, clock) as world:
        await world.set_balance(BO, 7)
    scripts = shutil.copytree(migrate.SCRIPTS, tmp_path / "scripts")
    (scripts / "versions/9000_next.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9000', '{migrate.revisions()[-1]}'\n"
        f"def upgrade():\n    op.execute('CREATE TABLE later (x)')\n    assert not {fails}\n"
    )
    with monkeypatch.context() as patch:
        patch.setattr(migrate, "SCRIPTS", scripts)
        [error] = await asyncio.gather(world.restart(), return_exceptions=True)
        assert isinstance(error, AssertionError) == fails
        if not fails:
            assert await world.balance(BO) == 7
            await world.__aexit__()
    assert len(backups.existing(path, "before-upgrade")) == 1
    with closing(sqlite3.connect(path)) as connection:
        assert bool(connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'later'").fetchall()) != fails
    if not fails:
        before = path.read_bytes()
        with pytest.raises(StorageError, match="newer release"):
            await world.restart()
        assert path.read_bytes() == before


async def test_a_backup_that_the_host_renamed_is_never_rotated_out(world, path):
    kept = ["blackjack-daily-keep.db", "blackjack-daily-20261101-030000 - Copy.db"]
    (path.parent / "backups").mkdir()
    for name in [*kept, "blackjack-daily-20261101-030000.db"]:
        (path.parent / "backups" / name).touch()
    newest = await backups.rotate(path, backups.DAILY, 1)
    assert {found.name for found in newest.parent.iterdir()} == {*kept, newest.name}


async def test_a_backup_that_is_cut_short_is_called_damaged(world, path):
    await backups.copy(path, cut := path.with_name("cut.db"))
    cut.write_bytes(cut.read_bytes()[:20_000])
    with pytest.raises(StorageError, match="malformed"):
        await restore_backup(cut, path.with_name("other.db"))


async def test_a_read_that_meets_sqlites_own_checkpoint_does_not_make_a_restart_a_restore(world, stack, monkeypatch):
    database, commit = world.runtime.database, AsyncConnection.commit
    await database.write(lambda connection: connection.exec_driver_sql("PRAGMA wal_autocheckpoint = 1"))

    async def commit_and_read(connection):
        await commit(connection)
        await database.recall("era")

    stack("T 7 T T")
    with monkeypatch.context() as patch:
        patch.setattr(AsyncConnection, "commit", commit_and_read)
        await world.solo(ADA, 100)
    await world.restart()
    assert (world.runtime.database.era, (await world.account(ADA)).held) == (database.era, 10_000)
