"""Checks the books at one instant: balances and leaderboards against the entries, and stakes against the tables."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Select, Text, case, cast, exists, func, select

from storage.book import LATE_KEY, SEASON_KEY
from storage.database import Database
from storage.rows import OPEN, PAYOUT, TableRow
from storage.schema import accounts, bests, entries, seasons, standings, tables
from storage.spans import ALL_TIME

_Query = Select[*tuple[Any, ...]]

_MOST_PROBLEMS = 50
_IS_SEASON = standings.c.span > ALL_TIME
_IS_DAY_OR_WEEK = standings.c.span < ALL_TIME

StakesOf = Callable[[TableRow], dict[int, int]]
"""What each user has at stake at a table. Raises ValueError if the table cannot be read."""


class Audit(Struct, frozen=True):
    """How much was checked, and a sentence for each problem found."""

    accounts: int
    entries: int
    stakes: int
    problems: list[str]


async def check_books(database: Database, stakes_of: StakesOf | None = None) -> Audit:
    def run(connection: Connection) -> Audit:
        wrong = _found(connection, _balances())
        problems = [
            f"The account of user {user} in server {server} does not match its entries." for server, user in wrong
        ]
        problems += [
            f"The leaderboard rows of user {user} in server {server} do not match their entries."
            for server, user in _found(connection, [*_credits(), *_winnings(), *_bests()])
            if (server, user) not in wrong
        ]
        if stakes_of:
            problems += _stakes(connection, stakes_of)
        totals = select(func.count(), func.sum(accounts.c.entries), func.count(accounts.c.table_key))
        account_count, entry_count, stake_count = connection.execute(totals).one()
        return Audit(account_count, int(entry_count or 0), stake_count, problems[:_MOST_PROBLEMS])

    async with database.snapshot() as connection:
        return await connection.run_sync(run)


def _found(connection: Connection, queries: Iterable[_Query]) -> list[tuple[int, int]]:
    """Each query gives the server and user of the accounts that fail one check."""
    return sorted(
        {(server, user) for query in queries for server, user in connection.execute(query.limit(_MOST_PROBLEMS))}
    )


def _same_account(one: Any, other: Any) -> ColumnElement[bool]:
    same: ColumnElement[bool] = (one.c.user_id == other.c.user_id) & (one.c.server_id == other.c.server_id)
    return same


def _balances() -> list[_Query]:
    """Each account is the sum of its entries, and each entry's balance follows from the one before."""
    a, e = accounts.c, entries.c
    sums = (
        select(
            e.user_id,
            e.server_id,
            func.sum(e.amount).label("amount"),
            func.sum(e.held).label("held"),
            func.sum(case((e.reason == PAYOUT, e.amount + e.held), else_=0)).label("net"),
            func.count().label("count"),
        )
        .group_by(e.user_id, e.server_id)
        .subquery()
    )
    s = sums.c
    mismatched = (
        select(s.server_id, s.user_id)
        .outerjoin(accounts, _same_account(accounts, sums))
        .where(
            a.user_id.is_(None)
            | (a.balance != s.amount)
            | (a.held != s.held)
            | (a.net != s.net)
            | (a.entries != s["count"])
        )
    )
    last = _same_account(entries, accounts) & (e.sequence == a.entries)
    unchained = (
        select(a.server_id, a.user_id)
        .outerjoin(entries, last)
        .where(e.balance.is_(None) | (e.balance != a.balance) | ((a.held > 0) & a.table_key.is_(None)))
    )
    earlier = entries.alias()
    miscounted = (
        select(e.server_id, e.user_id)
        .outerjoin(earlier, _same_account(earlier, entries) & (earlier.c.sequence == e.sequence - 1))
        .where(e.balance != func.coalesce(earlier.c.balance, 0) + e.amount)
    )
    return [mismatched, unchained, miscounted]


def _credits() -> list[_Query]:
    """Each standing shows the credits that the member has now, or had when its season ended."""
    a, e, s = accounts.c, entries.c, standings.c
    rows = select(s.server_id, s.user_id).outerjoin(accounts, _same_account(accounts, standings))
    is_current = ~_IS_SEASON | (s.span == a.season)
    current = rows.where(
        a.user_id.is_(None) | (is_current & ((s.credits != a.balance + a.held) | (s.season != a.season)))
    )

    # A past season closed at the balance from which the next one restarted the wallet.
    later = select(func.min(seasons.c.season)).where(seasons.c.server_id == s.server_id, seasons.c.season > s.span)
    next_season = later.where(~seasons.c.undone).correlate(standings).scalar_subquery()
    own = _same_account(entries, standings)
    restart_key = SEASON_KEY + cast(next_season, Text)
    closed_at = select(e.balance - e.amount).where(own, e.key == restart_key).scalar_subquery()
    refunds = select(func.coalesce(func.sum(-e.amount), 0)).where(own)
    refunded = refunds.where(e.key.startswith(LATE_KEY + cast(s.span, Text) + ":")).scalar_subquery()
    past = rows.where(_IS_SEASON, s.span < a.season, s.credits != closed_at, s.credits != closed_at + refunded)
    return [current, past]


def _winnings() -> list[_Query]:
    """The winnings in the standings add up to those of the account and of its entries."""
    a, e, s = accounts.c, entries.c, standings.c

    def net_of(spans: ColumnElement[bool]) -> ColumnElement[Any]:
        return (
            select(func.coalesce(func.sum(s.net), 0)).where(_same_account(standings, accounts), spans).scalar_subquery()
        )

    in_all = select(a.server_id, a.user_id).where((a.net != net_of(s.span == ALL_TIME)) | (a.net != net_of(_IS_SEASON)))
    since = select(func.coalesce(func.sum(e.amount + e.held), 0)).where(
        _same_account(entries, standings), e.sequence >= s.first_entry, e.reason == PAYOUT
    )
    lately = select(s.server_id, s.user_id).where(
        _IS_DAY_OR_WEEK, s.first_entry.is_not(None), func.coalesce(s.net, 0) != since.scalar_subquery()
    )
    return [in_all, lately]


def _bests() -> list[_Query]:
    """Each biggest win is a win that the member had, and the all-time one is their largest."""
    b, e = bests.c, entries.c
    net = e.amount + e.held
    wins = select(e.sequence).where(_same_account(entries, bests), e.reason == PAYOUT, net > 0)
    count = wins.with_only_columns(func.count()).scalar_subquery()
    beaten = (b.span == ALL_TIME) & exists(wins.where(net > b.biggest))
    return [select(b.server_id, b.user_id).where(~exists(wins.where(net == b.biggest)) | beaten | (b.streak > count))]


def _stakes(connection: Connection, stakes_of: StakesOf) -> list[str]:
    problems = []
    a = accounts.c
    staked = select(a.server_id, a.table_key, a.user_id, a.held).where(a.table_key.is_not(None))
    held = {(server, key, user): amount for server, key, user, amount in connection.execute(staked)}
    expected: dict[tuple[int, str, int], int] = {}
    for stored in connection.execute(select(tables).where(tables.c.active_at == OPEN)):
        row = TableRow(*stored)
        try:
            expected |= {(row.server_id, row.key, user): amount for user, amount in stakes_of(row).items()}
        except ValueError:
            problems.append(f"Table {row.key} in server {row.server_id} is damaged.")
    for stake in sorted(held.keys() | expected.keys()):
        if held.get(stake) != expected.get(stake):
            server, key, user = stake
            problems.append(
                f"The stake of user {user} at table {key} in server {server} is stranded. "
                "The bot refunds it at its next start."
            )
    return problems
