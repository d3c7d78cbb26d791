import pytest
from sqlalchemy import text

from tests.support.world import ADA, BO


async def test_a_restart_brings_back_five_hands_with_fresh_timers(world, stack, clock):
    stack("T T T T 8 7 9 9 9 9 8 T 3")
    before = await world.shared_round(*range(1, 6), bet=100)
    await world.play(1, "stand")
    await world.play(5, "split")
    await world.restart()
    after = world.tables.of_player(5)
    assert (after.round.seats, after.round.shoe, after.moment()) == (
        before.round.seats,
        before.round.shoe,
        before.moment(),
    )
    assert after.waits.deadlines == dict.fromkeys([1, 2, 3, 4], clock.monotonic() + 30)
    await clock.advance(60)
    await world.restart()
    assert await world.balance(1) == 1100


@pytest.mark.parametrize("damage", ["UPDATE tables SET state = :junk", "DELETE FROM tables"])
async def test_one_damaged_round_is_refunded_and_the_rest_go_on(world, stack, caplog, damage):
    for user in (ADA, BO):
        stack("T 7 T T")
        await world.solo(user, 100)
    statement = text(f"{damage} WHERE key = 'u{ADA}'")
    await world.runtime.database.write(lambda connection: connection.execute(statement, {"junk": b"{junk"}))
    with pytest.raises(AssertionError):
        await world.assert_books_balance()
    await world.restart()
    await world.play(BO, "stand")
    assert [await world.balance(user) for user in (ADA, BO)] == [1000, 1100]
    assert f"table u{ADA}" in caplog.text
