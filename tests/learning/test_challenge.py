import asyncio

import pytest

from blackjack.core.feats import Feat
from blackjack.engine.hands import Move
from blackjack.engine.rules import Rules
from blackjack.learning.challenge import Challenges, points_for
from blackjack.learning.lessons import owed_by
from blackjack.learning.refusals import AttemptUsed, ChallengeOver
from blackjack.odds.situations import Situation
from blackjack.privacy import deletion
from blackjack.reports import leaderboards
from blackjack.reports.leaderboards import BoardRequest, Period
from blackjack.wallets.refusals import Banned
from storage.boards import Measure
from tests.support.world import ADA, BO, CY, DAY, refused


def look(world, user=ADA):
    """With nothing in memory, as after a restart."""
    return Challenges().attempt(world.server, user)


def worst(situation):
    return max(situation.values, key=situation.cost_of)


async def answer(world, user, count=10, misses=()):
    for _ in range(count):
        attempt = await look(world, user)
        index = len(attempt.moves)
        situation = attempt.situations[index]
        move = worst(situation) if index in misses else situation.best
        attempt, verdict = await Challenges().answer(world.server, world.caller(user), attempt.day, index, move)
    return attempt, verdict


async def test_a_server_has_one_challenge_a_day_whoever_asks_first_and_whatever_the_rules_become(world):
    first, second = await asyncio.gather(look(world, ADA), look(world, BO))
    await world.set(max_hands=1)
    await world.restart()
    assert first.situations == second.situations == (await look(world, CY)).situations
    elsewhere = await Challenges().attempt(world.servers.get(5), ADA)
    assert elsewhere.situations != first.situations
    assert await world.server.queries.account(world.server.id, ADA) is None


async def test_an_attempt_resumes_and_only_the_first_answer_counts(world):
    attempt, _ = await answer(world, ADA, count=3, misses=[2])
    await world.restart()
    missed = attempt.situations[2]
    again, verdict = await Challenges().answer(world.server, world.caller(ADA), attempt.day, 2, missed.best)
    assert (again, verdict.move) == (attempt, worst(missed))
    assert await world.board("challenge", "today") == {ADA: sum(attempt.points)}
    assert await owed_by(world.server, ADA) == {missed.spot: 3}


async def test_answers_that_race_count_once(world):
    attempt = await look(world)
    moves = attempt.situations[0].values
    answers = [Challenges().answer(world.server, world.caller(ADA), attempt.day, 0, move) for move in moves]
    assert len({verdict.move for _, verdict in await asyncio.gather(*answers)}) == 1
    assert len((await look(world)).moves) == 1


@pytest.mark.parametrize(("cost", "points"), [(0, 100), (0.0001, 99), (0.0145, 85), (0.0995, 0), (2.4, 0)])
def test_it_scores_the_value_kept(cost, points):
    situation = Situation(Rules(), (), 0, {Move.HIT: 0.0, Move.STAND: -cost})
    assert points_for(situation, Move.STAND) == points


async def test_ties_share_a_rank_the_week_adds_up_and_no_credit_moves(world):
    _, perfect = await answer(world, ADA)
    await answer(world, BO)
    flawed, verdict = await answer(world, CY, misses=[9])
    assert (perfect.feats, bool(verdict.feats)) == (Feat.PERFECT_CHALLENGE, False)
    page = await leaderboards.leaderboard(world.server, BoardRequest(Measure.CHALLENGE, Period.TODAY), CY)
    assert [(row.rank, row.value) for row in page.rankings] == [(1, 1000), (1, 1000), (3, sum(flawed.points))]

    world.clock.step(DAY)
    await answer(world, CY, count=1)
    week = {ADA: 1000, BO: 1000, CY: sum(flawed.points) + 100}
    assert [await world.board("challenge", period) for period in ("today", "week", "season")] == [{CY: 100}, week, week]
    assert (await world.board("credits"), await world.balance(CY)) == ({}, 1000)


async def test_nothing_gives_a_second_attempt(world):
    attempt, _ = await answer(world, ADA, count=2)
    await world.set(daily_hour=13)
    await world.reset(ADA)
    await world.reset_all()
    assert (await look(world)).moves == attempt.moves
    await deletion.delete(world.tables, ADA)
    await world.daily(ADA)
    with refused(AttemptUsed):
        await look(world)
    with refused(AttemptUsed):
        await Challenges().answer(world.server, world.caller(ADA), attempt.day, 0, Move.STAND)
    assert await world.board("challenge", "today") == {}
    world.clock.step(DAY)
    assert (await look(world)).moves == ()


async def test_yesterdays_buttons_and_a_banned_member_are_refused(world):
    attempt, _ = await answer(world, ADA, count=1)
    for days in (1, 10):
        world.clock.step(days * DAY)
        with refused(ChallengeOver):
            await Challenges().answer(world.server, world.caller(ADA), attempt.day, 1, Move.STAND)
    await world.ban(ADA)
    with refused(Banned):
        await look(world)
    assert await world.board("challenge", "all") == {}


async def test_it_is_shared_once_a_day(world):
    for _ in range(2):
        attempt, _ = await answer(world, ADA)
        shares = [await Challenges().share(world.server, ADA, attempt.day) for _ in range(2)]
        assert [share.was_shared for share in shares] == [False, True]
        world.clock.step(DAY)
