import os
import time
from datetime import UTC, datetime

import pytest

from blackjack.lifecycle import upkeep
from blackjack.lifecycle.upkeep import Upkeep
from blackjack.wallets import seasons
from storage.maintenance import backups
from storage.rows import DAY_SECONDS
from tests.support.world import ADA, SERVER, World

YEAR_SECONDS = 365 * DAY_SECONDS


@pytest.fixture
def url(sqlite_url):
    return sqlite_url


async def announce(_finale):
    pass


async def test_an_error_in_one_server_is_logged_and_the_others_get_their_turn(url, clock, monkeypatch, caplog):
    end_if_due, tried = seasons.end_if_due, []

    async def fail_in_the_first(server):
        tried.append(server.id)
        if server.id == tried[0]:
            raise KeyError("damaged")
        await end_if_due(server)

    async with World(url, clock, monthly_seasons=True) as world:
        for server_id in (SERVER, SERVER + 1):
            world.servers.get(server_id)
        await clock.advance(31 * DAY_SECONDS)
        monkeypatch.setattr(seasons, "end_if_due", fail_in_the_first)
        Upkeep(world.servers, announce, 0, 90).start()
        await clock.advance(1)
        assert [(await world.runtime.queries.server(server_id)).season for server_id in tried] == [1, 2]
    assert f"Upkeep failed in server {tried[0]}" in caplog.text


@pytest.mark.parametrize("ahead_seconds", [3600, YEAR_SECONDS])
async def test_a_backup_from_the_future_neither_stops_nor_outlasts_the_next(world, clock, tmp_path, ahead_seconds):
    path, dated = tmp_path / "blackjack.db", time.time() + ahead_seconds
    clock.step(time.time() - clock.now())
    future = tmp_path / "backups" / f"blackjack-daily-{datetime.fromtimestamp(dated, UTC):%Y%m%d-%H%M%S}.db"
    await backups.copy(path, future)
    os.utime(future, (dated, dated))
    Upkeep(world.servers, announce, 1, 90).start()
    await clock.advance(6)
    [made] = backups.existing(path)
    assert made != future


async def test_a_failure_to_prune_does_not_stop_the_backups(world, clock, tmp_path, monkeypatch):
    async def purge(_database, _now, _days):
        raise KeyError("damaged")

    monkeypatch.setattr(upkeep, "purge_old_rows", purge)
    Upkeep(world.servers, announce, 1, 90).start()
    await clock.advance(6)
    assert len(backups.existing(tmp_path / "blackjack.db")) == 1


async def test_a_clock_that_leaps_a_year_prunes_only_if_it_stays_there(world, clock, stack):
    stack("T 7 T T")
    await world.solo(ADA, 100)
    await world.play(ADA, "stand")
    Upkeep(world.servers, announce, 0, 90).start()
    await clock.advance(6)
    clock.step(YEAR_SECONDS)
    await clock.advance(2 * 3600)
    assert len(await world.runtime.queries.rounds(SERVER, [1])) == 1
    await clock.advance(DAY_SECONDS)
    assert await world.runtime.queries.rounds(SERVER, [1]) == []


async def test_a_month_ends_on_the_hour_and_not_at_the_next_pass(url, clock):
    async with World(url, clock) as world:
        await world.set(monthly_seasons=True)
        clock.step(datetime(2027, 4, 1, tzinfo=UTC).timestamp() - 190 - clock.now())
        Upkeep(world.servers, announce, 0, 90).start()
        numbers = []
        for seconds in (189.9, 0.2):
            await clock.advance(seconds)
            numbers.append(len(await seasons.counted(world.server)))
        assert numbers == [1, 2]
