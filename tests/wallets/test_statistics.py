import pytest

from tests.support.world import ADA


async def test_statistics_count_hands_skill_and_expectation(world, stack):
    for names, moves in (("A 7 K T", ""), ("T 7 7 T", "stand"), ("T 6 T T 5", "hit")):
        stack(names)
        await world.solo(ADA, 100)
        await world.play(ADA, moves)
    a = await world.account(ADA)
    assert (a.hands, a.wins, a.pushes, a.naturals, a.net) == (3, 1, 1, 1, 5000)
    assert (a.decisions, a.best_moves) == (1, 0)
    # Three rounds at the house edge, and hitting 20 against a 6, which gives away 1.55 bets.
    assert a.expected / 10**6 == pytest.approx(-0.84 - 155.4, abs=0.3)


async def test_a_push_neither_counts_for_a_streak_nor_breaks_it_and_a_loss_does(world, stack):
    await world.win(stack, ADA)
    stack("T T T T")
    await world.solo(ADA)
    await world.play(ADA, "stand")
    await world.win(stack, ADA)
    await world.lose(stack, ADA)
    await world.win(stack, ADA)
    assert [await world.board("streak", period) for period in ("today", "week", "season", "all")] == [{ADA: 2}] * 4
