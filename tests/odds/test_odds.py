"""The published figures were computed with Eric Farmer's combinatorial analyser 7.6
(github.com/possibly-wrong/blackjack)."""

import math
from functools import cache

import pytest
from msgspec.structs import replace

from blackjack.engine.cards import RANKS
from blackjack.engine.hands import Move
from blackjack.engine.rules import Rules
from blackjack.odds.chart import chart
from blackjack.odds.simulate import play
from blackjack.odds.values import best, full_counts, hand_tables_key
from blackjack.worker import jobs
from tests.support.fakes import run_job

EDGES = [
    ({}, -0.002807240),
    ({"decks": 1}, 0.002039823),
    ({"decks": 2}, -0.001277063),
    ({"decks": 6}, -0.003302680),
    ({"decks": 8}, -0.003547628),
    ({"hit_soft_17": True}, -0.004751074),
    ({"double_after_split": False}, -0.004226506),
    ({"surrender": False}, -0.003474888),
    ({"blackjack_pays": "6:5"}, -0.016438385),
    ({"double_on": "10-11"}, -0.004812584),
    ({"double_on": "9-11"}, -0.003808138),
    ({"resplit_aces": True}, -0.002158775),
    ({"max_hands": 2}, -0.003323324),
]
HANDS = [
    ("AA", "A", -0.666194, -0.023042, -0.618147, 0.136338, "split"),
    ("AA", "6", -0.141645, 0.189020, 0.196249, 0.689889, "split"),
    ("AA", "T", -0.537981, -0.064423, -0.502927, 0.183155, "split"),
    ("A2", "5", -0.155477, 0.139355, 0.146873, None, "double"),
    ("A7", "2", 0.125145, 0.063484, 0.121608, None, "stand"),
    ("A7", "9", -0.182351, -0.097328, -0.282050, None, "hit"),
    ("22", "7", -0.474248, -0.089107, -0.948496, 0.009316, "split"),
    ("23", "9", -0.540768, -0.265667, -1.081536, None, "hit"),
    ("2T", "4", -0.211151, -0.208764, -0.417528, None, "hit"),
    ("44", "5", -0.150714, 0.090177, 0.040095, 0.126251, "split"),
    ("46", "T", -0.542858, 0.027559, -0.004039, None, "hit"),
    ("56", "A", -0.659290, 0.149949, 0.140210, None, "hit"),
    ("56", "6", -0.149443, 0.345182, 0.690365, None, "double"),
    ("5T", "A", -0.667411, -0.484420, -0.989897, None, "hit"),
    ("6T", "T", -0.541203, -0.532053, -1.064107, None, "surrender"),
    ("77", "2", -0.287158, -0.372824, -0.745647, -0.113911, "split"),
    ("7T", "A", -0.475431, -0.556924, -1.113849, None, "stand"),
    ("88", "A", -0.661381, -0.511736, -1.023472, -0.360161, "split"),
    ("88", "T", -0.535048, -0.533098, -1.066195, -0.472012, "split"),
    ("99", "6", 0.279430, -0.602385, -1.204771, 0.460211, "split"),
    ("TT", "6", 0.702265, -0.851570, -1.703141, 0.439456, "stand"),
]
UNPUBLISHED = Rules(decks=1, hit_soft_17=True, blackjack_pays="2:1", resplit_aces=True, max_hands=3)


def odds_for(rules):
    return run_job(jobs.analyse, rules)


@pytest.mark.parametrize(("rules", "player_ev"), EDGES)
def test_the_edge_matches_the_published_one(rules, player_ev):
    assert odds_for(Rules(**rules)).player_ev == pytest.approx(player_ev, abs=2e-5)


@pytest.mark.parametrize(("hand", "up", "stand", "hit", "double", "split", "move"), HANDS)
def test_hands_match_the_published_values(hand, up, stand, hit, double, split, move):
    values = odds_for(Rules()).of_unsplit([RANKS.index(rank) + 1 for rank in hand], RANKS.index(up) + 1)
    assert [values[m] for m in (Move.STAND, Move.HIT, Move.DOUBLE)] == pytest.approx([stand, hit, double], abs=1e-5)
    assert values.get(Move.SPLIT) == pytest.approx(split, abs=0.001)
    assert best(values) == move


