"""Looks words up in words.toml and fills them in.

A placeholder names its own formatting, as in `{bet:amount}`. Users' text goes in as `{name:text}`, which shows
it literally: no markdown, link or mention survives.
"""

import re
import string
import tomllib
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from msgspec import inspect

from blackjack.engine.rules import CREDIT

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


@lru_cache(maxsize=4096)
def amount(hundredths: int) -> str:
    whole, cents = divmod(abs(hundredths), CREDIT)
    digits = f"{whole:,}.{cents:02}" if cents else f"{whole:,}"
    return f"−{digits}" if hundredths < 0 else digits


@lru_cache(maxsize=4096)
def literal(text: str) -> str:
    shown = _MARKUP.sub(r"\\\1", _LINK_JOINTS.sub("\\g<0>\u200b", text))
    if any(unicodedata.bidirectional(character) in ("R", "AL", "AN") for character in text):
        # Isolated, so that right-to-left text cannot reorder the row around it.
        return f"\u200e\u2068{shown}\u2069"
    return shown


_FORMATS: dict[str, Callable[[Any], str]] = {
    "amount": amount,
    "signed": lambda hundredths: f"+{amount(hundredths)}" if hundredths > 0 else amount(hundredths),
    "text": literal,
    "allowed": lambda kind: allowed(kind),
    "channels": lambda channel_ids: one_of([f"<#{channel_id}>" for channel_id in channel_ids]),
    "relative": lambda at: f"<t:{round(at)}:R>",
    "time": lambda at: f"<t:{round(at)}:t>",
    "date": lambda at: f"<t:{round(at)}:f>",
}


def _flatten(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@cache
def catalogue() -> dict[str, str]:
    return dict(_flatten(tomllib.loads(files("blackjack.text").joinpath("catalogues/en.toml").read_text("utf-8")), ""))


@cache
def _compiled(key: str) -> tuple[str, list[tuple[str, str, Callable[[Any], str]]]]:
    template, formats = catalogue()[key], {}
    for _, name, spec, _ in string.Formatter().parse(template):
        if name and spec in _FORMATS:
            formats[f"{name}__{spec}"] = name, _FORMATS[spec]
            template = template.replace(f"{{{name}:{spec}}}", f"{{{name}__{spec}}}")
    return template, [(slot, *found) for slot, found in formats.items()]


def say(key: str, /, **values: Any) -> str:
    template, formats = _compiled(key)
    for slot, name, format_value in formats:
        values[slot] = format_value(values[name])
    return template.format_map(values)


def one_of(choices: list[str]) -> str:
    return say("allowed.or", some=", ".join(choices[:-1]), last=choices[-1]) if choices[1:] else choices[0]


def allowed(kind: inspect.Type) -> str:
    """What a setting accepts."""
    match kind:
        case inspect.BoolType():
            return say("allowed.switch")
        case inspect.LiteralType(values=values):
            return one_of([f'"{value}"' for value in values])
        case inspect.IntType(ge=low, le=high):
            return say("allowed.whole", low=low, high=high)
        case inspect.FloatType(ge=low, le=high):
            return say("allowed.number", low=low, high=high)
        case inspect.StrType(max_length=int(high)):
            return say("allowed.short_text", high=high)
        case inspect.VarTupleType(item_type=item, max_length=high):
            return say("allowed.list", item=allowed(item), high=high)
        case _:
            return say("allowed.text")
