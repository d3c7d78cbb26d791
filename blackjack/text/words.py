"""The words of one language. Whoever puts something into words is handed these, and there is no global one.

A placeholder names its own formatting, as in `{bet:amount}`. Users' text goes in as `{name:text}`.
"""

import string
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from msgspec import inspect

from blackjack.engine.rules import CREDIT
from blackjack.text.amounts import TypedAmount, read_amount
from blackjack.text.names import literal

DEFAULT_LANGUAGE = "en"


class _Template(NamedTuple):
    text: str
    """For `str.format`, with each of the formats below replaced by a slot."""
    slots: list[tuple[str, str, Callable[[Any], str]]]
    """Each slot's name, the name of its value, and what formats that."""


class Words:
    """One catalogue, with the way in which its language writes and reads amounts and lists."""

    def __init__(self, language: str) -> None:
        source = files("blackjack.text").joinpath("catalogues", f"{language}.toml").read_text("utf-8")
        self.catalogue = dict(_flatten(tomllib.loads(source), ""))
        self._formats: dict[str, Callable[[Any], str]] = {
            "amount": self.amount,
            "signed": self.signed,
            "text": literal,
            "list": self.listed,
            "allowed": self.allowed,
            "channels": lambda channel_ids: self.one_of([f"<#{channel_id}>" for channel_id in channel_ids]),
            "relative": lambda at: f"<t:{round(at)}:R>",
            "time": lambda at: f"<t:{round(at)}:t>",
            "date": lambda at: f"<t:{round(at)}:f>",
        }
        self._templates = {key: self._compile(text) for key, text in self.catalogue.items()}

    def say(self, key: str, /, **values: object) -> str:
        text, slots = self._templates[key]
        for slot, name, format_value in slots:
            values[slot] = format_value(values[name])
        return text.format_map(values)

    def section(self, name: str) -> dict[str, str]:
        prefix = f"{name}."
        return {key.removeprefix(prefix): text for key, text in self.catalogue.items() if key.startswith(prefix)}

    @lru_cache(maxsize=4096)  # noqa: B019  A language's Words last as long as the process.
    def amount(self, hundredths: int) -> str:
        whole, cents = divmod(abs(hundredths), CREDIT)
        digits = f"{whole:,}.{cents:02}" if cents else f"{whole:,}"
        return f"−{digits}" if hundredths < 0 else digits

    def signed(self, hundredths: int) -> str:
        return f"+{self.amount(hundredths)}" if hundredths > 0 else self.amount(hundredths)

    def read_amount(self, text: str) -> TypedAmount:
        return read_amount(text)

    def listed(self, items: Iterable[str]) -> str:
        return self.catalogue["list.separator"].join(items)

    def one_of(self, choices: Sequence[str]) -> str:
        *some, last = choices
        return self.say("list.or", some=some, last=last) if some else last

    def allowed(self, kind: inspect.Type) -> str:
        """What a setting accepts."""
        match kind:
            case inspect.BoolType():
                return self.say("allowed.switch")
            case inspect.LiteralType(values=values):
                return self.one_of([f'"{value}"' for value in values])
            case inspect.IntType(ge=low, le=high):
                return self.say("allowed.whole", low=low, high=high)
            case inspect.FloatType(ge=low, le=high):
                return self.say("allowed.number", low=low, high=high)
            case inspect.StrType(max_length=int(high)):
                return self.say("allowed.short_text", high=high)
            case inspect.VarTupleType(item_type=item, max_length=high):
                return self.say("allowed.list", item=item, high=high)
            case _:
                return self.say("allowed.text")

    def _compile(self, text: str) -> _Template:
        slots = {}
        for _, name, spec, _ in string.Formatter().parse(text):
            if name and spec in self._formats:
                slot = f"{name}__{spec}"
                slots[slot] = slot, name, self._formats[spec]
                text = text.replace(f"{{{name}:{spec}}}", f"{{{slot}}}")
        return _Template(text, list(slots.values()))


@cache
def words_in(language: str = DEFAULT_LANGUAGE) -> Words:
    """A catalogue is loaded when it is first asked for."""
    return Words(language)


def _flatten(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
