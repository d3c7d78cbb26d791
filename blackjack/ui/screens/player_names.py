"""Players' names at a table, short enough that a hand fits one line of a phone."""

import unicodedata
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from blackjack.text.names import literal
from blackjack.ui.screens.style import Look

_MAX_WIDTH = 12
"""In Latin letters. A Chinese character or an emoji counts as two."""
_TAIL_LENGTH = 3


@lru_cache(maxsize=4096)
def player_name(look: Look, name: str, number: int, among: tuple[str, ...] = ()) -> str:
    """`number` stands in where names are left out. Those `among` whom it stands are kept apart from it."""
    if not look.with_names:
        return look.words.say("table.anonymous", number=number)
    if not name:
        return look.words.say("table.former")
    short = shortened(name, _MAX_WIDTH)
    if any(other != name and shortened(other, _MAX_WIDTH) == short for other in among):
        short = shortened(name, _MAX_WIDTH - _TAIL_LENGTH) + name[-_TAIL_LENGTH:]
    return literal(short)


def shortened(name: str, width: int) -> str:
    widths = list(accumulate(2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1 for letter in name))
    if not widths or widths[-1] <= width:
        return name
    return name[: bisect_right(widths, width - 1)].rstrip() + "…"
