import pytest

from blackjack.engine.hands import Move
from blackjack.engine.rules import Rules
from blackjack.odds.chances import chances_of
from blackjack.odds.values import POINTS
from blackjack.worker import jobs
from tests.support.fakes import run_job


@pytest.mark.parametrize("rules", [Rules(), Rules(decks=1, hit_soft_17=True)])
def test_the_chances_of_standing_add_up_to_its_value(rules):
    odds = run_job(jobs.analyse, rules)
    for hand in ((2, 3), (6, 10), (1, 7), (10, 10), (1, 1, 1, 4, 10)):
        for up in POINTS:
            chances, value = chances_of(rules, hand, up), odds.of_hand(hand, up, [Move.STAND])[Move.STAND]
            assert chances.wins - chances.loses == pytest.approx(value, abs=1e-6)


def test_the_next_card_comes_from_what_is_unseen():
    chances = chances_of(Rules(decks=1), (10, 10), 6)
    assert (chances.busts, chances.improves) == pytest.approx((45 / 49, 4 / 49))


def test_a_dealer_with_no_blackjack_under_a_ten_holds_no_ace():
    assert chances_of(Rules(decks=1), (10, 10), 10).improves == pytest.approx(4 / 48)
