import pytest

from blackjack.core.feats import Feat
from blackjack.engine.hands import Move
from blackjack.learning.hints import hint
from blackjack.tables.actions import bets, moves, seats
from blackjack.text.words import words_in
from tests.support.world import ADA, BO, asked_bet


async def earned(world, user=ADA):
    return [feat.key for feat in Feat((await world.account(user)).feats)]


async def play(world, stack, names, made):
    stack(names)
    table = await world.solo(ADA, 5)
    await world.play(ADA, made)
    return table


@pytest.mark.parametrize(
    ("names", "made", "feats"),
    [
        ("2 9 3 T 4 2 T", "hit hit hit", ["five_card_21"]),
        ("2 9 3 T 6 T", "hit hit", []),
        ("2 9 3 T 4 2 9", "hit hit hit stand", []),
        ("7 9 7 T 7", "hit", ["three_sevens"]),
        ("8 9 6 T 7", "hit", ["six_seven_eight"]),
        ("JC 9 AS T", "", ["black_jack"]),
        ("AS 9 JH T", "", []),
        ("AS 9 AH T JS K", "split", ["twin_aces"]),
        ("A 9 A T K 9", "split", []),
        ("8 7 8 T 8 8 T T T T", "split split split stand stand stand stand", ["four_hands"]),
        ("8 7 8 T 8 8 T T T 9", "split split split stand stand stand stand", []),
        ("T 6 4 T T", "stand", ["cool_head"]),
        ("T 6 4 T 2", "stand", []),
        ("T 7 4 9 T", "stand", []),
        ("A 2 7 T 7", "stand", ["close_call"]),
        ("A 2 7 T 3 7", "double", []),
    ],
)
async def test_what_a_round_earns(world, stack, names, made, feats):
    await play(world, stack, names, made)
    assert await earned(world) == feats


async def test_a_feat_is_shown_with_the_results_and_only_the_first_time(world, stack):
    stack("T 6 4 T T")
    table = await world.solo(ADA)
    await moves.move(world.tables, table.key, ADA, Move.STAND)
    assert not table.view().round.seats[0].feats
    await world.clock.advance(4)
    assert table.view().round.seats[0].feats == Feat.COOL_HEAD
    await play(world, stack, "T 6 4 T T", "stand")
    assert not table.view().round.seats[0].feats


async def test_fifty_running_is_broken_by_a_hint_but_not_by_an_obvious_stand(world, stack):
    async def stand_rightly(times):
        for _ in range(times):
            await play(world, stack, "T 6 4 T 2", "stand")

    await stand_rightly(1)
    stack("T 6 4 T 2")
    await hint(world.tables, (await world.solo(ADA)).key, ADA)
    await world.play(ADA, "stand")
    await stand_rightly(49)
    await world.win(stack, ADA)
    assert await earned(world) == []
    # The fiftieth is the first move of a round that goes wrong after it.
    await play(world, stack, "2 9 3 T 4", "hit stand")
    assert (await earned(world), (await world.account(ADA)).best_run) == (["fifty_running"], 0)


async def test_a_tournament_counts_its_hands_and_its_winner(world, stack):
    table = await world.lobby(ADA, BO, buy_in="0")
    await seats.start_tournament(world.tables, world.caller(ADA))
    stack("AS T 7 JS 7 T")
    for user in (ADA, BO):
        await bets.bet_by_command(world.tables, world.caller(user), table.key, asked_bet(100))
    await world.play(BO, "stand")
    accounts = [await world.account(user) for user in (ADA, BO)]
    assert [(a.hands, a.tournament_hands, a.tournaments_won) for a in accounts] == [(0, 1, 1), (0, 1, 0)]
    assert (await earned(world), await earned(world, BO)) == (["tournament_won", "black_jack"], [])


async def test_a_walkover_is_no_win(world):
    await world.lobby(ADA, BO)
    await seats.start_tournament(world.tables, world.caller(ADA))
    await world.leave(BO)
    assert (await world.balance(ADA), await earned(world)) == (1100, [])


def test_every_feat_has_its_words_and_its_own_bit():
    assert set(words_in().section("feat")) == {f"{feat.key}.{part}" for feat in Feat for part in ("name", "about")}
    assert len(Feat) == len(Feat.__members__) == 12
