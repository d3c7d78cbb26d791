"""The card emoji. At text height a card is 22 pixels tall, so a face is one large rank over one large suit."""

from io import BytesIO
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from blackjack.engine.cards import NAMES

_SIZE = 128
_SCALE = 3
"""Drawn larger and scaled down, for smooth edges."""
_FONT = Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "DejaVuSans-Bold.ttf"
_BLACK, _RED, _BLUE, _EDGE = "#15171c", "#d0142c", "#24489e", "#737985"
_SUITS = {"S": ("♠", _BLACK), "H": ("♥", _RED), "D": ("♦", _RED), "C": ("♣", _BLACK)}


def draw_all() -> dict[str, bytes]:
    return {name: _png(_face(name)) for name in NAMES} | {"back": _png(_back())}


def _box(*edges: float) -> tuple[int, int, int, int]:
    left, top, right, bottom = (round(edge * _SCALE) for edge in edges)
    return left, top, right, bottom


def _blank() -> Image.Image:
    """White with a grey edge, which shows on both light and dark themes."""
    card = Image.new("RGBA", (_SIZE * _SCALE, _SIZE * _SCALE), (115, 121, 133, 0))
    draw = ImageDraw.Draw(card)
    draw.rounded_rectangle(_box(10, 0, 118, 127.5), radius=14 * _SCALE, fill="white", outline=_EDGE, width=4 * _SCALE)
    return card


def _stamp(card: Image.Image, text: str, colour: str, box: tuple[int, int, int, int]) -> None:
    """Fill the box's height with the text, narrowed if it would be too wide."""
    sheet = Image.new("L", (600, 500))
    ImageDraw.Draw(sheet).text((50, 50), text, fill=255, font=ImageFont.truetype(_FONT, 300))
    glyphs = sheet.crop(sheet.getbbox())
    left, top, right, bottom = box
    height = bottom - top
    width = min(round(1.15 * glyphs.width * height / glyphs.height), right - left)
    card.paste(colour, ((left + right - width) // 2, top), glyphs.resize((width, height)))


def _face(name: str) -> Image.Image:
    rank = name[0].replace("T", "10")
    suit, colour = _SUITS[name[1]]
    card = _blank()
    _stamp(card, rank, colour, _box(21, 10, 107, 68))
    _stamp(card, suit, colour, _box(21, 73, 107, 120))
    return card


def _back() -> Image.Image:
    card = _blank()
    draw = ImageDraw.Draw(card)
    draw.rounded_rectangle(_box(20, 10, 108, 118), radius=7 * _SCALE, fill=_BLUE)
    for reach, colour in ((38, "white"), (27, _BLUE), (13, "white")):
        corners = [(64, 64 - 1.2 * reach), (64 + reach, 64), (64, 64 + 1.2 * reach), (64 - reach, 64)]
        draw.polygon([(x * _SCALE, y * _SCALE) for x, y in corners], colour)
    return card


def _png(card: Image.Image) -> bytes:
    file = BytesIO()
    card.resize((_SIZE, _SIZE), Image.Resampling.LANCZOS).save(file, "PNG")
    return file.getvalue()
