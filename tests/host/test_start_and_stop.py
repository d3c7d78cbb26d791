"""Every start and stop ends plainly. `BotProcess.stop` gives up after Docker's ten seconds."""

import asyncio
import errno
import socket
import ssl
import subprocess
import sys
import time
from contextlib import aclosing
from functools import partial
from pathlib import Path

import aiohttp
import pytest
from aiohttp.client_reqrep import ConnectionKey

from blackjack.config import SetupError
from blackjack.host import login
from storage.backends.base import Shards
from storage.backends.sqlite import Sqlite
from storage.database import Database
from storage.errors import StorageError
from storage.maintenance import backups
from storage.maintenance.restore import restore_backup
from tests.support.players import Crowd, server_id, user_id
from tests.support.process import NOWHERE, ROOT, BotProcess, Relay, cli, command_line, environment, fails_with, until
from tests.support.standin import TOKEN, StandIn

resource = pytest.importorskip("resource", reason="needs Unix signals and limits")

WITH_BACKGROUND_WORK = """
import asyncio, time
from blackjack import cli
from blackjack.host import stopping
from blackjack.ui.client import Bot

async def setup_hook(bot):
    runtime = bot.servers.runtime
    runtime.clock.spawn({work})

if __name__ == "__main__":
    Bot.setup_hook = setup_hook
    stopping._LAST_SECONDS = {last_seconds}
    cli.main()
"""


@pytest.fixture
async def standin():
    async with StandIn(rate_limits=False) as running:
        yield running


@pytest.fixture
async def backup(tmp_path):
    async with aclosing(await Database.open(Sqlite(tmp_path / "old.db"), Shards())):
        await backups.copy(tmp_path / "old.db", tmp_path / "backup.db")
    return tmp_path / "backup.db"


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("work", "is_orderly"),
    [("runtime.worker.run(time.sleep, 100)", True), ("asyncio.to_thread(time.sleep, 100)", False)],
)
async def test_a_stop_does_not_wait_for_work_that_hangs(tmp_path, standin, work, is_orderly):
    (tmp_path / "script.py").write_text(WITH_BACKGROUND_WORK.format(work=work, last_seconds=60 if is_orderly else 1))
    async with BotProcess(standin, tmp_path, script=tmp_path / "script.py") as bot:
        assert await bot.stop() == 0
    assert "Traceback" not in bot.log
    assert ("without waiting" not in bot.log) == is_orderly


async def test_with_postgresql_frozen_the_bot_says_so_and_still_stops(tmp_path, standin, postgres_url):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    async with (
        Relay(postgres_url) as relay,
        BotProcess(standin, tmp_path, f'[storage]\nurl = "{relay.url}"\n[monitor]\nport = {port}') as bot,
        Crowd(standin, [user_id(number) for number in range(10)], [server_id(0)], pause=0.4) as players,
        aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session,
    ):
        await until(lambda: players.rounds > 3)
        relay.freeze()
        assert (await session.get("/health")).status == 503
        await until(lambda: "Moves are refused" in bot.log)
        relay.thaw()
        await until(lambda: "The database is back" in bot.log)
        assert (await session.get("/health")).status == 200
        relay.freeze()
        assert await bot.stop() == 0
        relay.thaw()
        assert (await cli(tmp_path, "audit")).returncode == 0
    assert "Traceback" not in bot.log
    assert "without waiting" not in bot.log


@pytest.mark.parametrize("free_bytes", [0, 40_000])
@pytest.mark.parametrize("command", [["run"], ["doctor"], ["restore", "backup.db"]])
async def test_a_full_disk_is_named(tmp_path, backup, command, free_bytes):
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (free_bytes, free_bytes))
    fails_with(await cli(tmp_path, *command, preexec_fn=limit), "space")
    async with aclosing(await Database.open(Sqlite(tmp_path / "data/blackjack.db"), Shards())) as database:
        assert database.is_new


async def test_a_restore_into_a_read_only_folder_names_the_fix(tmp_path, backup, monkeypatch):
    def refuse(path, *_, exist_ok=False, **__):
        if not exist_ok:
            raise OSError(errno.EACCES, "Permission denied", str(path))

    monkeypatch.setattr(Path, "mkdir", refuse)
    with pytest.raises(StorageError, match="Let this user write there"):
        await restore_backup(backup, tmp_path / "old.db")


async def test_bad_ports_hosts_and_paths_end_in_one_sentence(tmp_path):
    fails_with(await cli(tmp_path, "demo", "--port", 99_999), "from 1 to 65535")
    fails_with(await cli(tmp_path, "restore", "x" * 300), "Check the path")
    (tmp_path / "config.toml").write_text('[monitor]\nport = 1\nhost = "a..b"')
    fails_with(await cli(tmp_path), "Change [monitor]")


async def test_an_old_python_and_missing_packages_are_named():
    pretend = "import runpy, sys; sys.version_info = (3, 10, 9); runpy.run_path('bot.py', run_name='__main__')"
    fails_with(await asyncio.to_thread(python, "-c", pretend), "needs Python 3.11")
    fails_with(await asyncio.to_thread(python, "-S", "bot.py", "odds"), "uv run bot.py")


def test_missing_root_certificates_are_named():
    key = ConnectionKey._make([None] * len(ConnectionKey._fields))
    with pytest.raises(SetupError, match="root certificates"), login.explained():
        raise aiohttp.ClientConnectorCertificateError(key, ssl.SSLCertVerificationError("unable to get local issuer"))


async def test_a_name_that_the_console_cannot_show_does_not_fail_a_command(tmp_path, backup, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert (await cli(tmp_path, "restore", backup.rename(tmp_path / "José.db"))).returncode == 0


async def test_a_stop_before_the_login_is_plain(tmp_path):
    async with aclosing(await Database.open(Sqlite(tmp_path / "data/blackjack.db"), Shards())) as database:
        logins = await login.Logins.load(database, Shards(), TOKEN)
        logins.failures, logins.last_at = 20, time.time()
        await logins.save(database, Shards())
    process = await asyncio.create_subprocess_exec(
        *command_line(NOWHERE), cwd=tmp_path, env=environment(), stderr=subprocess.PIPE
    )
    try:
        await process.stderr.readuntil(b"before logging in")
    finally:
        process.terminate()
    _, log = await process.communicate()
    assert (process.returncode, b"Traceback" in log) == (0, False)
