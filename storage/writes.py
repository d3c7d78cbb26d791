"""Statements that write whole rows, compiled once per database so that a batch costs one call each."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Table, case, func
from sqlalchemy.dialects import postgresql, sqlite

from storage import schema

Row = tuple[Any, ...]


class Put:
    """Inserts rows. A row that exists is overwritten with `replace`, kept with `keep`, and else an error."""

    def __init__(self, table: Table, replace: bool = False, keep: bool = False) -> None:
        self.table = table
        self._replace = replace
        self._keep = keep
        self._sql: dict[str, str] = {}

    def run(self, connection: Connection, rows: Sequence[Row]) -> None:
        dialect = connection.dialect
        if dialect.name not in self._sql:
            insert = (sqlite if dialect.name == "sqlite" else postgresql).insert(self.table)
            if self._replace:
                keys = list(self.table.primary_key)
                insert = insert.on_conflict_do_update(index_elements=keys, **self._on_conflict(insert.excluded))
            elif self._keep:
                insert = insert.on_conflict_do_nothing()
            self._sql[dialect.name] = str(insert.compile(dialect=dialect))
        connection.exec_driver_sql(self._sql[dialect.name], list(rows))

    def _on_conflict(self, new: Any) -> dict[str, Any]:
        return {"set_": {column.name: new[column.name] for column in self.table.c if not column.primary_key}}


class _AddStanding(Put):
    """Adds to the row of the same period, and starts afresh when a new day or week has begun."""

    def _on_conflict(self, new: Any) -> dict[str, Any]:
        old = self.table.c
        added = {
            "net": func.coalesce(old.net + new.net, old.net, new.net),
            "changes": old.changes + new.changes,
            "first_entry": old.first_entry,
        }
        merged = {name: case((old.period == new.period, value), else_=new[name]) for name, value in added.items()}
        return {"set_": super()._on_conflict(new)["set_"] | merged}


class _KeepBest(Put):
    """Leaves the row untouched unless a record is beaten, or a new day or week has begun."""

    def _on_conflict(self, new: Any) -> dict[str, Any]:
        old = self.table.c
        same = old.period == new.period
        kept = {
            name: case((same & (old[name] > new[name]), old[name]), else_=new[name]) for name in ("biggest", "streak")
        }
        beaten = ~same | (new.biggest > old.biggest) | (new.streak > old.streak)
        return {"set_": {"period": new.period, **kept}, "where": beaten}


META = Put(schema.meta, replace=True)
NEW_META = Put(schema.meta, keep=True)
SERVER = Put(schema.servers, replace=True)
NEW_SERVER = Put(schema.servers, keep=True)
SETTINGS = Put(schema.settings, replace=True)
SEASON = Put(schema.seasons, replace=True)
ACCOUNT = Put(schema.accounts, replace=True)
TOMBSTONE = Put(schema.tombstones, replace=True)
ENTRY = Put(schema.entries)
STANDING = _AddStanding(schema.standings, replace=True)
BEST = _KeepBest(schema.bests, replace=True)
TABLE = Put(schema.tables, replace=True)
ROUND = Put(schema.rounds)
ACTION = Put(schema.actions, replace=True)
IMPORT = Put(schema.imports)
