"""Users' text. It is stored as one line that cannot reorder or break what is around it, and shown literally."""

import re
import unicodedata
from functools import lru_cache

MAX_NAME_LENGTH = 32

_CUSTOM_EMOJI = re.compile(r"<a?:([A-Za-z0-9_]{2,32}):[0-9]{17,20}>")
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(r"([\\*_~|`<>#\[\]()]|:(?=\S)|^[-+]|(?<=\d)\.(?= ))")
_LINK_JOINTS = re.compile(
    r"""  @
        | (?! (?<=\d) \. \d ) [.\u2024\u3002\ufe52\uff0e\uff61] (?=\S)  # Any kind of dot, except a decimal point.
        | [:\uff1a] (?=[/\\\uff0f])                                     # The end of a scheme.
        | % (?=[0-9A-Fa-f]{2})                                          # Either of those, percent-encoded.
    """,
    re.VERBOSE,
)
"""Discord finds invites and mentions in spite of a backslash, so these are followed by a zero-width space."""


def clean_text(text: str) -> str:
    return " ".join(_UNSAFE.sub(" ", text).split())


@lru_cache(maxsize=4096)
def clean_name(name: str) -> str:
    return clean_text(name)[:MAX_NAME_LENGTH]


@lru_cache(maxsize=4096)
def literal(text: str) -> str:
    """As it goes into a message: no markdown, link or mention in it takes effect."""
    shown = _MARKUP.sub(r"\\\1", _LINK_JOINTS.sub("\\g<0>\u200b", text))
    if any(unicodedata.bidirectional(character) in ("R", "AL", "AN") for character in text):
        # Isolated, so that right-to-left text cannot reorder the row around it.
        return f"\u200e\u2068{shown}\u2069"
    return shown


def emoji_name(text: str) -> str | None:
    """The name of a server's own emoji, if the text is one and nothing else."""
    match = _CUSTOM_EMOJI.fullmatch(text)
    return match[1] if match else None


def literal_or_emoji(text: str) -> str:
    return text if emoji_name(text) else literal(text)
