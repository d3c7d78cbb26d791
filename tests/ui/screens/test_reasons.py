"""Whatever the cards and the rules, a decision can be judged, stored and explained."""

import random

import msgspec
import pytest

from blackjack.engine.hands import Move
from blackjack.engine.round import Deal, Round
from blackjack.engine.rules import Rules
from blackjack.learning.advice import advise
from blackjack.learning.review import read_situation
from blackjack.odds.situations import situation_of_seat
from blackjack.odds.spots import INSURANCE, all_spots
from blackjack.text.words import words_in
from blackjack.ui.screens.advice import reason
from blackjack.worker import jobs
from tests.support.fakes import run_job

FREE_MOVES = (Move.HIT, Move.STAND, Move.SURRENDER, Move.DECLINE)
RULES = [
    Rules(),
    Rules(decks=1, hit_soft_17=True, blackjack_pays="2:1", resplit_aces=True, max_hands=3),
    Rules(decks=1, double_on="10-11", max_hands=1, surrender=False),
]


def situations(rules, rounds):
    odds, chance = run_job(jobs.analyse, rules), random.Random(1)
    for number in range(rounds):
        round_ = Round(Deal(rules, (1000,), b"", str(number)))
        while not round_.over:
            legal = round_.legal(0)
            yield situation_of_seat(odds, round_, 0, FREE_MOVES if chance.random() < 0.3 else legal)
            round_.apply(0, Move.SPLIT if Move.SPLIT in legal else chance.choice(legal))


@pytest.mark.parametrize("rules", RULES)
def test_every_move_of_random_rounds_has_a_spot_and_a_reason(rules):
    spots = {INSURANCE, *all_spots()}
    for situation in situations(rules, rounds=1000):
        assert situation.spot in spots
        assert read_situation(msgspec.json.encode(situation)) == situation
        advice = advise(situation, 1000)
        for made in (None, *situation.values):
            assert "%" in reason(words_in(), advice, made)
