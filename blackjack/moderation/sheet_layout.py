"""Finds the table in a CSV file: its separator, its header, and each row's id, balance and name as text.

A row that has lost its shape, to a stray quote mark or separator, is refused. The work is linear in the text.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import count, islice

from msgspec import Struct

from blackjack.core.refusals import Refusal
from blackjack.moderation.refusals import FileExtraCells, FileNoHeader, FileOpenQuote, FileTwoColumns, FileUnreadable
from blackjack.text.names import clean_name, clean_text

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 50
_MAX_COLUMNS = 16_384
"""As in Excel."""
_MAX_CELL_LENGTH = 100
"""More than any title, id, balance or name needs."""

# The titles that a column may have, in groups, best first. Two id or balance columns from one group are refused.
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
_NAME_TITLES = (("name", "displayname", "username", "nickname"), ("user", "member", "player"))

_NOT_OF_A_TITLE = re.compile(r"\([^()]*\)|[^a-z]")
_LINE_BREAK = re.compile(r"[\r\n]")
_ID_CELL = re.compile(r"""["'=<@! ]*([0-9]{15,19}|[0-9.,]+[eE]\+1[4-8])["> ]*""")
_WITH_THOUSANDS = re.compile(r"[$€£]?[0-9]{1,3},[0-9]{3}(\.[0-9]+)?")
_END = "\0"
"""Put after the last line. No decoded file contains it, so a cell that does has a quote that was never closed."""

_NumberedCells = Iterator[tuple[int, list[str]]]


class SheetRow(Struct, frozen=True, gc=False):
    """The cells that are read from one row, as text. Its number is the one that a spreadsheet shows."""

    number: int
    id: str
    balance: str
    name: str


class Header(Struct, frozen=True):
    """The titles, and the positions of the columns that are read."""

    cells: list[str]
    id: int
    balance: int
    name: int | None

    def title(self, column: int) -> str:
        return clean_name(_cell(self.cells, column))

    def left_titles(self) -> list[str]:
        columns = [column for column in range(len(self.cells)) if column not in (self.id, self.balance, self.name)]
        return [title for title in map(self.title, columns) if title]


def find_table(text: str) -> tuple[Header, Iterator[SheetRow]]:
    """The header, and the rows below it that are not empty."""
    faults = []
    for separator in _SEPARATORS:
        numbered = _split_into_cells(text, separator)
        try:
            for _, cells in islice(numbered, _HEADER_WITHIN_ROWS):
                if header := _as_header(cells):
                    return header, _rows(header, numbered, separator)
        except Refusal as fault:
            # The separator may be the wrong one, so the others are tried before this is raised.
            faults.append(fault)
    raise faults[0] if faults else FileNoHeader()


def _split_into_cells(text: str, separator: str) -> _NumberedCells:
    reader = csv.reader(io.StringIO(f"{text}\n{_END}", newline=""), delimiter=separator, skipinitialspace=True)
    for number in count(1):
        lines_before = reader.line_num
        try:
            cells = next(reader)
        except csv.Error:
            # A cell has passed the reader's limit of 128 KiB.
            if reader.line_num > lines_before + 1:
                raise FileOpenQuote(row=number) from None
            raise FileUnreadable from None
        if cells == [_END]:
            return
        spans_lines = reader.line_num > lines_before + 1
        if spans_lines and any(_swallows_rows(cell, separator) for cell in cells):
            raise FileOpenQuote(row=number)
        yield number, cells


def _swallows_rows(cell: str, separator: str) -> bool:
    """Whether a cell of several lines is rows caught between stray quote marks. Unlike a note, those hold ids."""
    if not _LINE_BREAK.search(cell):
        return False
    parts = [part for line in _LINE_BREAK.split(cell) if separator in line for part in line.split(separator)]
    return cell.endswith(_END) or any(_ID_CELL.fullmatch(part) for part in parts)


def _as_header(cells: list[str]) -> Header | None:
    titles = [_NOT_OF_A_TITLE.sub("", cell[:_MAX_CELL_LENGTH].casefold()) for cell in cells[:_MAX_COLUMNS]]
    ids, balances = _columns_titled(titles, _ID_TITLES), _columns_titled(titles, _BALANCE_TITLES)
    if not ids or not balances:
        return None
    names = [column for column in _columns_titled(titles, _NAME_TITLES) if column not in ids]
    header = Header(cells[:_MAX_COLUMNS], id=ids[0], balance=balances[0], name=names[0] if names else None)
    for found in (ids, balances):
        if len(found) > 1:
            raise FileTwoColumns(one=header.title(found[0]), other=header.title(found[1]))
    return header


def _columns_titled(titles: list[str], groups: tuple[tuple[str, ...], ...]) -> list[int]:
    for group in groups:
        if found := [column for column, title in enumerate(titles) if title in group]:
            return found
    return []


def _rows(header: Header, numbered: _NumberedCells, separator: str) -> Iterator[SheetRow]:
    width = max(column for column, title in enumerate(header.cells, 1) if title.strip())
    longest = len(header.cells)
    for number, cells in numbered:
        if not cells or not clean_text("".join(cells)) or _repeats(header, cells):
            continue
        if len(cells) < width and any(_swallows_cells(cell, separator) for cell in cells):
            raise FileOpenQuote(row=number)
        # An unquoted 1,234 pushes the rest of its row along. If the last cell is empty, only the length shows it.
        is_pushed_along = separator == "," and len(cells) > longest and _is_cut_at_thousands(cells, header.balance)
        if is_pushed_along or "".join(cells[width:]).strip():
            raise FileExtraCells(row=number)
        longest = max(longest, len(cells))
        yield SheetRow(number, _cell(cells, header.id), _cell(cells, header.balance), _cell(cells, header.name))


def _swallows_cells(cell: str, separator: str) -> bool:
    """A stray quote mark runs on to the opening mark of a later cell, whose closing mark then stays in the text."""
    return separator in cell and cell.endswith('"')


def _is_cut_at_thousands(cells: list[str], column: int) -> bool:
    return bool(_WITH_THOUSANDS.fullmatch(f"{_cell(cells, column)},{_cell(cells, column + 1)}"))


def _repeats(header: Header, cells: list[str]) -> bool:
    """Files that were joined into one each bring their header, and their byte-order mark."""
    return [cells[0].removeprefix("\ufeff"), *cells[1:]] == header.cells


def _cell(cells: list[str], column: int | None) -> str:
    """Empty beyond the row's end. A cell that is cut ends in a mark, so that it cannot pass for a number."""
    cell = clean_text(cells[column]) if column is not None and column < len(cells) else ""
    return cell if len(cell) <= _MAX_CELL_LENGTH else f"{cell[:_MAX_CELL_LENGTH]}…"
