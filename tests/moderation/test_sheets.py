import random

import pytest

from blackjack.core.member import Caller
from blackjack.moderation import imports, sheets
from blackjack.moderation.refusals import (
    FileAmbiguousBalance,
    FileBadBalance,
    FileBadId,
    FileEmpty,
    FileExtraCells,
    FileNoHeader,
    FileOpenQuote,
    FileRepeatedId,
    FileRoundedId,
    FileTooLarge,
    FileTwoColumns,
    FileUnreadable,
)
from blackjack.moderation.sheets import Balance
from blackjack.text.decoding import decode
from blackjack.text.names import clean_name
from storage.boards import Listing
from storage.book import MAX_BALANCE
from tests.support.world import MOD, refused

A, B, C = 123456789012345678, 987654321098765432, 555555555555555555
ROUND = 222222222222222000


def read(text):
    return sheets.read(text.encode()).balances


def file_of(ids):
    return "id,balance\n" + "".join(f"{user_id},5\n" for user_id in ids)


def real_ids(count, seed=0):
    """As Discord makes them: a time, a worker, and a counter that is mostly 0."""
    rng = random.Random(seed)
    times = rng.sample(range(10**10, 35 * 10**10), count)
    return [time << 22 | rng.randrange(3) << 17 | rng.choice([0, 0, 0, 1, 10]) for time in times]


def cut_to(digits, user_id):
    return str(user_id)[:digits].ljust(len(str(user_id)), "0")


# Layouts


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
    assert [(row.user_id, row.amount) for row in read(text)] == [(A, 123_450), (B, 200_000)]


@pytest.mark.parametrize(
    ("row", "refusal"),
    [
        ("1.23457E+17,5", FileRoundedId),
        ("123456789012345000.00,5", FileRoundedId),
        ("Ada,5", FileBadId),
        ("9999999999999999999,5", FileBadId),
        (f"{A},5", FileRepeatedId),
        *[
            (f"{B},{cell}", FileBadBalance)
            for cell in ("", "-5", "lots", "1e3", "0.125", "10²", "1½", "①", "10000000000000000.01")
        ],
        (f"{B},1.234", FileAmbiguousBalance),
        (f"{B},1,234", FileExtraCells),
    ],
)
def test_a_bad_row_is_named(row, refusal):
    with refused(refusal) as caught:
        sheets.read(f"Title\nid,balance\n{A},10\n{row}\n".encode())
    assert caught.value.row == 4


@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        (f"{A},5".encode(), FileNoHeader),
        (b"id,balance\n", FileEmpty),
        (b"id,cash,bank\n", FileTwoColumns),
        (b"PK\x03\x04\x14\x00\x06\x00", FileUnreadable),
        (b"id,balance\n" + b"1,1\n" * 100_001, FileTooLarge),
    ],
    ids=range(5),
)
def test_a_bad_file_names_its_cause(data, refusal):
    with refused(refusal):
        sheets.read(data)


@pytest.mark.parametrize(
    ("header", "taken", "left"),
    [
        ("user_id,balance,bank", ("user_id", "balance", None), ["bank"]),
        ("Discord ID,Total ($),Cash,Nickname,,Bank", ("Discord ID", "Total ($)", "Nickname"), ["Cash", "Bank"]),
        (" ID , CREDITS ,User", ("ID", "CREDITS", "User"), []),
        ("id,balance,name,username", ("id", "balance", "name"), ["username"]),
        ("id,balance" + ",x" * 30, ("id", "balance", None), ["x"] * sheets.MAX_LEFT_COLUMNS + ["…"]),
    ],
)
def test_the_columns_taken_and_left_are_named_as_in_the_file(header, taken, left):
    sheet = sheets.read(f"{header}\n{A},10,5000\n".encode())
    assert (sheet.id_column, sheet.balance_column, sheet.name_column) == taken
    assert (sheet.left_columns, sheet.balances[0].amount) == (left, 1000)


def test_a_header_of_very_many_brackets_is_read():
    """Matching that is quadratic in a title's length would take many minutes here."""
    assert read("id,balance" + f",{'(' * 130_000}" * 70 + f"\n{A},5\n") == [Balance(A, 500, "")]


