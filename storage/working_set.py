"""The rows that a batch of the ledger decides on, loaded with a few queries however many servers it spans."""

from collections.abc import Mapping, Set
from typing import Any

from msgspec import Struct, field
from sqlalchemy import Connection, Select, bindparam, select

from storage import writes
from storage.rows import Account, Season, ServerRow, Tombstone, user_digest
from storage.schema import accounts, seasons, servers, tombstones

_MAX_PARAMETERS = 5_000

_SERVERS = select(servers).where(servers.c.server_id.in_(bindparam("ids"))).order_by(servers.c.server_id)
# Whoever holds a server's row may write its accounts, even those that do not exist yet.
_LOCK_SERVERS = _SERVERS.with_for_update()
_ACCOUNTS = select(accounts).where(accounts.c.user_id.in_(bindparam("ids")))
_TOMBSTONES = select(tombstones).where(tombstones.c.digest.in_(bindparam("ids")))
_SEASONS = select(seasons).where(seasons.c.server_id.in_(bindparam("ids")))


class WorkingSet(Struct):
    """One server's rows, as loaded for a batch and as changed by the items decided so far."""

    server_row: ServerRow
    secret: bytes
    accounts: dict[int, Account | None] = field(default_factory=dict)
    """By user. None is a user who was looked for and has no account."""
    tombstones: dict[int, Tombstone] = field(default_factory=dict)
    """By user."""
    seasons: dict[int, Season] = field(default_factory=dict)
    """By number. They are loaded only if an account may have seasons to catch up on."""


def load(connection: Connection, secret: bytes, wanted: Mapping[int, Set[int]], lock: bool) -> dict[int, WorkingSet]:
    """`wanted` holds the ids of users by server. With `lock`, nobody else can write to those servers meanwhile."""
    loaded = {row.server_id: WorkingSet(row, secret) for row in _server_rows(connection, sorted(wanted), lock)}
    needs_seasons = set()

    for server_id, user_ids in wanted.items():
        loaded[server_id].accounts = dict.fromkeys(user_ids)
    for row in _fetch(connection, _ACCOUNTS, list(set[int]().union(*wanted.values()))):
        account = Account(*row)
        # The query also finds these users' accounts in servers where they are not wanted.
        working = loaded.get(account.server_id)
        if working and account.user_id in working.accounts:
            working.accounts[account.user_id] = account
            if account.season < working.server_row.season:
                needs_seasons.add(account.server_id)

    without_account = {
        user_digest(secret, server_id, user_id): user_id
        for server_id, working in loaded.items()
        for user_id, account in working.accounts.items()
        if account is None
    }
    for row in _fetch(connection, _TOMBSTONES, list(without_account)):
        loaded[row.server_id].tombstones[without_account[row.digest]] = Tombstone(*row)
        needs_seasons.add(row.server_id)

    for row in _fetch(connection, _SEASONS, list(needs_seasons)):
        loaded[row.server_id].seasons[row.season] = Season(*row)
    return loaded


def _server_rows(connection: Connection, server_ids: list[int], lock: bool) -> list[ServerRow]:
    found = [ServerRow(*row) for row in _fetch(connection, _LOCK_SERVERS if lock else _SERVERS, server_ids)]
    if len(found) == len(server_ids):
        return found
    missing = sorted(set(server_ids) - {row.server_id for row in found})
    if not lock:
        return [*found, *map(ServerRow, missing)]
    # Only a row that exists can be locked.
    writes.add_servers(connection, missing)
    return _server_rows(connection, server_ids, lock)


def _fetch(connection: Connection, query: Select[*tuple[Any, ...]], ids: list[int]) -> list[Any]:
    rows: list[Any] = []
    for start in range(0, len(ids), _MAX_PARAMETERS):
        rows += connection.execute(query, {"ids": ids[start : start + _MAX_PARAMETERS]}).all()
    return rows
