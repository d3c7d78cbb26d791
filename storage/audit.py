"""Checks the books at one instant: each balance against its entries, and each stake against its table."""

from collections.abc import Callable

from msgspec import Struct
from sqlalchemy import Connection, func, select

from storage.database import Database
from storage.rows import OPEN, TableRow
from storage.schema import accounts, entries, tables

_MOST_PROBLEMS = 50

StakesOf = Callable[[TableRow], dict[int, int]]
"""What each user has at stake at a table. Raises ValueError if the table cannot be read."""


class Audit(Struct, frozen=True):
    accounts: int
    entries: int
    stakes: int
    problems: list[str]


async def check(database: Database, stakes_of: StakesOf | None = None) -> Audit:
    def run(connection: Connection) -> Audit:
        problems = _balances(connection)
        if stakes_of:
            problems += _stakes(connection, stakes_of)
        totals = select(func.count(), func.sum(accounts.c.entries), func.count(accounts.c.table_key))
        counts = [int(count or 0) for count in connection.execute(totals).one()]
        return Audit(counts[0], counts[1], counts[2], problems[:_MOST_PROBLEMS])

    async with database.snapshot() as connection:
        return await connection.run_sync(run)


def _balances(connection: Connection) -> list[str]:
    a, e = accounts.c, entries.c
    sums = (
        select(
            e.user_id,
            e.server_id,
            func.sum(e.amount).label("amount"),
            func.sum(e.held).label("held"),
            func.count().label("count"),
        )
        .group_by(e.user_id, e.server_id)
        .subquery()
    )
    s = sums.c
    mismatched = (
        select(s.server_id, s.user_id)
        .outerjoin(accounts, (a.user_id == s.user_id) & (a.server_id == s.server_id))
        .where(a.user_id.is_(None) | (a.balance != s.amount) | (a.held != s.held) | (a.entries != s["count"]))
    )
    last = (e.user_id == a.user_id) & (e.server_id == a.server_id) & (e.sequence == a.entries)
    unchained = (
        select(a.server_id, a.user_id)
        .outerjoin(entries, last)
        .where(e.balance.is_(None) | (e.balance != a.balance) | ((a.held > 0) & a.table_key.is_(None)))
    )
    found = {tuple(row) for q in (mismatched, unchained) for row in connection.execute(q.limit(_MOST_PROBLEMS))}
    return [
        f"The account of user {user} in server {server} does not match its entries." for server, user in sorted(found)
    ]


def _stakes(connection: Connection, stakes_of: StakesOf) -> list[str]:
    problems = []
    a = accounts.c
    staked = select(a.server_id, a.table_key, a.user_id, a.held).where(a.table_key.is_not(None))
    held = {(server, key, user): amount for server, key, user, amount in connection.execute(staked)}
    expected: dict[tuple[int, str, int], int] = {}
    for stored in connection.execute(select(tables).where(tables.c.active_at == OPEN)):
        row = TableRow(*stored)
        try:
            expected |= {(row.server_id, row.key, user): stake for user, stake in stakes_of(row).items()}
        except ValueError:
            problems.append(f"Table {row.key} in server {row.server_id} is damaged.")
    for place in sorted(held.keys() | expected.keys()):
        if held.get(place) != expected.get(place):
            server, key, user = place
            problems.append(
                f"The stake of user {user} at table {key} in server {server} is stranded. "
                "The bot refunds it at its next start."
            )
    return problems
