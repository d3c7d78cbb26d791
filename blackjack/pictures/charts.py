"""The balance chart and the strategy chart.

A phone shows a picture about 270 pixels wide. These are 270 points wide, so a size in points is the size on that
screen. Each has a background of its own, and so reads the same in a dark theme and a light one.
"""

from collections.abc import Mapping, Sequence
from io import BytesIO

from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from blackjack.odds.chart import CELL_CODES, UPCARDS, Chart, label, merged_totals

_WIDTH, _POINTS_PER_INCH, _PIXELS_PER_POINT = 270, 72, 3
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
_MARGIN, _LABEL_WIDTH, _HEADER_HEIGHT, _ROW_HEIGHT, _KEY_HEIGHT = 5, 45, 43, 19, 19
_CELL_WIDTH = (_WIDTH - _LABEL_WIDTH - _MARGIN) / len(UPCARDS)
_KEY_COLUMNS = (_MARGIN, 122)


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
    key_top = _HEADER_HEIGHT + len(rows) * _ROW_HEIGHT + _MARGIN
    height = key_top + key_rows * _KEY_HEIGHT + _MARGIN
    figure = _figure(height)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, _WIDTH), ylim=(height, 0))
    axes.set_axis_off()
    _text(axes, _MARGIN, 13, title, 13, "left", _GOLD)
    _text(axes, _WIDTH - _MARGIN, 14, labels["upcard"], 10.5, "right", weight="normal")
    _grid(axes, rows)
    for index, code in enumerate(codes):
        left, top = _KEY_COLUMNS[index // key_rows], key_top + index % key_rows * _KEY_HEIGHT
        _cell(axes, left, top, code)
        _text(axes, left + _CELL_WIDTH + 3, top + _ROW_HEIGHT / 2, labels[code], 10.5, "left", weight="normal")
    return _png(figure)


def _grid(axes: Axes, rows: Mapping[str, Sequence[str]]) -> None:
    for column, up in enumerate(UPCARDS):
        _text(axes, _LABEL_WIDTH + (column + 0.5) * _CELL_WIDTH, _HEADER_HEIGHT - 9, label(up), 12, "center")
    for index, (hand, row) in enumerate(rows.items()):
        top = _HEADER_HEIGHT + index * _ROW_HEIGHT
        _text(axes, _LABEL_WIDTH - 3, top + _ROW_HEIGHT / 2, hand, 11.5, "right")
        for column, code in enumerate(row):
            _cell(axes, _LABEL_WIDTH + column * _CELL_WIDTH, top, code)


def _cell(axes: Axes, left: float, top: float, code: str) -> None:
    fill, ink = CELL_COLOURS[code]
    axes.add_artist(Rectangle((left, top), _CELL_WIDTH, _ROW_HEIGHT, facecolor=fill, edgecolor=_FELT, linewidth=1))
    _text(axes, left + _CELL_WIDTH / 2, top + _ROW_HEIGHT / 2, code, 12, "center", ink)


def _text(
    axes: Axes, x: float, y: float, text: str, size: float, align: str, ink: str = _CHALK, weight: str = "bold"
) -> None:
    axes.text(x, y, text, size=size, ha=align, va="center_baseline", color=ink, weight=weight, parse_math=False)


def _figure(height: float) -> Figure:
    return Figure(figsize=(_WIDTH / _POINTS_PER_INCH, height / _POINTS_PER_INCH), facecolor=_FELT)


def _png(figure: Figure) -> bytes:
    file = BytesIO()
    figure.savefig(file, format="png", dpi=_POINTS_PER_INCH * _PIXELS_PER_POINT)
    return file.getvalue()
