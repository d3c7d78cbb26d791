"""Marks one player's progress on a section of the strategy chart. It needs no Matplotlib, and so takes little time."""

from collections.abc import Collection
from io import BytesIO

from PIL import Image, ImageDraw

from blackjack.pictures.layout import CELL_WIDTH, PIXELS_PER_POINT, ROW_HEIGHT, corner_of_cell

_INK, _RED, _HALO = "#12352a", "#e00016", "white"
_CORNER, _RING = 8, 2


def mark(picture: bytes, learnt: Collection[tuple[int, int]], weak: Collection[tuple[int, int]]) -> bytes:
    """Cells are given by row and column. A learnt one gets a filled corner, and a weak one a ring."""
    image = Image.open(BytesIO(picture)).convert("RGB")
    draw, size = ImageDraw.Draw(image), _CORNER * PIXELS_PER_POINT
    for cell in learnt:
        _, top, right, _ = _box(cell)
        draw.polygon([(right - size, top), (right, top), (right, top + size)], fill=_INK)
    for cell in weak:
        left, top, right, bottom = _box(cell)
        for colour, inset, points in ((_HALO, -2, _RING + 1.4), (_RED, 0, _RING)):
            box = (left + inset, top + inset, right - inset, bottom - inset)
            draw.rounded_rectangle(box, size, outline=colour, width=round(points * PIXELS_PER_POINT))
    file = BytesIO()
    image.save(file, format="png", compress_level=1)
    return file.getvalue()


def _box(cell: tuple[int, int]) -> list[int]:
    left, top = corner_of_cell(*cell)
    return [round(points * PIXELS_PER_POINT) for points in (left, top, left + CELL_WIDTH, top + ROW_HEIGHT)]