def test_exports_joined_into_one_file_are_read():
    parts = [f"\ufeffuser_id,name,balance\r\n'{user_id},Ada,5.00\r\n" for user_id in (A, B)]
    assert [row.user_id for row in read("".join(parts))] == [A, B]


def test_an_unquoted_thousands_comma_is_caught_before_an_empty_last_cell():
    with refused(FileExtraCells) as caught:
        read(f"id,balance,note\n{A},10,\n{B},1,234,\n")
    assert vars(caught.value) == {"row": 3}


# Ids


@pytest.mark.parametrize("ids", [[ROUND, A], [A, ROUND], [A, B, ROUND, C], [A, 1222222222222220000], [A + 2, B + 8]])
def test_a_real_id_may_end_in_zeros(ids):
    assert [row.user_id for row in read(file_of(ids))] == ids


@pytest.mark.parametrize("count", [2, 5, 30, 300, 3000])
def test_columns_of_real_ids_are_read(count):
    for seed in range(3000 // count):
        ids = real_ids(count, seed)
        assert [row.user_id for row in read(file_of(ids))] == ids


@pytest.mark.parametrize(
    ("whole", "rounded", "digits"), [(0, 1, 15), (0, 2, 15), (0, 500, 15), (3, 2, 15), (500, 30, 15), (0, 30, 17)]
)
def test_a_column_that_lost_digits_is_refused_at_its_first_rounded_id(whole, rounded, digits):
    ids = [A + 1000 * step for step in range(whole)] + [cut_to(digits, B - 10**6 * step) for step in range(rounded)]
    with refused(FileRoundedId) as caught:
        read(file_of(ids))
    assert vars(caught.value) == {"row": whole + 2, "value": ids[whole]}


def test_an_apostrophe_vouches_for_an_id():
    assert read(file_of([f"'{ROUND}"])) == [Balance(ROUND, 500, "")]


# Quote marks


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "rows",
    [
        f'id,name,balance / {A},Ada,1 / {B},"Bo,2',
        f'id,name,balance / {A},Ada,1 / {B},"Bo,2 / {C},Cy,3 / ',
        f'id,name,balance / {A},Ada,1 / {B},"Bo,2 / {C},"Cy,3 / ',
        f'id,name,balance / {A},Ada,1 / {B},"Bo,2 / {C},"Cy",3 / ',
        f'id,name,balance / {A},Ada,1 / {B},"Bo,2 / \'{C},Cy",3 / ',
        f'id,name,balance / {A},Ada,1 / {B},"Bo,2 / 5.55556E+17,Cy",3 / ',
        f'name,id,balance / Ada,{A},1 / "Bo,{B},2 / "Cy,{C},3 / ',
        f'id,balance,name / {A},1,Ada / {B},2,"Bo / {C},3,Cy" / ',
        f'id,balance,note / {A},1,new / {B},2,"old / {C},3,"new" / ',
        f'id,name,note,balance,bank / {A},Ada,,1,9 / {B},"Bo,"new",2,9 / ',
        f'id,name,balance / {A},Ada,1 / {B},"Bo,2 / ' + f"{C},Cy,3 / " * 6000,
    ],
    ids=range(11),
)
def test_an_unpaired_quote_names_its_row(rows, ending, separator):
    with refused(FileOpenQuote) as caught:
        read(rows.replace(" / ", ending).replace(",", separator))
    assert vars(caught.value) == {"row": 3}


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ('"Lovelace, Ada"', "Lovelace, Ada"),
        ('"""Ada"', '"Ada'),
        ('Ada "Ace', 'Ada "Ace'),
        ('"Ada" ', "Ada"),
        ('"Ada,\nCountess"', "Ada, Countess"),
    ],
)
def test_quote_marks_that_swallow_nothing_are_read(cell, name):
    assert read(f"id,name,balance\n{A},{cell},1\n{B},Bo,2\n") == [Balance(A, 100, name), Balance(B, 200, "Bo")]


# Encodings


