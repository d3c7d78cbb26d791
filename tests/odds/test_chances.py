import pytest

from blackjack.engine.hands import Move
from blackjack.engine.rules import Rules
from blackjack.odds.chances import chances_of
from blackjack.odds.values import POINTS
from blackjack.worker import jobs
from tests.support.fakes import run_job


@pytest.mark.parametrize("rules", [Rules(), Rules(decks=1, hit_soft_17=True)])
def test_standing_under_17_wins_just_when_the_dealer_busts(rules):
    odds = run_job(jobs.analyse, rules)
    for hand in ((2, 3), (6, 10), (1, 5), (8, 8), (1, 1, 1, 3, 10)):
        for up in POINTS:
            chances, value = chances_of(rules, hand, up), odds.of_hand(hand, up, [Move.STAND])[Move.STAND]
            assert 2 * chances.dealer_busts - 1 == pytest.approx(value, abs=1e-6)


def test_the_next_card_comes_from_what_is_unseen():
    assert chances_of(Rules(decks=1), (10, 10), 6).busts == pytest.approx(45 / 49)


def test_a_dealer_with_no_blackjack_under_a_ten_holds_no_ace():
    assert chances_of(Rules(decks=1), (10, 10), 10).busts == pytest.approx(44 / 48)
