"""Why a moderator's action is refused."""

from blackjack.core.refusals import Refusal

# Actions


class BalanceLimit(Refusal):
    highest: int


class TakesTooMuch(Refusal):
    name: str
    balance: int


class AccountDeleted(Refusal):
    name: str


class AlreadyBanned(Refusal):
    name: str


class NotBanned(Refusal):
    name: str


class NoTable(Refusal): ...


class PreviewExpired(Refusal): ...


# Undo


class NothingToUndo(Refusal): ...


class NoAction(Refusal):
    number: int


class AlreadyUndone(Refusal):
    number: int
    by: int


class NotUndoable(Refusal):
    number: int


class EarlierSeason(Refusal):
    number: int


class Overtaken(Refusal):
    number: int
    later: int


class UndoAfterShortfall(Refusal):
    later: int
    number: int


class UndoOfDeleted(Refusal):
    number: int


# Files


class FileTooLarge(Refusal):
    rows: int
    megabytes: int


class FileUnreadable(Refusal): ...


class FileNoHeader(Refusal): ...


class FileTwoColumns(Refusal):
    one: str
    other: str


class FileEmpty(Refusal): ...


class FileBadId(Refusal):
    row: int
    value: str


class FileRoundedId(Refusal):
    row: int
    value: str


class FileRepeatedId(Refusal):
    row: int
    first: int


class FileBadBalance(Refusal):
    row: int
    value: str
    highest: int


class FileAmbiguousBalance(Refusal):
    row: int
    value: str


class FileOpenQuote(Refusal):
    row: int


class FileExtraCells(Refusal):
    row: int
