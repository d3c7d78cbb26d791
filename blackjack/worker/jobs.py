"""The worker's entry points. Each imports its libraries when called, so that the bot's process never does."""

from collections.abc import Mapping, Sequence

from blackjack.engine.rules import Rules
from blackjack.odds.chart import Chart
from blackjack.odds.values import Odds


def analyse(rules: Rules) -> Odds:
    from blackjack.odds import exact

    return exact.analyse(rules)


def draw_cards() -> dict[str, bytes]:
    from blackjack.pictures import cards

    return cards.draw_all()


def draw_balances(points: Sequence[tuple[int, float]], title: str) -> bytes:
    from blackjack.pictures import charts

    return charts.balances(points, title)


def draw_strategy(chart: Chart, labels: Mapping[str, str]) -> dict[str, bytes]:
    from blackjack.pictures import charts

    return charts.strategy(chart, labels)


def mark_progress(picture: bytes, learnt: Sequence[tuple[int, int]], weak: Sequence[tuple[int, int]]) -> bytes:
    from blackjack.pictures import progress

    return progress.mark(picture, learnt, weak)
