"""Leaderboards, read from the totals that settlement keeps. Every query walks one index."""

from enum import StrEnum
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Select, exists, func, literal, select, text

from storage.schema import accounts, bests, standings
from storage.spans import Span

_MILLION = 1_000_000

_Conditions = tuple[ColumnElement[bool], ...]
_Query = Select[*tuple[Any, ...]]


class Measure(StrEnum):
    """What a board ranks by. Each value is the name of a column of `standings` or `bests`."""

    CREDITS = "credits"
    NET = "net"
    BIGGEST = "biggest"
    STREAK = "streak"
    SKILL = "skill"
    CHALLENGE = "challenge"


class Ranking(Struct, frozen=True):
    """A member's rank on a board, and the value that earns it."""

    rank: int
    user_id: int
    name: str
    value: int


class Listing(Struct, frozen=True):
    """A member and their value, where the whole board is read in order and needs no ranks."""

    user_id: int
    name: str
    value: int


class _Stretch(Struct, frozen=True):
    """Rows that follow each other both on a board and in an index."""

    conditions: _Conditions
    value: ColumnElement[Any]
    order: tuple[ColumnElement[Any], ...]


class Board(Struct, frozen=True):
    """One measure over one period.

    A wallet restarts only when it is next used, so a member who has not come back since `season` began still
    has the last season's credits in their row. They are ranked as if they had `restart_balance`.
    """

    server_id: int
    measure: Measure
    span: Span
    period: int
    season: int
    restart_balance: int = 0
    with_banned: bool = False

    def page(self, connection: Connection, skip: int, size: int) -> list[Ranking]:
        """Up to `size` members, after the first `skip`. Ties share a rank."""
        listed = self._listed(connection)
        rows: list[Any] = []
        offset = skip
        for stretch in self._stretches():
            found = connection.execute(self._named(listed, stretch, offset, size - len(rows))).all()
            rows += found
            if len(rows) == size:
                break
            if found:
                offset = 0
            elif offset:
                # The page begins beyond this stretch.
                offset -= self._count(connection, *stretch.conditions)
        rankings: list[Ranking] = []
        for position, (user_id, name, value) in enumerate(rows, skip + 1):
            if not rankings:
                rank = self._rank_at(connection, position, user_id, value)
            elif value == rankings[-1].value:
                rank = rankings[-1].rank
            else:
                rank = position
            rankings.append(Ranking(rank, user_id, name, value))
        return rankings

    def page_with_own(
        self, connection: Connection, skip: int, size: int, user_id: int
    ) -> tuple[list[Ranking], Ranking | None]:
        """A page, and its reader's ranking. The connection must see one instant, as one is counted from the other."""
        rankings = self.page(connection, skip, size)
        own = next((ranking for ranking in rankings if ranking.user_id == user_id), None)
        return rankings, own or self.ranking_of(connection, user_id, known=rankings[0] if rankings else None)

    def ranking_of(self, connection: Connection, user_id: int, known: Ranking | None = None) -> Ranking | None:
        """With another member's ranking `known`, there may be far fewer to count between the two than from the top."""
        listed, user = self._listed(connection), self._columns.user_id
        for stretch in self._stretches():
            own = select(self._name_of(user), stretch.value).where(*listed, *stretch.conditions, user == user_id)
            if found := connection.execute(own).first():
                name, value = found
                return Ranking(self._rank(connection, value, known), user_id, name, value)
        return None

    def totals(self, connection: Connection) -> tuple[int, int]:
        """How many are on the board, and the sum of their values."""
        listed = self._listed(connection)
        members = total = 0
        for stretch in self._stretches():
            # Summed in two parts, since a million large balances overflow 64 bits.
            parts = select(func.count(), func.sum(stretch.value // _MILLION), func.sum(stretch.value % _MILLION))
            count, millions, rest = connection.execute(parts.where(*listed, *stretch.conditions)).one()
            members += count
            total += int(millions or 0) * _MILLION + int(rest or 0)
        return members, total

    def everyone(self, connection: Connection) -> list[_Query]:
        """Queries for the id, name and value of each member, which together give the board in order."""
        listed, user = self._listed(connection), self._columns.user_id
        return [
            select(user, self._name_of(user), stretch.value)
            .where(*listed, *stretch.conditions)
            .order_by(*(column.desc() for column in stretch.order))
            for stretch in self._stretches()
        ]

    def _named(self, listed: _Conditions, stretch: _Stretch, offset: int, size: int) -> _Query:
        """Names are looked up for the page alone, and not for the rows that it skips."""
        keys = [column.label(f"key{index}") for index, column in enumerate(stretch.order)]
        rows = select(self._columns.user_id, stretch.value.label("value"), *keys).where(*listed, *stretch.conditions)
        found = rows.order_by(*(column.desc() for column in stretch.order)).offset(offset).limit(size).subquery()
        named = select(found.c.user_id, self._name_of(found.c.user_id), found.c.value)
        return named.order_by(*(found.c[key.name].desc() for key in keys))

    def _name_of(self, user: ColumnElement[Any]) -> ColumnElement[Any]:
        own = select(accounts.c.name).where(accounts.c.user_id == user, accounts.c.server_id == self.server_id)
        return own.scalar_subquery()

    def _rank(self, connection: Connection, value: int, known: Ranking | None = None) -> int:
        if known and value <= known.value:
            return known.rank + self._count_above(connection, value, up_to=known.value)
        if known and value - known.value < self.page(connection, 0, 1)[0].value - value:
            return known.rank - self._count_above(connection, known.value, up_to=value)
        return 1 + self._count_above(connection, value)

    def _count_above(self, connection: Connection, value: int, up_to: int | None = None) -> int:
        c = self._columns
        ceiling = [] if up_to is None else [c[self.measure] <= up_to]
        count = self._count(connection, *self._in_season(), c[self.measure] > value, *ceiling)
        spans_the_restart = value < self.restart_balance and (up_to is None or self.restart_balance <= up_to)
        if self.measure is Measure.CREDITS and spans_the_restart:
            count += self._count(connection, c.season < self.season)
        return count

    def _rank_at(self, connection: Connection, position: int, user_id: int, value: int) -> int:
        """With the position known, counting the ties above is far less work than counting everyone above."""
        c = self._columns
        if self.measure is Measure.CREDITS and value == self.restart_balance:
            return self._rank(connection, value)
        return position - self._count(connection, *self._in_season(), c[self.measure] == value, c.user_id > user_id)

    def _in_season(self) -> _Conditions:
        return (self._columns.season == self.season,) if self.measure is Measure.CREDITS else ()

    def _stretches(self) -> list[_Stretch]:
        c = self._columns
        value = c[self.measure]
        order = (value, c.user_id)
        if self.measure is not Measure.CREDITS:
            return [_Stretch((), value, order)]
        current = c.season == self.season
        return [
            _Stretch((current, value >= self.restart_balance), value, order),
            _Stretch((c.season < self.season,), literal(self.restart_balance, value.type), (c.season, *order)),
            _Stretch((current, value < self.restart_balance), value, order),
        ]

    def _listed(self, connection: Connection) -> _Conditions:
        if self.with_banned or not connection.scalar(select(exists(self._banned()))):
            return self._members()
        return *self._members(), self._columns.user_id.not_in(self._banned())

    def _members(self) -> _Conditions:
        c = self._columns
        conditions = [c.server_id == self.server_id, c.span == self.span, c.period == self.period]
        if self.measure is Measure.CREDITS:
            conditions.append(c.changes > 0)
        elif c[self.measure].nullable:
            conditions.append(c[self.measure].is_not(None))
        return tuple(conditions)

    def _banned(self) -> Select[int]:
        # SQLite uses the partial index only if the condition is spelt exactly as it is there.
        return select(accounts.c.user_id).where(accounts.c.server_id == self.server_id, text("banned"))

    def _count(self, connection: Connection, *conditions: ColumnElement[bool]) -> int:
        """Counts all members and subtracts the banned ones, which is faster than checking each member for a ban."""
        members = select(func.count()).where(*self._members(), *conditions)
        count = connection.scalar(members) or 0
        if not self.with_banned:
            listed = exists().where(self._columns.user_id == accounts.c.user_id, *self._members(), *conditions)
            banned = self._banned().where(listed).with_only_columns(func.count(accounts.c.user_id))
            count -= connection.scalar(banned) or 0
        return count

    @property
    def _columns(self) -> Any:
        table = standings if self.measure in standings.c else bests
        return table.c
