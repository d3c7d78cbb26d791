import pytest
from sqlalchemy import text

from storage.maintenance import audit
from tests.support.world import ADA, World


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE accounts SET balance = balance + 1",
        "UPDATE accounts SET net = net + 1",
        "UPDATE entries SET balance = balance + 1 WHERE sequence = 2",
        "UPDATE entries SET amount = amount + 1 WHERE sequence = 2",
        *(f"UPDATE standings SET credits = credits + 1 WHERE span = {span}" for span in (-2, -1, 0, 1, 2)),
        *(f"UPDATE standings SET net = net + 1 WHERE span = {span}" for span in (-2, -1, 0, 1, 2)),
        "UPDATE standings SET season = 1 WHERE span = 0",
        "DELETE FROM standings WHERE span = 0",
        "UPDATE bests SET biggest = biggest + 1 WHERE span = 1",
        "UPDATE bests SET biggest = 1000 WHERE span = 0",
        "UPDATE bests SET streak = 3 WHERE span = -1",
    ],
)
async def test_damage_fails_the_audit(url, clock, inline_worker, stack, damage):
    async with World(url, clock) as world:
        await world.win(stack, ADA, 10)
        await world.reset_all()
        await world.win(stack, ADA, 20)
        await world.assert_books_balance()
        await world.runtime.database.write(lambda connection: connection.execute(text(damage)))
        [problem] = (await audit.check_books(world.runtime.database)).problems
        assert f"user {ADA}" in problem
