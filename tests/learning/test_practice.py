import random
from collections import Counter

import pytest

from blackjack.core.feats import Feat
from blackjack.engine.cards import VALUES
from blackjack.engine.hands import Move
from blackjack.engine.rules import Rules
from blackjack.learning import practice
from blackjack.learning.hints import hint
from blackjack.learning.lessons import owed_by
from blackjack.learning.practice import Topic, pick_spot
from blackjack.odds.chart import CODES, UPCARDS, chart
from blackjack.odds.situations import deal_typical_situation
from blackjack.odds.spots import INSURANCE, HandKind, Spot, all_spots, deal_one_of, hands_of
from blackjack.worker import jobs
from tests.support.fakes import run_job
from tests.support.world import ADA

SOFT_18 = HandKind.SOFT, 18
SOFT_18_V_9 = Spot(*SOFT_18, 9)


async def answer(world, drill, move):
    cards, upcard = drill.situation.cards, drill.situation.upcard
    verdict, _ = await practice.answer_drill(world.server, world.caller(ADA), cards, upcard, drill.owed, move)
    return verdict


async def drills(world, count, choose, focus=Topic.WEAK):
    """The spots that came up."""
    spots = []
    for _ in range(count):
        drill = await practice.next_drill(world.server, ADA, focus, spots[-1] if spots else None)
        await answer(world, drill, choose(drill.situation))
        spots.append(drill.situation.spot)
    return spots


def knows_all(situation):
    return situation.best


def stands_on_soft_18(situation):
    return Move.STAND if situation.spot.hand == SOFT_18 else situation.best


def share_of_soft_18(spots):
    return sum(spot.hand == SOFT_18 for spot in spots) / len(spots)


async def test_a_learner_who_errs_on_soft_18_is_shown_it_more_often_until_they_stop(world):
    usual = share_of_soft_18([pick_spot(Rules(), {}, Topic.WEAK, None) for _ in range(1000)])
    await drills(world, 100, stands_on_soft_18)
    erring = share_of_soft_18(await drills(world, 100, stands_on_soft_18))
    await drills(world, 100, knows_all)
    assert not any((await owed_by(world.server, ADA)).values())
    afterwards = share_of_soft_18(await drills(world, 100, knows_all))
    assert (usual < 0.07, erring > 0.4, afterwards < 0.1) == (True, True, True), (usual, erring, afterwards)


@pytest.mark.parametrize("slip", ["mistake", "hint"])
async def test_what_was_not_known_at_the_table_comes_first_and_takes_three_right_answers(world, stack, slip):
    stack("A 9 7 T 2")
    table = await world.solo(ADA)
    if slip == "hint":
        await hint(world.tables, table.key, ADA)
    await world.play(ADA, "stand" if slip == "mistake" else "hit stand")
    for owed in (3, 2, 1):
        drill = await practice.next_drill(world.server, ADA, Topic.WEAK, None)
        assert (drill.situation.spot, drill.owed) == (SOFT_18_V_9, owed)
        # The second is a double tap.
        first, _ = [await answer(world, drill, Move.HIT) for _ in range(2)]
        assert bool(first.feats & Feat.LESSON_LEARNT) == (owed == 1)
    assert await owed_by(world.server, ADA) == {SOFT_18_V_9: 0}


async def test_practice_moves_no_credit_and_puts_nobody_on_a_board(world):
    await drills(world, 20, lambda _situation: Move.STAND)
    account = await world.account(ADA)
    assert (account.balance, account.entries, account.decisions) == (100_000, 1, 0)
    assert not any((await world.boards()).values())


@pytest.mark.parametrize(("topic", "kind"), [("hard", "hard"), ("soft", "soft"), ("pairs", "pair")])
def test_a_topic_keeps_to_its_hands_whatever_else_is_weak(topic, kind):
    owed, spots = dict.fromkeys([INSURANCE, *all_spots()[::7]], 3), [None]
    for _ in range(300):
        spots.append(pick_spot(Rules(), owed, Topic(topic), spots[-1]))
        assert spots[-1] != spots[-2]
    assert {spot.kind for spot in spots[1:]} == {kind}


@pytest.mark.parametrize("focus", [SOFT_18_V_9, Spot(HandKind.HARD, 20, 6, has_drawn=True)])
async def test_a_focus_on_one_hand_starts_with_its_spot_and_says_when_the_hand_is_learnt(world, focus):
    assert not (await practice.next_drill(world.server, ADA, focus, None)).focus_is_learnt
    spots = await drills(world, 40, knows_all, focus)
    assert (spots[0], set(spots)) == (focus, {focus._replace(up=up) for up in range(1, 11)})
    assert (await practice.next_drill(world.server, ADA, focus, None)).focus_is_learnt


def test_a_spot_always_teaches_one_answer_which_on_two_cards_is_the_charts():
    odds, chance = run_job(jobs.analyse, Rules()), random.Random(1)
    taught = {spot: {deal_typical_situation(odds, spot, chance).best for _ in range(8)} for spot in all_spots()}
    assert all(len(moves) == 1 for moves in taught.values())
    for total, row in chart(odds).hard.items():
        assert [CODES[taught[Spot(HandKind.HARD, int(total), up)].pop()] for up in UPCARDS] == [c[0] for c in row]


async def test_playing_the_chart_on_a_hand_that_is_its_exception_makes_no_weak_spot(world, stack):
    stack("T 4 2 T T")
    await world.solo(ADA)
    await world.play(ADA, "stand")
    assert (await owed_by(world.server, ADA), (await world.account(ADA)).mistakes) == ({}, 1)


def test_insurance_comes_up_only_if_it_is_weak_and_the_rules_have_it():
    def seen(rules, owed, focus):
        return Counter(pick_spot(rules, owed, focus, None) for _ in range(200))[INSURANCE]

    assert seen(Rules(), {INSURANCE: 1}, Topic.WEAK) == 200
    assert seen(Rules(), {}, Topic.WEAK) == seen(Rules(insurance=False), {INSURANCE: 1}, INSURANCE) == 0
    assert pick_spot(Rules(), {INSURANCE: 2}, INSURANCE, after=INSURANCE) == INSURANCE


def test_every_spot_deals_itself_from_one_deck_and_keeps_its_key():
    chance = random.Random(1)
    assert len(all_spots()) == 560
    for spot in all_spots() * 5:
        cards, upcard = deal_one_of(hands_of(spot), spot.up, chance)
        assert Spot.of([VALUES[card] for card in cards], VALUES[upcard]) == Spot.from_key(spot.key) == spot
        assert len({*cards, upcard}) == len(cards) + 1
