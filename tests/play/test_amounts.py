import pytest

from blackjack.play import sheets
from blackjack.play.amounts import read_amount, read_bet
from blackjack.play.refusals import Why
from tests.support.world import refused

A, B = 123456789012345678, 987654321098765432


@pytest.mark.parametrize(
    ("text", "credits"),
    [
        *[(text, 1000) for text in ("1000", "1,000", "1 000", "1\u202f000", "1'000", " 1K ", "1,000.00", "1.000,00")],
        *[(text, 2500) for text in ("2.5k", "2,5K", "2.5 k", "$2,500", "2500 credits", "+2500")],
        ("2.01k", 2010),
        ("1.001k", 1001),
        ("HALF", 1503),
        ("All", 3007),
        ("max", 3007),
        (None, 10),
    ],
)
def test_bets_as_people_type_them(text, credits):
    assert read_bet(text, 1000, 300_750, 500, 10**6) == credits * 100


@pytest.mark.parametrize(
    "text",
    [
        "0",
        "-50",
        "",
        " ",
        "abc",
        "10.5",
        "nan",
        "inf",
        "1e400",
        "1e2",
        "4",
        "501",
        "1.000",
        "1,0,0",
        "9" * 99,
        "k",
    ],
)
def test_a_bad_bet_is_refused_with_the_limits(text):
    with refused(Why.BAD_BET) as caught:
        read_bet(text, 1000, 10**6, 500, 50_000)
    assert caught.value.data == {"lowest": 500, "highest": 50_000}


def test_shares_and_the_usual_bet_are_made_to_fit():
    assert [read_bet(text, 90_000, 10**6, 500, 50_000) for text in ("all", "half", None)] == [50_000] * 3
    assert read_bet(None, 5000, 750, 500, 50_000) == 700


@pytest.mark.parametrize(("text", "amount"), [("-7.50", -750), ("−1k", -100_000), ("-all", -900), ("0.001", None)])
def test_signed_amounts(text, amount):
    assert read_amount(text, 900) == amount


@pytest.mark.parametrize(
    "text",
    [
        f"user_id,name,balance\n'{A},Ada,1234.50\n'{B},Bo,2000.00\n",
        f"\ufeffUser ID;Balance\r\n{A};1.234,50\r\n{B};2.000\r\n",
        f'Economy, March\n\n,,\nid,credits,\n{A},"1,234.5",\n\n,,\n{B},"2,000",\n',
        f"sep=;\nID;Money\n {A} ;1 234,5\n{B};2\u00a0000",
        f'Rank\tDiscord ID\tCash\tBank\tTotal\n1\t="{A}"\t0\t0\t$1,234.50\n2\t<@{B}>\t0\t0\t2000',
        f"id,user_id,balance\r1,{A},1234.5\r2,{B},2000\r",
    ],
)
def test_the_same_table_however_it_was_saved(text):
    assert [(row.user_id, row.amount) for row in sheets.read(text.encode()).balances] == [(A, 123_450), (B, 200_000)]


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("1.23457E+17,5", Why.FILE_ROUNDED_ID),
        ("123456789012345000,5", Why.FILE_ROUNDED_ID),
        ("Ada,5", Why.FILE_BAD_ID),
        ("9999999999999999999,5", Why.FILE_BAD_ID),
        (f"{A},5", Why.FILE_REPEATED_ID),
        *[(f"{B},{cell}", Why.FILE_BAD_BALANCE) for cell in ("", "-5", "lots", "1e3", "0.125", "9" * 15)],
        (f"{B},1.234", Why.FILE_AMBIGUOUS_BALANCE),
        (f"{B},1,234", Why.FILE_EXTRA_CELLS),
    ],
)
def test_a_bad_row_is_named(row, why):
    with refused(why) as caught:
        sheets.read(f"Title\nid,balance\n{A},10\n{row}\n".encode())
    assert caught.value.data["row"] == 4


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (f"{A},5".encode(), Why.FILE_NO_HEADER),
        (b"id,balance\n", Why.FILE_EMPTY),
        (b"id,cash,bank\n", Why.FILE_TWO_COLUMNS),
        ("id,balance".encode("utf-16"), Why.FILE_UNREADABLE),
        (b"id,balance\n" + b"1,1\n" * 100_001, Why.FILE_TOO_LARGE),
    ],
    ids=range(5),
)
def test_a_bad_file_names_its_cause(data, why):
    with refused(why):
        sheets.read(data)
