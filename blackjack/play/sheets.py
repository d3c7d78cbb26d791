"""Balances as CSV: written so that a spreadsheet does no harm, and read as spreadsheets and other bots save."""

import csv
import io
import re
from collections.abc import AsyncIterator, Iterator
from itertools import islice

from msgspec import Struct

from blackjack.engine.rules import CREDIT
from blackjack.play import amounts
from blackjack.play.names import clean_name
from blackjack.play.refusals import Refusal, Why

MAX_IMPORT_ROWS = 100_000
MAX_IMPORT_BYTES = 10_000_000
_HEADER_WITHIN_ROWS = 50

# Best first. Two columns from the same group leave the choice open.
_ID_TITLES = (
    ("userid", "discordid", "discorduserid", "memberid", "playerid"),
    ("id", "uid", "accountid"),
    ("user", "member", "player"),
)
_BALANCE_TITLES = (
    ("balance", "bal"),
    ("total", "networth"),
    ("credits", "money", "cash", "coins", "chips", "wallet", "bank", "points", "amount"),
)
_NAME_TITLES = (("name", "displayname", "username", "nickname"),)

_ID = re.compile(r"""(?P<guard>'|="|<@!?)?(?P<digits>[0-9]{15,19})[">]?""")
_SCIENTIFIC = re.compile(r"[0-9]([.,][0-9]+)?e\+?[0-9]+|[0-9]{16,}[.,]0+|[0-9]{1,3}([,. ][0-9]{3}){5,}", re.I)
_SPREADSHEET_DIGITS = 15


class Balance(Struct, frozen=True, gc=False):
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


async def write(chunks: AsyncIterator[list[tuple[int, str, int]]]) -> AsyncIterator[bytes]:
    """Turns ids, names and amounts into files that each fit in a message, and that `read` takes back."""
    header = "user_id,name,balance\r\n".encode("utf-8-sig")
    file, rows = bytearray(header), 0
    async for balances in chunks:
        text = io.StringIO()
        csv.writer(text).writerows(
            (f"'{user_id}", _as_text(name), f"{credits // CREDIT}.{credits % CREDIT:02}")
            for user_id, name, credits in balances
        )
        chunk = text.getvalue().encode()
        if rows + len(balances) > MAX_IMPORT_ROWS or len(file) + len(chunk) > MAX_IMPORT_BYTES:
            yield bytes(file)
            file, rows = bytearray(header), 0
        file += chunk
        rows += len(balances)
    yield bytes(file)


def _as_text(name: str) -> str:
    """Guards the start of the cell, and of any cell that a spreadsheet set to semicolons would cut from it."""
    return re.sub(r"""(^|[;,])(?=[\s"]*[=+\-@＝＋－＠])""", r"\1'", name)  # noqa: RUF001


def read(data: bytes) -> Sheet:
    """Every row, or a Refusal that names the first row at fault."""
    if len(data) > MAX_IMPORT_BYTES:
        raise too_large()
    # Only digits matter, so a name in another encoding is no reason to refuse the file.
    text = data.decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise Refusal(Why.FILE_UNREADABLE)
    try:
        rows = list(islice(_rows(text), MAX_IMPORT_ROWS + 1))
    except csv.Error:
        raise Refusal(Why.FILE_OPEN_QUOTE, row=0) from None
    if len(rows) > MAX_IMPORT_ROWS:
        raise too_large()
    if not rows:
        raise Refusal(Why.FILE_EMPTY)
    marks = {amounts.decimal_mark(balance) for _, _, balance, _ in rows} - {None}
    point = marks.pop() if len(marks) == 1 else None
    seen: dict[int, int] = {}
    balances = []
    for row, id_cell, balance, name in rows:
        user_id = _read_id(row, id_cell)
        if seen.setdefault(user_id, row) != row:
            raise Refusal(Why.FILE_REPEATED_ID, row=row, first=seen[user_id])
        balances.append(Balance(user_id, _read_balance(row, balance, point), clean_name(name.removeprefix("'"))))
    return Sheet(balances, "", "", None, [])


def too_large() -> Refusal:
    return Refusal(Why.FILE_TOO_LARGE, rows=MAX_IMPORT_ROWS, megabytes=MAX_IMPORT_BYTES // 10**6)


def _rows(text: str) -> Iterator[tuple[int, str, str, str]]:
    """The number, id, balance and name of each row below the header that is not empty."""
    for delimiter in ",;\t|":
        rows = enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True), 1)
        for _, header in islice(rows, _HEADER_WITHIN_ROWS):
            titles = [re.sub(r"\(.*\)|[^a-z]", "", cell.casefold()) for cell in header]
            ids, balances = _columns(titles, _ID_TITLES), _columns(titles, _BALANCE_TITLES)
            if not ids or not balances:
                continue
            for found in (ids, balances):
                if len(found) > 1:
                    raise Refusal(
                        Why.FILE_TWO_COLUMNS, one=clean_name(header[found[0]]), other=clean_name(header[found[1]])
                    )
            names = _columns(titles, _NAME_TITLES)
            width = max(index for index, cell in enumerate(header, 1) if cell.strip())
            for number, row in rows:
                cells = [cell.strip() for cell in row] + [""] * width
                if any(cells[width:]):
                    raise Refusal(Why.FILE_EXTRA_CELLS, row=number)
                if any(cells) and row != header:
                    balance = re.sub(r"^['$€£] ?| ?[$€£]$", "", amounts.tidy(cells[balances[0]]))
                    yield number, cells[ids[0]], balance, cells[names[0]] if names else ""
            return
    raise Refusal(Why.FILE_NO_HEADER)


def _columns(titles: list[str], groups: tuple[tuple[str, ...], ...]) -> list[int]:
    for group in groups:
        if found := [index for index, title in enumerate(titles) if title in group]:
            return found
    return []


def _read_id(row: int, cell: str) -> int:
    match = _ID.fullmatch(cell)
    lost = match["digits"][_SPREADSHEET_DIGITS:] if match and not match["guard"] else ""
    if _SCIENTIFIC.fullmatch(cell) or (len(lost) >= 2 and not int(lost)):
        raise Refusal(Why.FILE_ROUNDED_ID, row=row, value=clean_name(cell))
    if not match or not 0 < int(match["digits"]) < 2**63:
        raise Refusal(Why.FILE_BAD_ID, row=row, value=clean_name(cell))
    return int(match["digits"])


def _read_balance(row: int, cell: str, point: str | None) -> int:
    """`point` is the decimal mark that the column's other cells prove, if they agree on one."""
    mark = amounts.ambiguous_mark(cell)
    if mark == "." and point is None:
        raise Refusal(Why.FILE_AMBIGUOUS_BALANCE, row=row, value=cell)
    number = amounts.read_number(cell, point or ".")
    amount = None if number is None else amounts.hundredths(number)
    if amount is None or amount > amounts.MAX_GRANT:
        raise Refusal(Why.FILE_BAD_BALANCE, row=row, value=clean_name(cell), highest=amounts.MAX_GRANT)
    return amount
