"""Balances as CSV: written so that a spreadsheet does no harm, and read as spreadsheets and other bots save.

Every file that `write` makes, `read` takes back. A file with any doubtful row is refused whole.
"""

import csv
import io
import math
import re
from collections.abc import AsyncIterator, Sequence
from itertools import islice

from msgspec import Struct

from blackjack.core.refusals import Refusal
from blackjack.engine.rules import CREDIT
from blackjack.moderation.refusals import (
    FileAmbiguousBalance,
    FileBadBalance,
    FileBadId,
    FileEmpty,
    FileRepeatedId,
    FileRoundedId,
    FileTooLarge,
    FileUnreadable,
)
from blackjack.moderation.sheet_layout import SheetRow, find_table
from blackjack.text.decoding import decode
from blackjack.text.names import clean_name
from blackjack.text.numbers import ambiguous_mark, decimal_mark, read_hundredths, tidy_number
from storage.boards import Listing
from storage.book import MAX_BALANCE

MAX_IMPORT_ROWS = 100_000
MAX_IMPORT_BYTES = 10_000_000
MAX_LEFT_COLUMNS = 12

_ID = re.compile(r"""(?:'|="|<@!?)?(?P<digits>[0-9]{15,19})[">]?""")
_REFORMATTED = re.compile(r"[0-9]([.,][0-9]+)?e\+?[0-9]+|[0-9]{16,}[.,]0+|[0-9]{1,3}([,. ][0-9]{3}){5,}", re.I)
_SPREADSHEET_DIGITS = 15
_FLOAT_DIGITS = 17
"""How many digits of an id survive if another bot kept it as a JavaScript number."""
_SIGN_AFTER = r"(?:[$€£¥₹₽₩₺₴]|kr\.?|zł|kč)"
_SIGN = rf"(?:[a-z]{{1,2}}\$|{_SIGN_AFTER})"
_CURRENCY = re.compile(rf"^'?{_SIGN}? ?| ?{_SIGN_AFTER}$")
_ACCOUNTING_ZERO = re.compile(rf"{_SIGN} ?-|- ?{_SIGN}")

# A formula can begin a name, or any cell that a spreadsheet set to another separator would cut from it. A name's
# own apostrophes count as part of the lead-in, so that taking one guard off always gives the name back.
_BEFORE_FORMULA = r"""(?=[\s"']*[=+\-@＝＋－＠])"""  # noqa: RUF001
_NEEDS_GUARD = re.compile(f"(^|[;,]){_BEFORE_FORMULA}")
_HAS_GUARD = re.compile(f"(^|[;,])'{_BEFORE_FORMULA}")


class Balance(Struct, frozen=True, gc=False):
    """The credits that an imported file gives to one member."""

    user_id: int
    amount: int
    name: str


class Sheet(Struct, frozen=True):
    """An import's rows, and the titles of the columns that were and were not read."""

    balances: list[Balance]
    id_column: str
    balance_column: str
    name_column: str | None
    left_columns: list[str]
    """Up to MAX_LEFT_COLUMNS titles, and then "…" if there are more."""


async def write(chunks: AsyncIterator[list[Listing]]) -> AsyncIterator[bytes]:
    """Turns members' balances into files that each fit in a message, and that `read` takes back."""
    header = "user_id,name,balance\r\n".encode("utf-8-sig")
    file, rows = bytearray(header), 0
    async for balances in chunks:
        text = io.StringIO()
        csv.writer(text).writerows(map(_cells_of, balances))
        chunk = text.getvalue().encode()
        if rows + len(balances) > MAX_IMPORT_ROWS or len(file) + len(chunk) > MAX_IMPORT_BYTES:
            yield bytes(file)
            file, rows = bytearray(header), 0
        file += chunk
        rows += len(balances)
    yield bytes(file)


def _cells_of(member: Listing) -> tuple[str, str, str]:
    """An apostrophe makes a spreadsheet take a cell as text, so it neither rounds the id nor runs the name."""
    whole, hundredths = divmod(member.value, CREDIT)
    return f"'{member.user_id}", _NEEDS_GUARD.sub(r"\1'", member.name), f"{whole}.{hundredths:02}"


