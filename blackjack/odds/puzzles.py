"""Ten situations that run from easy to close calls, chosen by how far the best move is ahead of the next."""

from itertools import pairwise
from random import Random

from blackjack.odds.situations import Situation, deal_situation
from blackjack.odds.spots import HandKind, Spot, all_spots
from blackjack.odds.values import Odds

_OF_TWO_CARDS = (0, 0.3, 0.5, 0.66, 0.8, 0.9, 0.96, 1)
_OF_MORE_CARDS = (0, 0.4, 0.8, 1)
"""With the candidates in order from the easiest, one comes from each stretch between these fractions."""
PUZZLES = len(_OF_TWO_CARDS) - 1 + len(_OF_MORE_CARDS) - 1


def deal_puzzles(odds: Odds, chance: Random) -> list[Situation]:
    """The easiest comes first. No hand comes twice while another will do."""
    puzzles: list[Situation] = []
    for has_drawn, fractions in ((True, _OF_MORE_CARDS), (False, _OF_TWO_CARDS)):
        spots = [spot for spot in all_spots() if spot.has_drawn == has_drawn and not _cannot_go_wrong(spot)]
        dealt = [deal_situation(odds, spot, chance) for spot in spots]
        candidates = sorted([one for one in dealt if not one.is_obvious_stand], key=_easiest_first)
        for start, end in pairwise(fractions):
            stretch = candidates[round(start * len(candidates)) : round(end * len(candidates))]
            taken = {puzzle.spot.hand for puzzle in puzzles}
            puzzles.append(chance.choice([one for one in stretch if one.spot.hand not in taken] or stretch))
    return sorted(puzzles, key=_easiest_first)


def _cannot_go_wrong(spot: Spot) -> bool:
    """Totals so low that nobody would do anything but hit."""
    if spot.kind is HandKind.HARD:
        return spot.total <= (11 if spot.has_drawn else 7)
    return spot.has_drawn and spot.total <= 16


def _easiest_first(situation: Situation) -> float:
    return -situation.margin
