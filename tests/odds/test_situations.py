"""The published figures were computed with Eric Farmer's combinatorial analyser 7.6
(github.com/possibly-wrong/blackjack), for the default rules."""

import pytest

from blackjack.engine.cards import NAMES
from blackjack.engine.hands import Move
from blackjack.engine.rules import Rules
from blackjack.odds.chart import CODES
from blackjack.odds.situations import situation_of_cards
from blackjack.worker import jobs
from tests.support.fakes import run_job

UPCARDS = "23456789TA"
BEST_MOVES = """
    AA:PPPPPPPPPP A2:HHHDDHHHHH A3:HHHDDHHHHH A4:HHDDDHHHHH A5:HHDDDHHHHH A6:HDDDDHHHHH
    A7:SDDDDSSHHH A8:SSSSSSSSSS A9:SSSSSSSSSS 22:PPPPPPHHHH 23:HHHHHHHHHH 24:HHHHHHHHHH
    25:HHHHHHHHHH 26:HHHHHHHHHH 27:HDDDDHHHHH 28:DDDDDDDDHH 29:DDDDDDDDDH 2T:HHHSSHHHHH
    33:PPPPPPHHHH 34:HHHHHHHHHH 35:HHHHHHHHHH 36:HDDDDHHHHH 37:DDDDDDDDHH 38:DDDDDDDDDH
    39:HHSSSHHHHH 3T:SSSSSHHHHH 44:HHHPPHHHHH 45:HDDDDHHHHH 46:DDDDDDDDHH 47:DDDDDDDDDH
    48:HHSSSHHHHH 49:SSSSSHHHHH 4T:SSSSSHHHHH 55:DDDDDDDDHH 56:DDDDDDDDDH 57:HHSSSHHHHH
    58:SSSSSHHHHH 59:SSSSSHHHHH 5T:SSSSSHHHRH 66:PPPPPHHHHH 67:SSSSSHHHHH 68:SSSSSHHHHH
    69:SSSSSHHHRH 6T:SSSSSHHRRR 77:PPPPPPHHHH 78:SSSSSHHHHH 79:SSSSSHHRRR 7T:SSSSSSSSSS
    88:PPPPPPPPPP 89:SSSSSSSSSS 8T:SSSSSSSSSS 99:PPPPPSPPSS 9T:SSSSSSSSSS TT:SSSSSSSSSS
"""
COSTS = [
    ("A7", "9", "stand", 0.085024),
    ("A7", "2", "double", 0.003537),
    ("2T", "4", "stand", 0.002387),
    ("6T", "T", "hit", 0.032053),
    ("88", "T", "surrender", 0.027988),
    ("TT", "6", "split", 0.262809),
    ("56", "A", "double", 0.009738),
    ("99", "7", "split", 0.036271),
    ("29", "6", "hit", 0.336855),
]


def situation(hand, up):
    cards = tuple(NAMES.index(rank + suit) for rank, suit in zip(hand, "SH", strict=True))
    return situation_of_cards(run_job(jobs.analyse, Rules()), cards, NAMES.index(up + "D"), is_insurance=False)


def test_every_opening_hand_has_the_published_best_move_and_no_other():
    published = dict(cell.split(":") for cell in BEST_MOVES.split())
    assert len(published) == 54
    for hand, moves in published.items():
        dealt = [situation(hand, up) for up in UPCARDS]
        free = "".join(CODES[move] for one in dealt for move in one.values if not one.cost_of(move))
        assert (hand, free) == (hand, moves)


@pytest.mark.parametrize(("hand", "up", "move", "cost"), COSTS)
def test_a_mistake_costs_the_published_difference(hand, up, move, cost):
    dealt = situation(hand, up)
    tolerance = 0.001 if Move.SPLIT in (move, dealt.best) else 1e-5
    assert dealt.cost_of(Move(move)) == pytest.approx(cost, abs=tolerance)
