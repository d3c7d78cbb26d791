"""A refusal's fields are the blanks in its words. mypy cannot see the words, so this checks them."""

import string

import pytest
from msgspec import inspect

from blackjack.core.refusals import BadSetting
from blackjack.text.words import words_in
from blackjack.ui.screens.refusals import refusal_screen
from tests.support.refusals import REFUSALS, example_of, types_of

FOR_BUTTONS = {"offers", "table_key", "table_id", "daily", "rescue"}
TYPE_OF_FORMAT = {
    **dict.fromkeys(["", ",", "amount", "signed", "credits", "relative", "time", "date"], int),
    "text": str,
    "and": tuple[str, ...],
    "channels": tuple[int, ...],
    "allowed": inspect.Type,
}
"""Text with no format would not be escaped, so only a number may go without one."""
NEEDS_NO_ESCAPE = {(BadSetting, "key")}


def test_each_refusal_has_words_of_its_own_and_none_are_left_over():
    keys = {key.removesuffix(".one").removesuffix(".other") for key in words_in().section("refused")}
    assert sorted(kind.code for kind in REFUSALS) == sorted(keys)


@pytest.mark.parametrize("kind", REFUSALS)
async def test_a_refusals_fields_fit_its_words(kind):
    words, types = words_in(), types_of(kind)
    template = words.catalogue[f"refused.{kind.code}"]
    blanks = [(name, spec) for _, name, spec, _ in string.Formatter().parse(template) if name not in (None, "currency")]
    assert {name for name, _ in blanks} == set(types) - FOR_BUTTONS
    for name, spec in blanks:
        assert types[name] == (str if (kind, name) in NEEDS_NO_ESCAPE else TYPE_OF_FORMAT[spec]), name
    shown = refusal_screen(words, example_of(kind))["content"]
    assert shown and not {"{", "}"} & set(shown)
