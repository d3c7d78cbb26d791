"""Where things are on a chart, in points.

A phone shows a picture about 270 pixels wide. These are 270 points wide, so a size in points is the size on that
screen.
"""

from blackjack.odds.chart import UPCARDS

WIDTH, PIXELS_PER_POINT = 270, 3
MARGIN, LABEL_WIDTH, HEADER_HEIGHT, ROW_HEIGHT = 5, 45, 43, 19
CELL_WIDTH = (WIDTH - LABEL_WIDTH - MARGIN) / len(UPCARDS)


def corner_of_cell(row: int, column: int) -> tuple[float, float]:
    """Its left and its top."""
    return LABEL_WIDTH + column * CELL_WIDTH, HEADER_HEIGHT + row * ROW_HEIGHT
