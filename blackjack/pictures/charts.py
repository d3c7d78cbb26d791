"""The balance chart and the strategy chart, sized to be read on a phone."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from io import BytesIO

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from blackjack.odds.chart import CELL_CODES, UPCARDS, Chart, label

# Okabe and Ito's palette for colour-blind readers. Each cell has its letter too.
_COLOURS = {"H": "#ffffff", "S": "#f0e442", "D": "#56b4e9", "P": "#d55e00", "R": "#222222"}
_LIGHT_TEXT = "PR"


def balances(points: Sequence[tuple[int, float]], title: str) -> bytes:
    figure = Figure(figsize=(4.8, 2.6), layout="constrained")
    axes = figure.subplots()
    times = np.array([datetime.fromtimestamp(at, UTC) for at, _ in points])
    axes.plot(times, [balance for _, balance in points], color="#0072b2", linewidth=2, marker=".")
    axes.set_title(title, loc="left", parse_math=False)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    locator = dates.AutoDateLocator(minticks=3, maxticks=6)  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    axes.yaxis.set_major_formatter(ticker.StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_major_locator(ticker.MaxNLocator(5, integer=True))
    return _png(figure)


def strategy(chart: Chart, labels: Mapping[str, str]) -> bytes:
    """`labels` names the sections (hard, soft, pairs), the upcard axis, and each cell code."""
    figure = Figure(figsize=(7.2, 6.6), layout="constrained")
    axes = figure.subplot_mosaic([["hard", "soft"], ["hard", "pairs"]], height_ratios=[8, 10])
    for section, rows in chart.sections().items():
        _grid(axes[section], rows, labels[section])
    figure.suptitle(labels["upcard"])
    keys = [Patch(facecolor=_COLOURS[code[0]], edgecolor="grey", label=labels[code]) for code in CELL_CODES]
    figure.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False)
    return _png(figure)


def _grid(axes: Axes, rows: Mapping[str, Sequence[str]], title: str) -> None:
    colours = np.array([[to_rgb(_COLOURS[code[0]]) for code in row] for row in rows.values()])
    axes.pcolormesh(colours, edgecolors="#999999", linewidth=0.4)
    for y, row in enumerate(rows.values()):
        for x, code in enumerate(row):
            ink = "white" if code[0] in _LIGHT_TEXT else "black"
            axes.text(x + 0.5, y + 0.55, code, ha="center", va="center", color=ink, size=11, weight="bold")
    axes.invert_yaxis()
    axes.set_xticks(np.arange(len(UPCARDS)) + 0.5, [label(up) for up in UPCARDS])
    axes.set_yticks(np.arange(len(rows)) + 0.5, list(rows))
    axes.tick_params(length=0, labeltop=True, labelbottom=False, labelsize=11)
    axes.set_title(title, weight="bold")


def _png(figure: Figure) -> bytes:
    file = BytesIO()
    figure.savefig(file, format="png", dpi=150)
    return file.getvalue()
