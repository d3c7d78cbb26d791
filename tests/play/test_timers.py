import asyncio

import pytest

from blackjack.engine.hands import Move
from blackjack.play import games
from blackjack.play.table import Phase
from storage.errors import UnavailableError
from tests.support.world import ADA, BO


@pytest.fixture
def url(sqlite_url):
    """Timers are the same on every database, and only a file is easy to take away."""
    return sqlite_url


async def test_a_move_renews_the_movers_time_and_keeps_the_others_deadlines(world, stack, clock):
    stack("2 T 7 3 T T 4")
    table = await world.shared_round(ADA, BO)
    dealt_at = clock.monotonic()
    await clock.advance(20)
    await games.move(world.room, table, ADA, Move.HIT)
    assert table.deadlines == {0: dealt_at + 50, 1: dealt_at + 30}
    await clock.advance(10)
    assert table.may_act() == [0]


@pytest.mark.parametrize(("betting_seconds", "shown_seconds"), [(15, 5), (2, 2)])
async def test_results_stay_up_when_everyone_has_bet_again(world, stack, clock, betting_seconds, shown_seconds):
    await world.set(betting_seconds=betting_seconds)
    stack("T 7 T T")
    table = await world.shared_round(ADA)
    await world.join(ADA, 10)
    await games.move(world.room, table, ADA, Move.STAND)
    await clock.advance(shown_seconds - 0.1)
    assert (table.phase, table.state.round_number) == (Phase.RESULTS, 1)
    await clock.advance(0.1)
    assert table.state.round_number == 2


async def test_an_idle_table_is_not_evicted_while_a_change_waits_for_it(world, stack, clock):
    await world.win(stack, ADA)
    [table] = world.room.tables.values()
    stack("T 7 T T")
    async with world.house.database.transaction():
        betting = asyncio.create_task(world.solo(ADA, 100))
        await clock.advance(60)
    assert await betting is table is world.room.table_of(ADA)
    await clock.advance(120)
    assert await world.balance(ADA) == 1110


@pytest.mark.parametrize("failing", ["move", "timeout"])
async def test_timers_start_afresh_after_a_failed_commit(world, stack, clock, tmp_path, failing):
    stack("T T 7 T T T")
    table = await world.shared_round(ADA, BO)
    await clock.advance(29)
    moved = (tmp_path / "blackjack.db").rename(tmp_path / "gone")
    if failing == "move":
        with pytest.raises(UnavailableError):
            await games.move(world.room, table, ADA, Move.STAND)
    else:
        await clock.advance(1)
    moved.rename(tmp_path / "blackjack.db")
    assert table.deadlines == dict.fromkeys([0, 1], clock.monotonic() + 30)
    await clock.advance(30)
    assert table.phase is Phase.RESULTS
