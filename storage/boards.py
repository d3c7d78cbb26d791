"""Leaderboards, read from the totals that settlement keeps. Every query walks one index."""

from enum import StrEnum
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Select, func, select

from storage.schema import accounts, bests, standings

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
        value, user = self._columns[self.measure], self._columns.user_id
        ordered = self._select(user, value.label("value")).order_by(value.desc(), user.desc())
        found = ordered.offset(skip).limit(size).subquery()
        named = (
            select(found.c.user_id, accounts.c.name, found.c.value)
            .join(accounts, (accounts.c.user_id == found.c.user_id) & (accounts.c.server_id == self.server_id))
            .order_by(found.c.value.desc(), found.c.user_id.desc())
        )
        places: list[Place] = []
        for position, (user_id, name, amount) in enumerate(connection.execute(named).all(), skip + 1):
            if places:
                rank = places[-1].rank if amount == places[-1].value else position
            else:
                rank = position - self._count(connection, value == amount, user > user_id)
            places.append(Place(rank, user_id, name, amount))
        return places

    def place_of(self, connection: Connection, user_id: int) -> Place | None:
        value = self._columns[self.measure]
        own = connection.scalar(self._select(value).where(self._columns.user_id == user_id))
        return None if own is None else Place(self._count(connection, value > own) + 1, user_id, "", own)

    def totals(self, connection: Connection) -> tuple[int, int]:
        """How many are on the board, and the sum of their values."""
        value = self._columns[self.measure]
        # Summed in two parts, since a million large balances overflow 64 bits.
        parts = self._select(func.count(), func.sum(value // _MILLION), func.sum(value % _MILLION))
        count, millions, rest = connection.execute(parts).one()
        return count, int(millions or 0) * _MILLION + int(rest or 0)

    def _count(self, connection: Connection, *conditions: ColumnElement[bool]) -> int:
        return connection.scalar(self._select(func.count()).where(*conditions)) or 0

    @property
    def _columns(self) -> Any:
        return (standings if self.measure in standings.c else bests).c

    def _select(self, *columns: Any) -> Select[*tuple[Any, ...]]:
        c = self._columns
        query = select(*columns).where(c.server_id == self.server_id, c.span == self.span, c.period == self.period)
        if self.measure is Measure.CREDITS:
            return query.where(c.season == self.season)
        return query.where(c.net.is_not(None)) if self.measure is Measure.NET else query
