"""The settings that hold a number, a switch or a text: what to suggest for each, and how to read what was typed."""

import re

from msgspec import inspect

from blackjack.core.settings import kind_of, value_of
from blackjack.text.amounts import hundredths_of
from blackjack.text.names import clean_text
from blackjack.text.numbers import ambiguous_mark, tidy
from blackjack.ui.refusals import AmbiguousNumber
from blackjack.ui.request import Request
from blackjack.ui.screens.settings_panel import MAX_TEXT_LENGTH, listed_values

_SWITCH = {"on": True, "yes": True, "off": False, "no": False}


def offers(request: Request, key: str, typed: str) -> list[tuple[str, str]]:
    words, settings = request.words, request.server.settings
    kind = kind_of(settings, key)
    if isinstance(kind, inspect.BoolType):
        found = [(words.say("settings.on"), "on"), (words.say("settings.off"), "off")]
    else:
        texts = listed_values(kind) or [typed.strip()[:MAX_TEXT_LENGTH], str(value_of(settings, key))]
        found = [(text, text) for text in dict.fromkeys(texts) if text]
    return [*found, (words.say("settings.default"), "default")]


def read_value(request: Request, key: str, text: str) -> object:
    """The value as the settings model takes it, which then has the last word. None is the default."""
    if tidy(text) == "default":
        return None
    match kind_of(request.server.settings, key):
        case inspect.BoolType():
            return _SWITCH.get(tidy(text), tidy(text))
        case inspect.IntType() | inspect.FloatType() if re.search(r"\d", text):
            if ambiguous_mark(tidy(text)) == ".":
                raise AmbiguousNumber(value=tidy(text))
            hundredths = hundredths_of(request.words.read_amount(text), balance=0)
            return text if hundredths is None else hundredths / 100
        case inspect.LiteralType():
            return tidy(text).replace(" ", "_")
        case _:
            return clean_text(text)