def read(data: bytes) -> Sheet:
    """Every row, or a Refusal that names a row at fault."""
    if len(data) > MAX_IMPORT_BYTES:
        raise too_large()
    text = decode(data)
    if text is None:
        raise FileUnreadable
    header, below = find_table(text)
    rows = list(islice(below, MAX_IMPORT_ROWS + 1))
    if len(rows) > MAX_IMPORT_ROWS:
        raise too_large()
    if not rows:
        raise FileEmpty
    left = header.left_titles()
    return Sheet(
        _read_rows(rows),
        id_column=header.title(header.id),
        balance_column=header.title(header.balance),
        name_column=None if header.name is None else header.title(header.name),
        left_columns=left if len(left) <= MAX_LEFT_COLUMNS else [*left[:MAX_LEFT_COLUMNS], "…"],
    )


def too_large() -> Refusal:
    return FileTooLarge(rows=MAX_IMPORT_ROWS, megabytes=MAX_IMPORT_BYTES // 10**6)


def _read_rows(rows: Sequence[SheetRow]) -> list[Balance]:
    numbers = [_bare_number(row.balance) for row in rows]
    marks = {decimal_mark(number) for number in numbers} - {None}
    point = marks.pop() if len(marks) == 1 else None
    rounded = _first_rounded(rows)
    seen: dict[int, int] = {}
    balances = []
    for row, number in zip(rows, numbers, strict=True):
        if row is rounded or _REFORMATTED.fullmatch(row.id):
            raise FileRoundedId(row=row.number, value=clean_name(row.id))
        user_id = _read_id(row)
        if seen.setdefault(user_id, row.number) != row.number:
            raise FileRepeatedId(row=row.number, first=seen[user_id])
        name = clean_name(_HAS_GUARD.sub(r"\1", row.name))
        balances.append(Balance(user_id, _read_balance(row, number, point), name))
    return balances


def _bare_number(cell: str) -> str:
    text = tidy_number(cell)
    return "0" if _ACCOUNTING_ZERO.fullmatch(text) else _CURRENCY.sub("", text)


def _first_rounded(rows: Sequence[SheetRow]) -> SheetRow | None:
    """The first row whose id has had its last digits turned to zeros. Real ids can end so, so all are weighed."""
    for kept in (_SPREADSHEET_DIGITS, _FLOAT_DIGITS):
        at_risk = [row for row in rows if len(row.id) > kept and row.id.isdecimal()]
        zeroed = [row for row in at_risk if not row.id[kept:].strip("0")]
        # An id's lowest bits are often 0, so each of its last digits is 0 up to one time in five, not in ten.
        by_chance = sum(0.2 ** (len(row.id) - kept) for row in at_risk)
        # Four standard deviations and one id more: a column of real ids all but never gets there.
        beyond_chance = len(zeroed) > by_chance + 4 * math.sqrt(by_chance) + 1
        all_as_a_spreadsheet_leaves_them = kept == _SPREADSHEET_DIGITS and len(zeroed) == len(at_risk)
        if zeroed and (beyond_chance or all_as_a_spreadsheet_leaves_them):
            return zeroed[0]
    return None


def _read_id(row: SheetRow) -> int:
    match = _ID.fullmatch(row.id)
    if not match or not 0 < int(match["digits"]) < 2**63:
        raise FileBadId(row=row.number, value=clean_name(row.id))
    return int(match["digits"])


def _read_balance(row: SheetRow, spelt: str, point: str | None) -> int:
    """`point` is the decimal mark that the column's other cells prove, if they agree on one."""
    if ambiguous_mark(spelt) == "." and point is None:
        raise FileAmbiguousBalance(row=row.number, value=spelt)
    amount = read_hundredths(spelt, point or ".")
    if amount is None or amount > MAX_BALANCE:
        raise FileBadBalance(row=row.number, value=clean_name(row.balance), highest=MAX_BALANCE)
    return amount
