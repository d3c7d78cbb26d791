"""Users' text as it is stored: one line, with nothing that could reorder or break the text around it."""

import re
from functools import lru_cache

MAX_NAME_LENGTH = 32

_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def clean_text(text: str) -> str:
    return " ".join(_UNSAFE.sub(" ", text).split())


@lru_cache(maxsize=4096)
def clean_name(name: str) -> str:
    return clean_text(name)[:MAX_NAME_LENGTH]
