"""The strategy chart: the best first move by total, worked out from the values of the hands that make it."""

from collections import defaultdict
from itertools import combinations, combinations_with_replacement, groupby
from typing import Any

from msgspec import Struct

from blackjack.engine.cards import ACE, RANKS, TEN
from blackjack.engine.hands import Move
from blackjack.odds.spots import HandKind, Spot
from blackjack.odds.values import POINTS, Odds, best

UPCARDS = (*POINTS[1:], ACE)
CODES = {Move.HIT: "H", Move.STAND: "S", Move.DOUBLE: "D", Move.SPLIT: "P", Move.SURRENDER: "R"}
CELL_CODES = ("H", "S", "D", "Ds", "P", "R", "Rs")
_BESIDE_AN_ACE = range(2, TEN)


class Chart(Struct, frozen=True):
    """Rows of cells, one per upcard. `Ds` and `Rs` mean: stand where that move is no longer allowed."""

    hard: dict[str, list[str]]
    soft: dict[str, list[str]]
    pairs: dict[str, list[str]]

    def sections(self) -> dict[str, dict[str, list[str]]]:
        return {"hard": self.hard, "soft": self.soft, "pairs": self.pairs}


def label(points: int) -> str:
    return "A" if points == ACE else str(points)


def chart(odds: Odds) -> Chart:
    hard = defaultdict(list)
    for first, second in combinations(POINTS[1:], 2):
        hard[first + second].append((first, second))
    return Chart(
        hard={str(total): _row(odds, hands) for total, hands in sorted(hard.items())},
        soft={f"A,{points}": _row(odds, [(ACE, points)]) for points in _BESIDE_AN_ACE},
        pairs={f"{label(points)},{label(points)}": _row(odds, [(points, points)]) for points in UPCARDS},
    )


def merged_totals(rows: dict[str, list[str]]) -> dict[str, list[str]]:
    """The hard totals, with neighbours that play alike in one row, such as 13–14. The last stands for all above it."""
    *runs, last = _runs(rows)
    merged = {f"{run[0]}–{run[-1]}" if len(run) > 1 else run[0]: rows[run[0]] for run in runs}
    return merged | {f"{last[0]}+": rows[last[0]]}


def spots_by_cell(chart: Chart) -> dict[str, list[list[list[Spot]]]]:
    """For each section as it is drawn, by row and column: the spots of two cards that the cell stands for."""
    # Hard 20 is a pair on two cards, but the last row stands for it too.
    *runs, last = _runs(chart.hard)
    hands = {
        "hard": [[(HandKind.HARD, int(total)) for total in run] for run in (*runs, [*last, "20"])],
        "soft": [[(HandKind.SOFT, 11 + points)] for points in _BESIDE_AN_ACE],
        "pairs": [[(HandKind.PAIR, points)] for points in UPCARDS],
    }
    return {
        section: [[[Spot(kind, total, up) for kind, total in row] for up in UPCARDS] for row in rows]
        for section, rows in hands.items()
    }


def _runs(rows: dict[str, list[str]]) -> list[list[str]]:
    return [list(totals) for _, totals in groupby(rows, key=rows.__getitem__)]


def opening_hands(odds: Odds) -> list[dict[str, Any]]:
    """Every two-card hand against every upcard, as `odds --json` lists them."""
    hands = []
    for first, second in combinations_with_replacement(POINTS, 2):
        for up in POINTS:
            values = odds.of_unsplit((first, second), up)
            named = {move.value: values.get(move) for move in CODES}
            cards = [RANKS[second - 1], RANKS[first - 1]]
            hands.append({"cards": cards, "up": RANKS[up - 1], **named, "best": best(values).value})
    return hands


def _row(odds: Odds, hands: list[tuple[int, int]]) -> list[str]:
    return [_cell(odds, hands, up) for up in UPCARDS]


def _cell(odds: Odds, hands: list[tuple[int, int]], up: int) -> str:
    values = odds.over_hands(hands, up)
    move = best(values)
    if move in (Move.DOUBLE, Move.SURRENDER) and values[Move.STAND] > values[Move.HIT]:
        return f"{CODES[move]}s"
    return CODES[move]
