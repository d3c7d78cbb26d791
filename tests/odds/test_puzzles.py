import random

import pytest

from blackjack.engine.rules import Rules
from blackjack.odds.puzzles import deal_puzzles
from blackjack.worker import jobs
from tests.support.fakes import run_job

PLAINEST = Rules(decks=1, double_on="10-11", max_hands=1, surrender=False)


@pytest.mark.parametrize("rules", [Rules(), PLAINEST])
def test_ten_different_situations_run_from_easy_to_close_calls(rules):
    odds, seen = run_job(jobs.analyse, rules), set()
    for seed in range(30):
        puzzles = deal_puzzles(odds, random.Random(seed))
        margins = [puzzle.margin for puzzle in puzzles]
        assert margins == sorted(margins, reverse=True)
        assert (margins[0] > 0.15, 0 < margins[-1] < 0.04) == (True, True), margins
        assert len({puzzle.spot for puzzle in puzzles}) == 10
        assert sum(len(puzzle.cards) > 2 for puzzle in puzzles) == 3
        assert not any(puzzle.is_obvious_stand for puzzle in puzzles)
        seen |= {puzzle.spot for puzzle in puzzles}
    assert len(seen) > 150
