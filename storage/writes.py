"""Statements that write whole rows, compiled once per database so that a batch costs one call for each table."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from msgspec.structs import astuple
from sqlalchemy import BigInteger, Column, ColumnElement, Connection, Table, case, func, literal_column
from sqlalchemy.dialects import postgresql, sqlite

from storage import schema
from storage.rows import (
    FEWEST_DECISIONS,
    Account,
    Action,
    Best,
    ChallengeRow,
    Entry,
    ImportRow,
    Lesson,
    Mistake,
    RoundRow,
    Row,
    Season,
    ServerRow,
    SettingsRow,
    Standing,
    TableRow,
    Tombstone,
)

_Statement = sqlite.Insert | postgresql.Insert
_Assignments = dict[Column[Any], ColumnElement[Any]]


class Insert:
    """Inserts rows into one table. A row whose key is already there is an error."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._sql_by_dialect: dict[str, str] = {}

    def run(self, connection: Connection, values: list[tuple[Any, ...]]) -> None:
        """Each tuple holds one row's values, in the order of the table's columns."""
        dialect = connection.dialect
        if dialect.name not in self._sql_by_dialect:
            insert = sqlite.insert(self.table) if dialect.name == "sqlite" else postgresql.insert(self.table)
            self._sql_by_dialect[dialect.name] = str(self._on_conflict(insert).compile(dialect=dialect))
        connection.exec_driver_sql(self._sql_by_dialect[dialect.name], values)

    def _on_conflict(self, insert: _Statement) -> _Statement:
        return insert


class _InsertIfNew(Insert):
    """Keeps a row that is already there."""

    def _on_conflict(self, insert: _Statement) -> _Statement:
        return insert.on_conflict_do_nothing()


class _Overwrite(Insert):
    """Replaces a row that is already there."""

    def _on_conflict(self, insert: _Statement) -> _Statement:
        return self._update(insert, {})

    def _update(self, insert: _Statement, merged: _Assignments, where: ColumnElement[bool] | None = None) -> _Statement:
        """Every column takes the new row's value, except those that `merged` works out from both rows."""
        new: _Assignments = {column: insert.excluded[column.key] for column in self.table.c if not column.primary_key}
        return insert.on_conflict_do_update(index_elements=list(self.table.primary_key), set_=new | merged, where=where)


class _AddStanding(_Overwrite):
    """Adds to the row of the same period, and starts afresh when a new day or week has begun."""

    def _on_conflict(self, insert: _Statement) -> _Statement:
        old, new = self.table.c, insert.excluded
        same_period = old.period == new.period
        decisions, best_moves = old.decisions + new.decisions, old.best_moves + new.best_moves
        added: _Assignments = {
            old.net: func.coalesce(old.net + new.net, old.net, new.net),
            old.changes: old.changes + new.changes,
            old.first_entry: old.first_entry,
            old.decisions: decisions,
            old.best_moves: best_moves,
            old.skill: case((decisions >= _number(FEWEST_DECISIONS), best_moves * _number(1000) // decisions)),
            old.challenge: func.coalesce(old.challenge + new.challenge, old.challenge, new.challenge),
        }
        return self._update(
            insert, {column: case((same_period, value), else_=new[column.key]) for column, value in added.items()}
        )


def _number(value: int) -> ColumnElement[int]:
    """It is spelt out in the statement, whose only parameters are the values of a row."""
    return literal_column(str(value), BigInteger)


class _KeepBest(_Overwrite):
    """Leaves the row untouched unless a best is beaten, or a new day or week has begun."""

    def _on_conflict(self, insert: _Statement) -> _Statement:
        old, new = self.table.c, insert.excluded
        same_period = old.period == new.period
        merged: _Assignments = {
            old.biggest: case((same_period & (old.biggest > new.biggest), old.biggest), else_=new.biggest),
            old.streak: case((same_period & (old.streak > new.streak), old.streak), else_=new.streak),
        }
        is_beaten = ~same_period | (new.biggest > old.biggest) | (new.streak > old.streak)
        return self._update(insert, merged, where=is_beaten)


_INSERTS: dict[type[Row], Insert] = {
    ServerRow: _Overwrite(schema.servers),
    SettingsRow: _Overwrite(schema.settings),
    Season: _Overwrite(schema.seasons),
    Account: _Overwrite(schema.accounts),
    Tombstone: _Overwrite(schema.tombstones),
    Entry: Insert(schema.entries),
    Standing: _AddStanding(schema.standings),
    Best: _KeepBest(schema.bests),
    Mistake: _Overwrite(schema.mistakes),
    Lesson: _Overwrite(schema.lessons),
    ChallengeRow: _InsertIfNew(schema.challenges),
    TableRow: _Overwrite(schema.tables),
    RoundRow: Insert(schema.rounds),
    Action: _Overwrite(schema.actions),
    ImportRow: Insert(schema.imports),
}
_NEW_SERVER = _InsertIfNew(schema.servers)
_META = _Overwrite(schema.meta)
_NEW_META = _InsertIfNew(schema.meta)


def store(connection: Connection, rows: Iterable[Row]) -> None:
    """Rows of the same table are written in the order given."""
    values: dict[type[Row], list[tuple[Any, ...]]] = defaultdict(list)
    for row in rows:
        values[type(row)].append(astuple(row))
    for kind, of_kind in values.items():
        _INSERTS[kind].run(connection, of_kind)


def add_servers(connection: Connection, server_ids: Iterable[int]) -> None:
    """Another process may have added one of them meanwhile, and its row is then kept."""
    _NEW_SERVER.run(connection, [astuple(ServerRow(server_id)) for server_id in server_ids])


def set_meta(connection: Connection, key: str, value: str) -> None:
    _META.run(connection, [(key, value)])


def set_meta_once(connection: Connection, key: str, value: str) -> None:
    _NEW_META.run(connection, [(key, value)])
