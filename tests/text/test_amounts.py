import pytest

from blackjack.core.settings import BetLimits
from blackjack.tables.betting import typed_bet
from blackjack.tables.refusals import BadBet, BetOutOfRange
from blackjack.text.amounts import Unreadable, hundredths_of, read_amount
from blackjack.text.words import words_in
from tests.support.world import refused


@pytest.mark.parametrize(
    ("text", "credits"),
    [
        *[(text, 1000) for text in ("1000", "1,000", "1 000", "1\u202f000", "1'000", " 1K ", "1,000.00", "1.000,00")],
        *[(text, 2500) for text in ("2.5k", "2,5K", "2.5 k", "$2,500", "2500 credits", "+2500")],
        ("２５", 25),  # noqa: RUF001
        ("25,00", 25),
        ("2.01k", 2010),
        ("1.001k", 1001),
        ("HALF", 1503),
        ("All", 3007),
        ("max", 3007),
    ],
)
def test_bets_as_people_type_them(text, credits):
    assert typed_bet(read_amount(text), 300_750, BetLimits(500, 10**6, 500)) == credits * 100


@pytest.mark.parametrize("text", ["0", "-50", "4", "501", "2.5k", "2,5k", "1,000", "1.000,00", "0.001k"])
def test_a_bet_beyond_the_limits_is_told_the_limits_and_not_how_to_spell(text):
    with refused(BetOutOfRange) as caught:
        typed_bet(read_amount(text), 10**6, BetLimits(500, 50_000, 500))
    words = words_in().say("refused.bet_out_of_range", **vars(caught.value))
    assert ("from 5 to 500" in words, "digits" in words) == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        *["", " ", "abc", "10.5", "10²", "nan", "inf", "1e400", "1e2", "1,0,0", "9" * 99, "k"],
        *["1.000", "1,250k", "1,2500k", "10,0000", "1000,000", "10.0000", "1 00 000"],
    ],
)
def test_a_bet_that_is_not_plainly_one_whole_amount_is_refused(text):
    with refused(BadBet) as caught:
        typed_bet(read_amount(text), 10**6, BetLimits(500, 50_000, 500))
    assert "from 5 to 500 in plain digits" in words_in().say("refused.bad_bet", **vars(caught.value))


def test_nothing_that_only_looks_like_a_digit_is_read_as_one():
    numerals = [sign for sign in map(chr, range(0x20000)) if sign.isnumeric() and not sign.isdecimal()]
    assert set("²₂½①⑩⒈Ⅹ") <= set(numerals)
    spellings = [text for sign in numerals for text in (sign, f"10{sign}", f"{sign}5", f"1{sign}k")]
    assert [text for text in spellings if read_amount(text) != Unreadable()] == []


def test_shares_are_made_to_fit():
    shares, limits = [read_amount("all"), read_amount("half")], BetLimits(500, 50_000, 500)
    assert [typed_bet(share, 10**6, limits) for share in shares] == [50_000, 50_000]
    assert [typed_bet(share, 750, limits) for share in shares] == [700, 500]


@pytest.mark.parametrize(
    ("text", "amount"),
    [("-7.50", -750), ("−1k", -100_000), ("-all", -900), ("0.001", None), ("7,50", 750), ("12,34,567", 123_456_700)],
)
def test_signed_amounts(text, amount):
    assert hundredths_of(read_amount(text), 900) == amount


@pytest.mark.parametrize(
    ("currency", "text", "hundredths"),
    [
        *[("Gems", text, 2500) for text in ("25 gems", "25GEMS", "25 gem", "25 credits", "25")],
        ("gold coins", "2.5k gold coins", 250_000),
        ("gems", "half gems", 500),
        ("🪙", "25🪙", 2500),
        *[("<:gem:123456789012345678>", f"25 {name}", 2500) for name in ("<:gem:123456789012345678>", ":gem:", "gem")],
        ("k", "25k", 2_500_000),
        ("5", "25", 2500),
        *[("gems", text, None) for text in ("gems", "25 gold", "gems 25")],
    ],
)
def test_the_currencys_name_may_follow_an_amount(currency, text, hundredths):
    assert hundredths_of(words_in(currency=currency).read_amount(text), balance=1000) == hundredths
