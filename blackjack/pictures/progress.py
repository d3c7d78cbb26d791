"""Marks one player's progress on a section of the strategy chart. It needs no Matplotlib, and so takes little time."""

from collections.abc import Collection
from io import BytesIO

from PIL import Image, ImageDraw

from blackjack.pictures.layout import CELL_WIDTH, PIXELS_PER_POINT, ROW_HEIGHT, corner_of_cell

_GREEN, _RED, _HALO = "#0b7a2b", "#e00016", "white"
_RADIUS, _BADGE, _RING, _STROKE, _HALO_WIDTH = 24, 13, 6, 4, 2
_TICK = ((-6, 0), (-2, 5), (6, -5))
"""These sizes are in pixels."""


def mark(picture: bytes, learnt: Collection[tuple[int, int]], weak: Collection[tuple[int, int]]) -> bytes:
    """Cells are given by row and column. A learnt one gets a tick in its corner, and a weak one a ring."""
    image = Image.open(BytesIO(picture)).convert("RGB")
    draw = ImageDraw.Draw(image)
    for cell in weak:
        left, top, right, bottom = _box(cell)
        halo = (left - _HALO_WIDTH, top - _HALO_WIDTH, right + _HALO_WIDTH, bottom + _HALO_WIDTH)
        draw.rounded_rectangle(halo, _RADIUS, outline=_HALO, width=_RING + 2 * _HALO_WIDTH)
        draw.rounded_rectangle((left, top, right, bottom), _RADIUS, outline=_RED, width=_RING)
    for cell in learnt:
        _, top, right, _ = _box(cell)
        x, y = right - _BADGE + _STROKE, top + _BADGE - _STROKE
        draw.circle((x, y), _BADGE, fill=_GREEN, outline=_HALO, width=_HALO_WIDTH)
        draw.line([(x + across, y + down) for across, down in _TICK], fill=_HALO, width=_STROKE, joint="curve")
    file = BytesIO()
    image.save(file, format="png", compress_level=1)
    return file.getvalue()


def _box(cell: tuple[int, int]) -> list[int]:
    left, top = corner_of_cell(*cell)
    return [round(points * PIXELS_PER_POINT) for points in (left, top, left + CELL_WIDTH, top + ROW_HEIGHT)]
