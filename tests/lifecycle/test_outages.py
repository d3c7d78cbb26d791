import pytest

from blackjack.tables.phases import Phase
from tests.support.world import ADA


@pytest.mark.parametrize("outage", ["gateway", "sleep"])
async def test_timers_start_afresh_after_an_outage(world, stack, clock, outage):
    stack("T 7 2 T")
    table = await world.solo(ADA)
    if outage == "gateway":
        world.servers.set_online(0, False)
        await clock.advance(500)
        world.servers.set_online(0, True)
    else:
        clock.time += 500
        await clock.advance()
    assert table.waits.deadlines == {0: clock.monotonic() + 120}


@pytest.mark.parametrize("seconds", [-3600, 10, 365 * 86_400])
async def test_play_goes_on_when_the_wall_clock_steps(world, stack, clock, seconds):
    stack("T 2 9 3 4 5 4")
    table = await world.solo(ADA, 100)
    clock.step(seconds)
    await clock.advance(119)
    assert list(table.waits.deadlines) == [0]
    await clock.advance(1)
    clock.step(seconds)
    await clock.advance(2.25)
    assert (table.phase, await world.balance(ADA)) == (Phase.RESULTS, 1100)
