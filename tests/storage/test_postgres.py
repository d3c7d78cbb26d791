import asyncio
import secrets
import shutil
import subprocess
from contextlib import aclosing
from pathlib import Path

import asyncpg
import pytest
from sqlalchemy import make_url

from storage.backends.base import Shards
from storage.backends.postgres import Postgres
from storage.database import Database, backend_for
from storage.errors import InUseError, UnavailableError
from storage.maintenance import transfer
from tests.support.process import Relay, cli, fails_with, until
from tests.support.released import load_released
from tests.support.world import ADA, World


@pytest.fixture
def url(postgres_url):
    return postgres_url


async def claim(url, count, *ids):
    return await Database.open(backend_for(url, Path()), Shards(count, ids))


async def cut_connections(url):
    admin = await asyncpg.connect(url)
    await admin.execute(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
        " WHERE datname = current_database() AND pid <> pg_backend_pid()"
    )
    await admin.close()


async def test_processes_start_together_and_never_share_a_shard(url):
    first, second = await asyncio.gather(claim(url, 4, 0, 1), claim(url, 4, 2))
    async with aclosing(first), aclosing(second):
        assert first.secret == second.secret
        for count, *ids in ((4, 3, 2), (8, 7), (1, 0)):
            with pytest.raises(InUseError):
                await claim(url, count, *ids)
        await (await claim(url, 4, 3)).aclose()


async def test_play_goes_on_after_the_connections_are_cut(world, stack, url):
    stack("T 7 T T")
    await world.solo(ADA, 100)
    await cut_connections(url)
    with pytest.raises(UnavailableError):
        await world.play(ADA, "stand")
    await world.play(ADA, "stand")
    assert await world.balance(ADA) == 1100
    with pytest.raises(InUseError):
        await claim(url, 1, 0)


async def test_a_process_that_lost_its_shard_never_writes_again(url):
    async with aclosing(await claim(url, 1, 0)) as first:
        await cut_connections(url)
        async with aclosing(await claim(url, 1, 0)):
            for _ in range(2):
                with pytest.raises(UnavailableError):
                    await first.remember("key", "value")
        with pytest.raises(UnavailableError):
            await first.remember("key", "value")
        assert first.lost_claim


async def era_of(url):
    async with aclosing(await claim(url, 1, 0)) as database:
        return database.era


async def run_tool(name, *arguments):
    installed = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    tool = installed[-1] if installed else shutil.which(name) or pytest.skip(f"no {name} on the PATH")
    await asyncio.to_thread(subprocess.run, [tool, *arguments], check=True)


async def test_restoring_a_dump_begins_an_era_and_nothing_else_does(url, tmp_path):
    await load_released(url)
    async with aclosing(await claim(url, 2, 0)) as first, aclosing(await claim(url, 2, 1)) as second:
        assert first.era == second.era == ""
    await run_tool("pg_dump", "--format=custom", f"--file={tmp_path / 'dump'}", url)
    await cut_connections(url)
    eras = [await era_of(url)]
    assert eras == [""]
    for _ in range(2):
        await run_tool(
            "pg_restore", "--clean", "--if-exists", "--single-transaction", f"--dbname={url}", tmp_path / "dump"
        )
        eras.append(await era_of(url))
        assert await era_of(url) == eras[-1]
    assert len(set(eras)) == 3


async def test_data_of_the_first_release_restored_over_later_data_begins_an_era(url):
    assert await era_of(url) == ""
    admin = await asyncpg.connect(url)
    tables = await admin.fetchval("SELECT string_agg(tablename, ', ') FROM pg_tables WHERE schemaname = 'public'")
    await admin.execute(f"DROP TABLE {tables}")
    await admin.close()
    await load_released(url)
    assert await era_of(url) != ""


@pytest.mark.parametrize("to_postgres", [True, False])
async def test_a_copy_goes_on_in_its_era_and_its_source_does_not(url, sqlite_url, to_postgres):
    source_url, target_url = (sqlite_url, url) if to_postgres else (url, sqlite_url)
    async with aclosing(await claim(source_url, 1, 0)) as source, aclosing(await claim(target_url, 1, 0)) as target:
        await source.begin_era()
        era = source.era
        await transfer.copy(source, target, lambda copied, total: None)
    assert await era_of(target_url) == era
    assert await era_of(source_url) not in (era, "")


@pytest.mark.parametrize(
    "options",
    [
        "channel_binding=require&sslmode=prefer",
        "connect_timeout=10&keepalives=1&keepalives_idle=30&tcp_user_timeout=1000&gssencmode=disable",
        "options=-c%20search_path%3Dpublic&application_name=mine&target_session_attrs=read-write&client_encoding=auto&",
    ],
)
async def test_the_options_of_psql_connect(url, options):
    assert await era_of(f"{url}?{options}") == ""


@pytest.mark.parametrize(
    "options", ["sslmode=maybe", "no_such_option=1", "sslrootcert=system", "options=-c%20work_mem%3Dlots", "ssl=2"]
)
async def test_other_options_get_one_plain_message(url, options):
    with pytest.raises(UnavailableError, match=r"^Cannot use postgresql://[^\n]*`storage\.url` is right\.$"):
        await era_of(f"{url}?{options}")


async def test_a_port_out_of_range_gets_one_plain_message():
    with pytest.raises(UnavailableError, match=r"`storage\.url` is right"):
        await era_of("postgresql://me@127.0.0.1:99999/db")


async def test_doctor_names_the_grant_that_a_new_user_lacks(url, tmp_path):
    user, owner = f"blackjack_{secrets.token_hex(4)}", await asyncpg.connect(url)
    await owner.execute(
        f"CREATE USER {user} PASSWORD 'word'; GRANT ALL ON DATABASE {make_url(url).database} TO {user};"
        " REVOKE CREATE ON SCHEMA public FROM PUBLIC"
    )
    try:
        own_url = make_url(url).set(username=user, password="word").render_as_string(hide_password=False)
        (tmp_path / "config.toml").write_text(f'[storage]\nurl = "{own_url}"')
        grant = f"GRANT ALL ON SCHEMA public TO {user};"
        for command in ("doctor", "run"):
            fails_with(await cli(tmp_path, command), grant)
        await owner.execute(grant)
        assert await era_of(own_url) == ""
    finally:
        await owner.execute(f"DROP OWNED BY {user}; DROP USER {user}")
        await owner.close()


@pytest.fixture
async def relay(url, monkeypatch):
    monkeypatch.setattr(Postgres, "patience_seconds", 1)
    async with Relay(url) as running:
        yield running


async def test_a_frozen_server_fails_reads_and_moves_until_it_thaws(relay, clock, inline_worker, stack):
    async with World(relay.url, clock) as world:
        stack("T 7 T T")
        await world.solo(ADA, 100)
        relay.freeze()
        uses = [world.play(ADA, "stand"), world.assert_books_balance(), *(world.balance(ADA) for _ in range(10))]
        assert {type(error) for error in await asyncio.gather(*uses, return_exceptions=True)} == {UnavailableError}
        relay.thaw()
        await world.play(ADA, "stand")
        assert await world.balance(ADA) == 1100


async def test_a_commit_that_a_freeze_leaves_in_doubt_counts_once(relay, clock, inline_worker, stack):
    async with World(relay.url, clock) as world:
        stack("T 7 T T")
        await world.solo(ADA, 100)
        relay.freeze(after=b"COMMIT")
        move = asyncio.create_task(world.play(ADA, "stand"))
        await until(lambda: world.runtime.ledger._in_doubt)
        relay.thaw()
        await move
        assert await world.balance(ADA) == 1100
        await world.assert_books_balance()
