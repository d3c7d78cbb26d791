from blackjack.engine.hands import Move
from blackjack.learning.hints import hint
from tests.support.world import ADA


async def test_a_move_that_cannot_be_paid_for_is_neither_hinted_nor_graded(world, stack):
    await world.set_balance(ADA, 100)
    stack("5 6 6 T 9 T")
    table = await world.solo(ADA, 100)
    situation = (await hint(world.tables, table.key, ADA)).advice.situation
    assert (situation.best, situation.out_of_reach) == (Move.HIT, Move.DOUBLE)
    await world.play(ADA, "hit stand")
    await world.set_balance(ADA, 100)
    stack("5 6 6 T 9 T")
    await world.solo(ADA, 100)
    await world.play(ADA, "hit stand")
    account = await world.account(ADA)
    assert (account.decisions, account.best_moves, account.mistakes) == (1, 0, 0)
