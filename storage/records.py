"""Reads of everything but the leaderboards. None of them waits for the writer."""

from collections.abc import AsyncIterator, Callable, Collection
from typing import Any, TypeVar

from sqlalchemy import Select, Table, select, tuple_

from storage import erasure
from storage.database import Database
from storage.rows import (
    OPEN,
    Account,
    Action,
    Best,
    Entry,
    ImportRow,
    RoundRow,
    Season,
    ServerRow,
    Standing,
    TableRow,
)
from storage.schema import (
    accounts,
    actions,
    bests,
    entries,
    imports,
    rounds,
    seasons,
    servers,
    settings,
    standings,
    tables,
)

T = TypeVar("T")
_Query = Select[*tuple[Any, ...]]
_PRUNE_ROWS = 500


def _of(table: Table, server_id: int, user_id: int | None = None) -> _Query:
    query = select(table).where(table.c.server_id == server_id)
    return query if user_id is None else query.where(table.c.user_id == user_id)


class Records:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def server(self, server_id: int) -> ServerRow:
        return await self._one(ServerRow, _of(servers, server_id)) or ServerRow(server_id)

    async def servers_with_jobs(self) -> list[ServerRow]:
        return await self._all(ServerRow, select(servers).where(servers.c.job != 0))

    async def servers_of(self, user_id: int) -> set[int]:
        played = select(accounts.c.server_id).where(accounts.c.user_id == user_id)
        logged = select(actions.c.server_id).where(actions.c.moderator_id == user_id).distinct()
        return {*await self._all(int, played), *await self._all(int, logged)}

    async def overrides(self, server_id: int | None = None) -> dict[int, str]:
        return dict(await self._all(_pair, select(settings) if server_id is None else _of(settings, server_id)))

    async def seasons(self, server_id: int) -> list[Season]:
        """Oldest first, undone ones too. The first season has a row only once it is on the clock."""
        return await self._all(Season, _of(seasons, server_id).order_by(seasons.c.season))

    async def seasons_due(self, now: float) -> list[Season]:
        """Seasons that should have ended, or that follow one whose winners are not announced yet."""
        due = seasons.c.announce | seasons.c.ends_at.between(1, int(now))
        return await self._all(Season, select(seasons).where(due, ~seasons.c.undone))

    async def staked_accounts(self, server_id: int | None = None) -> list[Account]:
        query = select(accounts) if server_id is None else _of(accounts, server_id)
        return await self._all(Account, query.where(accounts.c.table_key.is_not(None)))

    async def account(self, server_id: int, user_id: int) -> Account | None:
        return await self._one(Account, _of(accounts, server_id, user_id))

    async def names(self, server_id: int, user_ids: Collection[int]) -> dict[int, str]:
        query = _of(accounts, server_id).with_only_columns(accounts.c.user_id, accounts.c.name)
        return dict(await self._all(_pair, query.where(accounts.c.user_id.in_(user_ids))))

    async def table(self, server_id: int, key: str) -> TableRow | None:
        return await self._one(TableRow, _of(tables, server_id).where(tables.c.key == key))

    async def tables_active_since(self, at: float) -> list[TableRow]:
        return await self._all(TableRow, select(tables).where(tables.c.active_at.between(int(at), OPEN)))

    async def last_channel(self, server_id: int) -> int | None:
        query = _of(tables, server_id).with_only_columns(tables.c.channel_id)
        return await self._one(int, query.order_by(tables.c.active_at.desc()))

    async def rounds(self, server_id: int, numbers: Collection[int]) -> list[RoundRow]:
        query = _of(rounds, server_id).where(rounds.c.number.in_(numbers)).order_by(rounds.c.number)
        return await self._all(RoundRow, query)

    async def entries(self, server_id: int, user_id: int, sequences: range) -> list[Entry]:
        query = _of(entries, server_id, user_id).order_by(entries.c.sequence)
        if sequences.step == 1:
            return await self._all(Entry, query.where(entries.c.sequence.between(sequences.start, sequences.stop - 1)))
        return await self._all(Entry, query.where(entries.c.sequence.in_(sequences)))

    async def last_round(self, server_id: int, user_id: int) -> int | None:
        query = _of(entries, server_id, user_id).with_only_columns(entries.c.round)
        return await self._one(int, query.where(entries.c.round.is_not(None)).order_by(entries.c.sequence.desc()))

    async def amounts_by_key(self, server_id: int, user_ids: Collection[int], key: str) -> dict[int, int]:
        query = _of(entries, server_id).with_only_columns(entries.c.user_id, entries.c.amount)
        return dict(await self._all(_pair, query.where(entries.c.user_id.in_(user_ids), entries.c.key == key)))

    async def actions(self, server_id: int, skip: int, size: int, target_id: int | None = None) -> list[Action]:
        """Newest first."""
        query = _of(actions, server_id).order_by(actions.c.number.desc()).offset(skip).limit(size)
        return await self._all(Action, query if target_id is None else query.where(actions.c.target_id == target_id))

    async def action(self, server_id: int, number: int) -> Action | None:
        return await self._one(Action, _of(actions, server_id).where(actions.c.number == number))

    async def latest_action(self, server_id: int, kinds: Collection[str]) -> Action | None:
        query = _of(actions, server_id).where(actions.c.kind.in_(kinds), actions.c.undone_by == 0)
        return await self._one(Action, query.order_by(actions.c.number.desc()))

    async def import_rows(self, server_id: int, action: int, after_user: int, size: int) -> list[ImportRow]:
        query = _of(imports, server_id).where(imports.c.action == action, imports.c.user_id > after_user)
        return await self._all(ImportRow, query.order_by(imports.c.user_id).limit(size))

    async def board_rows_of(self, server_id: int, user_id: int) -> list[Standing | Best]:
        totals = await self._all(Standing, _of(standings, server_id, user_id))
        return [*totals, *await self._all(Best, _of(bests, server_id, user_id))]

    async def bests(self, server_id: int, season: int, user_ids: Collection[int]) -> list[Best]:
        return await self._all(Best, _of(bests, server_id).where(bests.c.span == season, bests.c.user_id.in_(user_ids)))

    async def some_standings(self, server_id: int, season: int, size: int) -> list[Standing]:
        return await self._all(Standing, _season(server_id, season).limit(size))

    async def balances(self, server_id: int, season: int, size: int) -> AsyncIterator[list[tuple[int, str, int]]]:
        """Each member's id, name and credits at one instant, richest first, `size` at a time."""
        s, a = standings.c, accounts.c
        query = (
            _season(server_id, season)
            .with_only_columns(s.user_id, a.name, s.credits)
            .join(accounts, tuple_(a.user_id, a.server_id) == tuple_(s.user_id, s.server_id))
            .order_by(s.credits.desc(), s.user_id.desc())
        )
        async with self._database.snapshot() as connection, connection.stream(query) as result:
            async for rows in result.partitions(size):
                yield [(user_id, name, credits) for user_id, name, credits in rows]

    async def prune(self, before: float) -> None:
        """Delete in small steps, so that moves are stored in between."""
        for statement in erasure.of_old_rows(int(before), _PRUNE_ROWS):
            deleted = _PRUNE_ROWS
            while deleted == _PRUNE_ROWS:
                async with self._database.transaction() as connection:
                    deleted = (await connection.execute(statement)).rowcount

    async def erase_server(self, server_id: int) -> int:
        """Returns how many rows that took."""
        async with self._database.transaction() as connection:
            return sum([(await connection.execute(step)).rowcount for step in erasure.of_server(server_id)])

    async def _all(self, make: Callable[..., T], query: _Query) -> list[T]:
        return await self._database.read(lambda connection: [make(*row) for row in connection.execute(query)])

    async def _one(self, make: Callable[..., T], query: _Query) -> T | None:
        return next(iter(await self._all(make, query.limit(1))), None)


def _pair(key: Any, value: Any) -> tuple[Any, Any]:
    return key, value


def _season(server_id: int, season: int) -> _Query:
    c = standings.c
    return _of(standings, server_id).where(c.span == season, c.period == 0, c.season == season)
