import asyncio
from contextlib import aclosing
from pathlib import Path

import asyncpg
import pytest

from storage.backend import Shards
from storage.database import Database, backend_for
from storage.errors import InUseError, UnavailableError
from tests.support.world import ADA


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
