import pytest

from blackjack.learning import practice
from blackjack.learning.hints import hint
from blackjack.learning.review import MISTAKES_KEPT, review
from blackjack.odds.spots import Spot
from tests.support.world import ADA, DAY, cards


async def play(world, stack, names, moves, bet=100):
    stack(names)
    await world.solo(ADA, bet)
    await world.play(ADA, moves)


async def habits(world, page=1):
    found = await review(world.server, ADA, page)
    return [(habit.situation.spot.key, habit.move, habit.times) for habit, _ in found.habits]


async def test_repeats_are_grouped_and_the_costliest_comes_first(world, stack):
    await play(world, stack, "T 6 T T 5", "hit", bet=5)
    await play(world, stack, "AS 9 7S T", "stand")
    await play(world, stack, "AH 9 7H T", "stand", bet=50)
    await play(world, stack, "A 9 7 T", "surrender", bet=5)
    await play(world, stack, "T A 9 7", "insure stand", bet=10)
    assert await habits(world) == [("soft-18-9", "stand", 2), ("pair-10-6", "hit", 1), ("soft-18-9", "surrender", 1)]
    assert await habits(world, page=2) == [("insurance-0-1", "insure", 1)]
    [(costliest, advice), *_] = (await review(world.server, ADA, 1)).habits
    # By the published figures, standing is worth -0.182351 and hitting -0.097328.
    assert costliest.cost == pytest.approx(15_000 * 0.085023, abs=0.1)
    assert (cards(costliest.situation.cards), costliest.round, advice.situation.best) == ("AH 7H", 3, "hit")


async def test_only_a_chosen_move_of_a_finished_round_is_a_mistake(world, stack):
    await play(world, stack, "A 9 7 T", "")
    await world.clock.advance(130)
    await play(world, stack, "A 9 7 T", "")
    await world.leave(ADA)
    await world.clock.advance(4)
    stack("T 6 4 T 2")
    await hint(world.tables, (await world.solo(ADA)).key, ADA)
    await world.play(ADA, "stand")
    await play(world, stack, "T 6 3 T 2 T", "hit")
    await world.restart()
    assert await habits(world) == []
    await world.play(ADA, "stand")
    assert await habits(world) == [("hard-13-6", "hit", 1)]


async def test_a_mistake_keeps_the_rules_and_the_choices_that_it_was_made_under(world, stack):
    await play(world, stack, "8 T 8 T 7 T", "split stand stand")
    await world.set(hit_soft_17=True)
    [(habit, advice)] = (await review(world.server, ADA, 1)).habits
    assert (habit.situation.after_split, habit.situation.rules.hit_soft_17) == (True, False)
    assert list(advice.worths) == ["hit", "stand", "double"]


async def test_what_has_been_learnt_since_comes_last(world, stack):
    await play(world, stack, "A 9 7 T", "stand", bet=500)
    await play(world, stack, "T 7 4 T", "stand", bet=5)
    for _ in range(3):
        drill = await practice.next_drill(world.server, ADA, Spot.from_key("soft-18-9"), None)
        dealt = drill.situation
        await practice.answer_drill(world.server, world.caller(ADA), dealt.cards, dealt.upcard, drill.owed, dealt.best)
    assert [key for key, *_ in await habits(world)] == ["hard-14-7", "soft-18-9"]


async def test_only_the_latest_are_kept_and_only_the_recent_shown(world, stack):
    await play(world, stack, "A 9 7 T", "stand", bet=50)
    for _ in range(MISTAKES_KEPT):
        await play(world, stack, "T 7 4 T", "stand", bet=5)
    assert await habits(world) == [("hard-14-7", "stand", MISTAKES_KEPT)]
    assert len(await world.server.queries.mistakes(world.server.id, ADA)) == MISTAKES_KEPT
    world.clock.step(30 * DAY)
    assert await habits(world) == []
