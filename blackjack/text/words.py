"""The words of one language, as one server's members read them. Whoever puts something into words is handed these.

- A placeholder names its own formatting, as in `{bet:amount}`. Users' text goes in as `{name:text}`.
- `{bet:credits}` is an amount with the server's name for its credits, and `{currency}` is that name alone.
- A message with a `one` and an `other` form is chosen by its `count`.
- A command in backticks, such as `/daily`, becomes a link that runs it, once Discord has given it an id.
"""

import re
import string
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

from msgspec import inspect

from blackjack.engine.rules import CREDIT
from blackjack.text.amounts import Exact, TypedAmount, read_amount
from blackjack.text.names import literal, literal_or_emoji

DEFAULT_LANGUAGE = "en"
DEFAULT_CURRENCY = "credits"

_COMMAND = re.compile(r"`/([a-z][a-z -]*)`")


class CommandIds:
    """The ids that Discord gave the commands, by full name, such as `mod undo`. One never changes once it is made."""

    def __init__(self, ids: Mapping[str, int]) -> None:
        self._ids = dict(ids)

    def link(self, text: str) -> str:
        return _COMMAND.sub(self._mention, text)

    def _mention(self, command: re.Match[str]) -> str:
        name = command[1]
        return f"</{name}:{self._ids[name]}>" if name in self._ids else command[0]


NO_COMMAND_IDS = CommandIds({})


class _Template(NamedTuple):
    text: str
    """For `str.format`, with each of the formats below replaced by a slot."""
    slots: list[tuple[str, str, Callable[[Any], str]]]
    """Each slot's name, the name of its value, and what formats that."""


class Words:
    """One catalogue, with the way in which its language writes and reads amounts, times and lists."""

    def __init__(self, language: str, currency: str, commands: CommandIds) -> None:
        self.catalogue = _catalogue(language)
        self._language = language
        self._currency = currency
        self._commands = commands
        self._templates: dict[str, _Template] = {}
        self._formats: dict[str, Callable[[Any], str]] = {
            "amount": self.amount,
            "signed": self.signed,
            "credits": self.credits,
            "thousandths": lambda thousandths: f"{thousandths / 1000:.1%}",
            "percent": lambda share: f"{share:+.1%}".replace("-", "−"),
            "duration": self.duration,
            "text": literal,
            "list": self.listed,
            "and": self.all_of,
            "allowed": self.allowed,
            "channels": lambda channel_ids: self.one_of([f"<#{channel_id}>" for channel_id in channel_ids]),
            "relative": lambda at: f"<t:{round(at)}:R>",
            "time": lambda at: f"<t:{round(at)}:t>",
            "date": lambda at: f"<t:{round(at)}:f>",
        }

    def say(self, key: str, /, **values: object) -> str:
        if values.get("count") == 1 and f"{key}.one" in self.catalogue:
            key = f"{key}.one"
        text, slots = self._templates.get(key) or self._compile(key)
        for slot, name, format_value in slots:
            values[slot] = format_value(values[name])
        return text.format_map(values)

    def without_users_text(self) -> "Words":
        """For when AutoMod blocks a message, or it does not fit."""
        return words_in(self._language, DEFAULT_CURRENCY, self._commands)

    def section(self, name: str) -> dict[str, str]:
        prefix = f"{name}."
        return {key.removeprefix(prefix): text for key, text in self.catalogue.items() if key.startswith(prefix)}

    def amount(self, hundredths: int) -> str:
        whole, cents = divmod(abs(hundredths), CREDIT)
        digits = f"{whole:,}.{cents:02}" if cents else f"{whole:,}"
        return f"−{digits}" if hundredths < 0 else digits

    def signed(self, hundredths: int) -> str:
        return f"+{self.amount(hundredths)}" if hundredths > 0 else self.amount(hundredths)

    def credits(self, hundredths: int) -> str:
        is_one = abs(hundredths) == CREDIT and self._currency == DEFAULT_CURRENCY
        return self.say("unit.one_credit" if is_one else "unit.credits", amount=hundredths)

    def duration(self, seconds: float) -> str:
        if seconds >= 60 and seconds % 60 == 0:
            return self.say("unit.minutes", count=seconds // 60)
        return self.say("unit.seconds", count=seconds)

    def read_amount(self, text: str) -> TypedAmount:
        return read_amount(text, self._currency)

    def read_limit(self, text: str) -> TypedAmount:
        """An amount, or a word for no limit, which is read as 0."""
        means_none = text.strip().casefold() in self.catalogue["limits.words_for_none"].split(", ")
        return Exact(0) if means_none else self.read_amount(text)

    def listed(self, items: Iterable[str]) -> str:
        return self.catalogue["list.separator"].join(items)

    def all_of(self, items: Sequence[str]) -> str:
        *some, last = items
        return self.say("list.and", some=some, last=last) if some else last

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

    def _compile(self, key: str) -> _Template:
        text, slots = self._commands.link(self.catalogue[key]), {}
        for _, name, spec, _ in string.Formatter().parse(text):
            if name and spec in self._formats:
                slot = f"{name}__{spec}"
                slots[slot] = slot, name, self._formats[spec]
                text = text.replace(f"{{{name}:{spec}}}", f"{{{slot}}}")
        currency = literal_or_emoji(self._currency).replace("{", "{{").replace("}", "}}")
        template = self._templates[key] = _Template(text.replace("{currency}", currency), list(slots.values()))
        return template


@lru_cache(maxsize=1024)
def words_in(
    language: str = DEFAULT_LANGUAGE, currency: str = DEFAULT_CURRENCY, commands: CommandIds = NO_COMMAND_IDS
) -> Words:
    return Words(language, currency, commands)


@cache
def _catalogue(language: str) -> dict[str, str]:
    """It is loaded when it is first asked for."""
    source = files("blackjack.text").joinpath("catalogues", f"{language}.toml").read_text("utf-8")
    return dict(_flatten(tomllib.loads(source), ""))


def _flatten(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if not isinstance(value, dict):
            yield prefix + key, value
        elif value.keys() == {"one", "other"}:
            yield prefix + key, value["other"]
            yield f"{prefix}{key}.one", value["one"]
        else:
            yield from _flatten(value, f"{prefix}{key}.")