def by_recursion(rules, hand, up):
    """Stand, hit and double, card by card and with the peek's effect on each draw spelt out."""
    blackjack_hole = {1: 10, 10: 1}.get(up)

    def left(gone):
        return {points: count - gone.count(points) for points, count in enumerate(full_counts(rules.decks), 1)}

    def total(cards):
        return sum(cards) + 10 * (1 in cards and sum(cards) <= 11)

    @cache
    def stand(mine, dealer=(up,)):
        if sum(mine) > 21:
            return -1
        theirs = total(dealer)
        if len(dealer) > 1 and not (theirs < 17 or (theirs == 17 != sum(dealer) and rules.hit_soft_17)):
            return 1 if theirs > 21 else (total(mine) > theirs) - (total(mine) < theirs)
        shoe = left(mine + dealer) | ({blackjack_hole: 0} if len(dealer) == 1 else {})
        return sum(n * stand(mine, tuple(sorted((*dealer, p)))) for p, n in shoe.items() if n) / sum(shoe.values())

    def after_one_card(mine, value):
        shoe = left((*mine, up))
        size = sum(shoe.values())
        holes = size - shoe.get(blackjack_hole, 0)
        chances = {p: (n - (p != blackjack_hole) * n / holes) / (size - 1) for p, n in shoe.items() if n}
        return sum(chance * value(tuple(sorted((*mine, p)))) for p, chance in chances.items())

    @cache
    def play_on(mine):
        return -1 if sum(mine) > 21 else max(stand(mine), after_one_card(mine, play_on))

    return [stand(hand), after_one_card(hand, play_on), 2 * after_one_card(hand, stand)]


@pytest.mark.parametrize(("hand", "up"), [((6, 10), 1), ((1, 7), 1), ((2, 9), 10), ((1, 2, 4), 6), ((5, 5, 5), 5)])
def test_other_rules_match_a_plain_recursion(hand, up):
    values = odds_for(UNPUBLISHED).of_hand(hand, up, [Move.STAND, Move.HIT, Move.DOUBLE])
    assert list(values.values()) == pytest.approx(by_recursion(UNPUBLISHED, hand, up), abs=1e-6)


@pytest.mark.parametrize("rules", [Rules(), UNPUBLISHED])
def test_the_engine_played_by_the_coach_meets_the_edge(rules):
    odds, rounds = odds_for(rules), 150_000
    total, squares = play(odds, 1, range(rounds))
    assert abs(total / rounds / 100 - odds.player_ev) < 3 * math.sqrt(squares) / rounds / 100


def test_the_chart_follows_the_rules():
    usual, hitting = chart(odds_for(Rules())), chart(odds_for(Rules(hit_soft_17=True)))
    assert " ".join(usual.hard["16"]) == "S S S S S H H R R R"
    assert " ".join(usual.soft["A,7"]) == "S Ds Ds Ds Ds S S H H H"
    assert (usual.hard["17"][-1], hitting.hard["17"][-1]) == ("S", "Rs")


OTHER_VALUES = {
    "decks": [1],
    "hit_soft_17": [True],
    "blackjack_pays": ["6:5", "1:1", "2:1"],
    "double_on": ["9-11", "10-11"],
    "double_after_split": [False],
    "max_hands": [1, 2, 3],
    "resplit_aces": [True],
    "surrender": [False],
    "insurance": [False],
    "shuffle_every_round": [False],
}


@pytest.mark.parametrize("field", Rules.__struct_fields__)
def test_rule_sets_share_a_key_only_if_their_hand_tables_are_the_same(field):
    usual = odds_for(Rules())
    for value in OTHER_VALUES[field]:
        odds = odds_for(replace(usual.rules, **{field: value}))
        same_tables = odds.with_hand_tables_of(usual) == odds
        assert (hand_tables_key(odds.rules) == hand_tables_key(usual.rules)) == same_tables
