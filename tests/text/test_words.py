import re

import pytest
from msgspec import inspect

from blackjack.text import words as words_module
from blackjack.text.words import NO_COMMAND_IDS, CommandIds, Words, words_in


@pytest.fixture
def words_of(tmp_path, monkeypatch):
    """Words from a catalogue that has its own way with lists, and one sentence."""

    def load(sentence):
        (tmp_path / "catalogues").mkdir(exist_ok=True)
        catalogue = f'sentence = "{sentence}"\n[list]\nseparator = "; "\nor = "{{some:list}} ou {{last}}"\n'
        (tmp_path / "catalogues" / "xx.toml").write_text(catalogue, "utf-8")
        with monkeypatch.context() as elsewhere:
            elsewhere.setattr(words_module, "files", lambda _package: tmp_path)
            elsewhere.setattr(words_module, "_catalogue", words_module._catalogue.__wrapped__)
            return Words("xx", "credits", NO_COMMAND_IDS)

    return load


@pytest.mark.parametrize(
    ("blank", "value", "shown"),
    [
        ("{x:amount}", 123_400, "1,234"),
        ("{x:amount}", 5, "0.05"),
        ("{x:amount}", -150, "−1.50"),
        ("{x:signed}", 1000, "+10"),
        ("{x:signed}", 0, "0"),
        ("{x:signed}", -1000, "−10"),
        ("{x:text}", "*a* {x}", r"\*a\* {x}"),
        ("{x:list}", ["a", "b"], "a; b"),
        ("{x:channels}", [1], "<#1>"),
        ("{x:channels}", [1, 2, 3], "<#1>; <#2> ou <#3>"),
        ("{x:allowed}", inspect.LiteralType(("a", "b")), '"a" ou "b"'),
        ("{x:relative} {x:time} {x:date}", 99.6, "<t:100:R> <t:100:t> <t:100:f>"),
        ("{x} {x:,} {x:amount} {x:amount}", 1000, "1000 1,000 10 10"),
    ],
)
def test_a_blank_names_its_format(words_of, blank, value, shown):
    assert words_of(blank).say("sentence", x=value) == shown


def test_two_languages_share_nothing(words_of):
    english, first, second = words_in("en"), words_of("un {x:list}"), words_of("deux {x:list}")
    assert [words.say("sentence", x="ab") for words in (first, second)] == ["un a; b", "deux a; b"]
    assert [words.one_of("abc") for words in (english, first)] == ["a, b or c", "a; b ou c"]
    assert "sentence" not in english.catalogue | words_in().catalogue


def test_a_missing_value_is_an_error_and_not_a_gap(words_of):
    for blank in ("{x}", "{x:amount}"):
        with pytest.raises(KeyError):
            words_of(blank).say("sentence", y=1)


@pytest.mark.parametrize(("count", "shown"), [(0, "0 blackjacks"), (1, "1 blackjack"), (1200, "1,200 blackjacks")])
def test_a_count_picks_its_form(count, shown):
    assert words_in().say("stats.naturals", count=count) == shown


@pytest.mark.parametrize(
    ("currency", "hundredths", "shown"),
    [
        ("credits", 100, "1 credit"),
        ("credits", 150, "1.50 credits"),
        ("gold", 100, "1 gold"),
        ("*{x}*", 200, r"2 \*{x}\*"),
        ("<:gem:123456789012345678>", 200, "2 <:gem:123456789012345678>"),
    ],
)
def test_an_amount_takes_the_currencys_name(currency, hundredths, shown):
    assert words_in(currency=currency).credits(hundredths) == shown


def test_only_the_catalogues_own_commands_with_an_id_become_links():
    words = words_in(currency="`/mod unban`", commands=CommandIds({"mod unban": 7}))
    assert words.say("refused.already_banned", name="Bo") == "Bo is already banned. </mod unban:7> lifts it."
    assert "`/balance`" in words.say("refused.daily_off")
    assert "</" not in words.say("wallet.balance_of", name="`/mod unban`", balance=5)


def test_no_command_is_in_backticks_where_a_link_would_not_render():
    plain = re.compile(r"^(button|command|option|choice|strategy|rule|bet_form)\.|title|footer|placeholder|label")
    assert [key for key, text in words_in().catalogue.items() if plain.search(key) and "`/" in text] == []
