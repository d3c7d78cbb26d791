"""The strategy chart: the best first move by total, worked out from the values of the hands that make it."""

from collections import defaultdict
from itertools import combinations, combinations_with_replacement
from typing import Any

from msgspec import Struct

from blackjack.engine.cards import ACE, RANKS, TEN
from blackjack.engine.hands import Move
from blackjack.odds.values import POINTS, Odds, best, full_counts

UPCARDS = (*POINTS[1:], ACE)
CODES = {Move.HIT: "H", Move.STAND: "S", Move.DOUBLE: "D", Move.SPLIT: "P", Move.SURRENDER: "R"}
CELL_CODES = ("H", "S", "D", "Ds", "P", "R", "Rs")


class Chart(Struct, frozen=True):
    """Rows of cells, one per upcard. `Ds` and `Rs` mean: stand where that move is no longer allowed."""

    hard: dict[str, list[str]]
    soft: dict[str, list[str]]
    pairs: dict[str, list[str]]


def label(points: int) -> str:
    return {ACE: "A"}.get(points, str(points))


def chart(odds: Odds) -> Chart:
    hard = defaultdict(list)
    for first, second in combinations(POINTS[1:], 2):
        hard[first + second].append((first, second))
    return Chart(
        hard={str(total): _row(odds, hands) for total, hands in sorted(hard.items())},
        soft={f"A,{points}": _row(odds, [(ACE, points)]) for points in range(2, TEN)},
        pairs={f"{label(points)},{label(points)}": _row(odds, [(points, points)]) for points in UPCARDS},
    )


def opening_hands(odds: Odds) -> list[dict[str, Any]]:
    """Every two-card hand against every upcard, as `odds --json` lists them."""
    hands = []
    for first, second in combinations_with_replacement(POINTS, 2):
        for up in POINTS:
            values = odds.of_opening(first, second, up)
            named = {move.value: values.get(move) for move in CODES}
            cards = [RANKS[second - 1], RANKS[first - 1]]
            hands.append({"cards": cards, "up": RANKS[up - 1], **named, "best": best(values).value})
    return hands


def _row(odds: Odds, hands: list[tuple[int, int]]) -> list[str]:
    counts = full_counts(odds.rules.decks)
    cells = []
    for up in UPCARDS:
        values: dict[Move, float] = defaultdict(float)
        for first, second in hands:
            ways = (counts[first - 1] - (first == up)) * (counts[second - 1] - (second == up))
            for move, value in odds.of_opening(first, second, up).items():
                values[move] += ways * value
        move = best(values)
        else_stand = move in (Move.DOUBLE, Move.SURRENDER) and values[Move.STAND] > values[Move.HIT]
        cells.append(CODES[move] + "s" * else_stand)
    return cells
