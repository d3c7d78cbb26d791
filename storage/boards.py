"""Leaderboards, read from the totals that settlement keeps. Every query walks one index."""

from enum import StrEnum
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Select, func, literal_column, select

from storage.schema import accounts, standings

_c = standings.c
_MILLION = 1_000_000


class Measure(StrEnum):
    CREDITS = "credits"
    NET = "net"
    BIGGEST = "biggest"
    STREAK = "streak"


class Place(Struct, frozen=True):
    rank: int
    user_id: int
    name: str
    value: int


class Board(Struct, frozen=True):
    server_id: int
    measure: Measure
    span: int
    period: int
    season: int

    def page(self, connection: Connection, skip: int, size: int) -> list[Place]:
        """Ties share a rank."""
        value = _c[self.measure]
        ordered = self._select(_c.user_id, value.label("value")).order_by(value.desc(), _c.user_id.desc())
        found = ordered.offset(skip).limit(size).subquery()
        named = (
            select(found.c.user_id, accounts.c.name, found.c.value)
            .join(
                accounts, (accounts.c.user_id == found.c.user_id) & (accounts.c.server_id == self.server_id)
            )
            .order_by(found.c.value.desc(), found.c.user_id.desc())
        )
        places: list[Place] = []
        for position, (user_id, name, amount) in enumerate(connection.execute(named).all(), skip + 1):
            if places:
                rank = places[-1].rank if amount == places[-1].value else position
            else:
                rank = position - self._count(connection, value == amount, _c.user_id > user_id)
            places.append(Place(rank, user_id, name, amount))
        return places

    def place_of(self, connection: Connection, user_id: int) -> Place | None:
        value = _c[self.measure]
        own = connection.scalar(self._select(value).where(_c.user_id == user_id))
        return None if own is None else Place(self._count(connection, value > own) + 1, user_id, "", own)

    def totals(self, connection: Connection) -> tuple[int, int]:
        """How many are on the board, and the sum of their values."""
        value = _c[self.measure]
        # Summed in two parts, since a million large balances overflow 64 bits.
        parts = self._select(func.count(), func.sum(value // _MILLION), func.sum(value % _MILLION))
        count, millions, rest = connection.execute(parts).one()
        return count, int(millions or 0) * _MILLION + int(rest or 0)

    def _count(self, connection: Connection, *conditions: ColumnElement[bool]) -> int:
        return connection.scalar(self._select(func.count()).where(*conditions)) or 0

    def _select(self, *columns: Any) -> Select[*tuple[Any, ...]]:
        # Spelt as the partial indexes spell it, or the planner will not use them.
        listed = {
            Measure.CREDITS: _c.season == self.season,
            Measure.NET: _c.net.is_not(None),
        }.get(self.measure, _c[self.measure] > literal_column("0"))
        return select(*columns).where(
            _c.server_id == self.server_id, _c.span == self.span, _c.period == self.period, listed
        )