@pytest.mark.parametrize("name", ["José", "Zoë", "Müller", "Søren", "Ñandú", "Œuvre €", "ÀÉÎ", "O\u2019Neil"])
@pytest.mark.parametrize(
    ("encoding", "separator"), [("cp1252", ","), ("cp1252", ";"), ("utf-16", "\t"), ("utf-8", ","), ("utf-8-sig", ",")]
)
def test_names_survive_each_way_that_excel_saves(name, encoding, separator):
    text = f"user_id,name,balance\r\n{A},{name},5\r\n".replace(",", separator)
    assert sheets.read(text.encode(encoding)).balances == [Balance(A, 500, name)]


def test_a_file_in_another_code_page_keeps_its_ids_and_balances():
    for name, encoding in [("Ѓорѓи", "cp1251"), ("Ťažký", "cp1250"), ("さくら", "cp932")]:
        [row] = sheets.read(f"id,name,balance\n{A},{name},5\n".encode(encoding)).balances
        assert (row.user_id, row.amount) == (A, 500)


def test_valid_utf_8_is_always_read_as_utf_8():
    rng = random.Random(1)
    ranges = [(1, 0x80), (0x80, 0x250), (0x2000, 0x2C00), (0x4E00, 0x9FFF), (0x1F300, 0x1FA00)]
    texts = ["".join(chr(rng.randrange(*rng.choice(ranges))) for _ in range(rng.randrange(12))) for _ in range(2000)]
    for text in [*texts, "# coding: cp1252\nname = 'é'", "+/v8 é", "Ã©"]:
        assert decode(text.encode()) == text


# Exports


async def exported(rows, step):
    async def chunks():
        for start in range(0, len(rows), step):
            yield [Listing(*row) for row in rows[start : start + step]]

    return [file async for file in sheets.write(chunks())]


def random_member(rng, user_id):
    pieces = [*"\"',;|=+-@\\ é🂡\ufeff\u200b", "\uff1d", "Ada", "1,234", "user_id", "balance", str(A)]
    name = clean_name("".join(rng.choices(pieces, k=rng.randrange(8)))).strip()
    amount = rng.choice([0, MAX_BALANCE, MAX_BALANCE - 1, rng.randrange(10 ** rng.randrange(1, 19))])
    return rng.choice([user_id, user_id // 10**4 * 10**4]), name, amount


@pytest.mark.parametrize("seed", range(5))
async def test_whatever_is_exported_imports_again(seed):
    rng = random.Random(seed)
    for count in [1] * 50 + [2, 3, 1000]:
        members = [random_member(rng, user_id) for user_id in real_ids(count, rng.random())]
        [file] = await exported(members, step=100)
        assert [(row.user_id, row.name, row.amount) for row in sheets.read(file).balances] == members


@pytest.mark.parametrize(("limit", "size"), [("MAX_IMPORT_ROWS", 25), ("MAX_IMPORT_BYTES", 1500)])
async def test_an_export_is_split_into_files_that_each_import(monkeypatch, limit, size):
    monkeypatch.setattr(sheets, limit, size)
    members = [(user_id, "Ada", MAX_BALANCE) for user_id in real_ids(100)]
    files = await exported(members, step=10)
    assert len(files) > 1
    assert [(row.user_id, row.name, row.amount) for file in files for row in sheets.read(file).balances] == members


async def test_the_fullest_wallets_go_through_the_database_and_back(world):
    """Together they hold more than 64 bits can count."""
    rows = [Balance(user_id, MAX_BALANCE, "Ada") for user_id in sorted(real_ids(12), reverse=True)]
    await imports.import_balances(world.tables, Caller(MOD, "mod"), "", rows)
    [file] = [file async for file in await imports.export_balances(world.server)]
    assert sheets.read(file).balances == rows


@pytest.mark.parametrize(
    ("cell", "amount"), [("1 234,00 kr", 123_400), ("R$ 1.234,00", 123_400), ("12 zł", 1200), (" $-   ", 0), ("- €", 0)]
)
def test_a_spreadsheets_currency_formats(cell, amount):
    [row] = sheets.read(f"id;balance\n123456789012345678;{cell}".encode()).balances
    assert row.amount == amount


@pytest.mark.parametrize("cell", ["-", "5k$", "$-5"])
def test_a_currency_sign_hides_nothing(cell):
    with refused(FileBadBalance):
        sheets.read(f"id;balance\n123456789012345678;{cell}".encode())
