import os
import secrets

import asyncpg
import hypothesis
import pytest
from sqlalchemy import make_url

from blackjack.engine import shoe
from blackjack.worker.pool import Worker
from tests.support.fakes import FakeClock, Stacker, run_job_inline
from tests.support.launch import point_discord_at
from tests.support.process import NOWHERE
from tests.support.wire import open_wire
from tests.support.world import World

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_real_discord(monkeypatch):
    """pytest-socket refuses other hosts too; this also keeps their names from being looked up."""
    point_discord_at(NOWHERE, monkeypatch.setattr)
    for name in ("DISCORD_TOKEN", "BLACKJACK_STORAGE_URL", "BLACKJACK_MONITOR_PORT"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def stack(monkeypatch):
    stacker = Stacker()
    monkeypatch.setattr(shoe, "hmac", stacker)
    return stacker


@pytest.fixture
def inline_worker(monkeypatch):
    monkeypatch.setattr(Worker, "run", run_job_inline)


@pytest.fixture
async def postgres_url():
    server = os.environ.get("BLACKJACK_TEST_POSTGRES")
    if not server:
        pytest.skip("no PostgreSQL server: set BLACKJACK_TEST_POSTGRES to its URL")
    name = f"blackjack_test_{secrets.token_hex(6)}"
    admin = await asyncpg.connect(server)
    await admin.execute(f"CREATE DATABASE {name}")
    yield make_url(server).set(database=name).render_as_string(hide_password=False)
    await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    await admin.close()


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'blackjack.db'}"


@pytest.fixture(params=["sqlite_url", "postgres_url"])
def url(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
async def world(url, clock, inline_worker):
    """The game without Discord, on each database."""
    async with World(url, clock) as opened:
        yield opened
        await opened.assert_books_balance()


@pytest.fixture
async def wire(sqlite_url, clock, inline_worker, monkeypatch, caplog):
    async with open_wire(sqlite_url, clock, monkeypatch) as opened:
        opened.discord.counts.clear()
        yield opened
    assert [record.message for record in caplog.get_records("call") if record.levelname == "ERROR"] == []
