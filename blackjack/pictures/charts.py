"""The balance chart and the strategy chart. Each has its own background, and so reads the same in any theme."""

from collections.abc import Mapping, Sequence
from io import BytesIO

from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from blackjack.odds.chart import CELL_CODES, UPCARDS, Chart, label, merged_totals
from blackjack.pictures.layout import (
    CELL_WIDTH,
    HEADER_HEIGHT,
    LABEL_WIDTH,
    MARGIN,
    PIXELS_PER_POINT,
    ROW_HEIGHT,
    WIDTH,
    corner_of_cell,
)

_POINTS_PER_INCH = 72
_FELT, _CHALK, _GOLD = "#12352a", "#f2f3f5", "#f5c842"

CELL_COLOURS = {
    "H": ("#f2f3f5", "black"),
    "S": ("#f0e442", "black"),
    "D": ("#56b4e9", "black"),
    "Ds": ("#0072b2", "white"),
    "P": ("#2fc79b", "black"),
    "R": ("#b84a00", "white"),
    "Rs": ("#e3a1c6", "black"),
}
"""Each code's fill and ink, after Okabe and Ito's palette for colour-blind readers."""
_KEY_HEIGHT = 19
_KEY_COLUMNS = (MARGIN, 122)


def balances(points: Sequence[tuple[int, float]], title: str) -> bytes:
    """Each point is a number of hands, and the balance after them."""
    figure = _figure(height=160)
    figure.set_layout_engine("constrained")
    axes = figure.subplots()
    hands, amounts = zip(*points, strict=True)
    axes.axhline(amounts[0], color=_CHALK, linewidth=0.8, linestyle=(0, (3, 3)), alpha=0.7)
    axes.fill_between(hands, amounts, amounts[0], color=_GOLD, alpha=0.18, linewidth=0)
    axes.plot(hands, amounts, color=_GOLD, linewidth=1.8, marker="o", markersize=5, markevery=[-1])
    axes.set_title(title, loc="left", color=_CHALK, size=11, weight="bold", parse_math=False)
    axes.set_facecolor(_FELT)
    axes.grid(axis="y", color=_CHALK, alpha=0.15)
    axes.spines[:].set_visible(False)
    axes.tick_params(colors=_CHALK, length=0, labelsize=10.5)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(ticker.MaxNLocator(5, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axis.set_major_formatter(ticker.StrMethodFormatter("{x:,.0f}"))
    return _png(figure)


def strategy(chart: Chart, labels: Mapping[str, str]) -> dict[str, bytes]:
    """A picture for each section. `labels` names the sections (hard, soft, pairs), the upcard, and each cell code."""
    sections = chart.sections() | {"hard": merged_totals(chart.hard)}
    return {name: _section(rows, labels[name], labels) for name, rows in sections.items()}


def _section(rows: Mapping[str, Sequence[str]], title: str, labels: Mapping[str, str]) -> bytes:
    codes = [code for code in CELL_CODES if any(code in row for row in rows.values())]
    # The longest meanings come last, and go in the wider column.
    codes.sort(key=lambda code: len(labels[code]))
    key_rows = (len(codes) + 1) // 2
    key_top = HEADER_HEIGHT + len(rows) * ROW_HEIGHT + MARGIN
    height = key_top + key_rows * _KEY_HEIGHT + MARGIN
    figure = _figure(height)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(height, 0))
    axes.set_axis_off()
    _text(axes, MARGIN, 13, title, 13, "left", _GOLD)
    _text(axes, WIDTH - MARGIN, 14, labels["upcard"], 10.5, "right", weight="normal")
    _grid(axes, rows)
    for index, code in enumerate(codes):
        left, top = _KEY_COLUMNS[index // key_rows], key_top + index % key_rows * _KEY_HEIGHT
        _cell(axes, left, top, code)
        _text(axes, left + CELL_WIDTH + 3, top + ROW_HEIGHT / 2, labels[code], 10.5, "left", weight="normal")
    return _png(figure)


def _grid(axes: Axes, rows: Mapping[str, Sequence[str]]) -> None:
    for column, up in enumerate(UPCARDS):
        _text(axes, LABEL_WIDTH + (column + 0.5) * CELL_WIDTH, HEADER_HEIGHT - 9, label(up), 12, "center")
    for index, (hand, row) in enumerate(rows.items()):
        _, top = corner_of_cell(index, 0)
        _text(axes, LABEL_WIDTH - 3, top + ROW_HEIGHT / 2, hand, 11.5, "right")
        for column, code in enumerate(row):
            _cell(axes, *corner_of_cell(index, column), code)


def _cell(axes: Axes, left: float, top: float, code: str) -> None:
    fill, ink = CELL_COLOURS[code]
    axes.add_artist(Rectangle((left, top), CELL_WIDTH, ROW_HEIGHT, facecolor=fill, edgecolor=_FELT, linewidth=1))
    _text(axes, left + CELL_WIDTH / 2, top + ROW_HEIGHT / 2, code, 12, "center", ink)


def _text(
    axes: Axes, x: float, y: float, text: str, size: float, align: str, ink: str = _CHALK, weight: str = "bold"
) -> None:
    axes.text(x, y, text, size=size, ha=align, va="center_baseline", color=ink, weight=weight, parse_math=False)


def _figure(height: float) -> Figure:
    return Figure(figsize=(WIDTH / _POINTS_PER_INCH, height / _POINTS_PER_INCH), facecolor=_FELT)


def _png(figure: Figure) -> bytes:
    file = BytesIO()
    figure.savefig(file, format="png", dpi=_POINTS_PER_INCH * PIXELS_PER_POINT)
    return file.getvalue()
