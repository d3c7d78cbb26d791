import pytest

from blackjack.learning.hints import hint
from blackjack.learning.lessons import owed_by
from blackjack.moderation import closing
from blackjack.tables.stored import TableKind
from tests.support.world import ADA, BO, CHANNEL, DAY, MOD

KEY = TableKind.SOLO.key(ADA)
RIGHT, WRONG = "T 6 3 T 2", "T 7 3 T"
"""Standing on 13 is right against a 6, and wrong against a 7."""


async def counted(world):
    account = await world.account(ADA)
    return account.best_moves, account.decisions


async def stand_on(world, stack, names, times=1, user=ADA):
    for _ in range(times):
        stack(names)
        await world.solo(user, 5)
        await world.play(user, "stand")


@pytest.mark.parametrize(
    ("names", "move", "expected"),
    [
        ("T 7 7 T", "stand", (0, 0)),
        ("T 6 T T", "stand", (0, 0)),
        ("A 7 8 T", "stand", (0, 0)),
        ("A 7 7 T", "stand", (1, 1)),
        ("9 7 9 T", "stand", (1, 1)),
        ("T 6 6 T", "stand", (1, 1)),
        ("T 7 8 T T", "hit", (0, 1)),
    ],
)
async def test_an_obvious_stand_does_not_count_but_missing_it_does(world, stack, names, move, expected):
    stack(names)
    await world.solo(ADA)
    await world.play(ADA, move)
    assert await counted(world) == expected


@pytest.mark.parametrize("then", ["stand", "surrender", "restart", "leave", "timeout"])
@pytest.mark.parametrize("names", [RIGHT, "T 7 7 T"])
async def test_a_hinted_decision_counts_once_as_not_known_whatever_follows(world, stack, names, then):
    stack(names)
    await world.solo(ADA)
    for _ in range(2):
        await hint(world.tables, KEY, ADA)
    if then == "restart":
        await world.restart()
    if then == "leave":
        await world.leave(ADA)
    elif then != "timeout":
        await world.play(ADA, "stand" if then == "restart" else then)
    await world.clock.advance(130)
    assert await counted(world) == (0, 1)


@pytest.mark.parametrize(("names", "expected"), [(RIGHT, (0, 1)), ("T 7 7 T", (0, 0))])
@pytest.mark.parametrize("how", ["leave", "timeout"])
async def test_leaving_or_stalling_when_unsure_gains_nothing(world, stack, names, expected, how):
    stack(names)
    await world.solo(ADA)
    await (world.leave(ADA) if how == "leave" else world.clock.advance(130))
    assert (await counted(world), await owed_by(world.server, ADA)) == (expected, {})


async def test_a_hand_that_a_moderator_stands_is_no_decision(world, stack):
    stack(RIGHT)
    await world.solo(ADA)
    await closing.close_tables(world.tables, world.caller(MOD), CHANNEL, "")
    assert await counted(world) == (0, 0)


async def test_a_hint_covers_one_decision_and_neither_redraws_the_table_nor_buys_time(world, stack):
    stack("2 6 3 T 8")
    table = await world.solo(ADA)
    await world.clock.advance(10)
    before = table.revision, dict(table.waits.deadlines)
    await hint(world.tables, KEY, ADA)
    assert (table.revision, table.waits.deadlines) == before
    await world.play(ADA, "hit stand")
    assert await counted(world) == (1, 2)


async def test_the_board_takes_fifty_decisions_in_its_period(world, stack):
    await stand_on(world, stack, RIGHT, times=48)
    await stand_on(world, stack, WRONG)
    await stand_on(world, stack, RIGHT, user=BO)
    assert await world.board("skill") == {}
    await stand_on(world, stack, RIGHT)
    assert await world.board("skill", "today") == {ADA: 98}
    world.clock.step(DAY)
    await stand_on(world, stack, WRONG)
    boards = [await world.board("skill", period) for period in ("today", "week", "season", "all")]
    assert boards == [{}, *[{ADA: 96}] * 3]

    await world.reset_all()
    await stand_on(world, stack, RIGHT)
    assert (await world.board("skill"), await world.board("skill", season=1)) == ({}, {ADA: 96})
    await world.undo()
    assert await world.board("skill") == await world.board("skill", "all") == {ADA: 96.1}
    await world.ban(ADA)
    assert await world.board("skill") == {}
