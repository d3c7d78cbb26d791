"""Part of revision 0002: brings each account's streaks, rescue marks and leaderboard rows in line with its entries.

No balance changes, and only rows that differ are written.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, text

from storage.migrations.replay import ALL_TIME, DAY, WEEK, Entry, Record, Replay, Server

_ACCOUNTS_AT_ONCE = 500

_Key = tuple[int, int]
_Row = tuple[Any, ...]

_OWN = "user_id = :user_id AND server_id = :server_id"
_ACCOUNT = ("rescued", "streak", "season_streak", "week_streak", "day_streak", "won_on_day")
_STANDING = ("span", "period", "season", "credits", "net", "changes")
_BEST = ("span", "period", "biggest", "streak")
_WRITES = {
    "account": f"UPDATE accounts SET {', '.join(f'{name} = :{name}' for name in _ACCOUNT)} WHERE {_OWN}",
    "standing": "UPDATE standings SET season = :season, credits = :credits, net = :net, changes = :changes "
    f"WHERE {_OWN} AND span = :span",
    "old best": f"DELETE FROM bests WHERE {_OWN} AND span = :span",
    "new best": "INSERT INTO bests VALUES (:user_id, :server_id, :span, :period, :biggest, :streak)",
    "reversal": f"UPDATE entries SET reversal = :reversal WHERE {_OWN} AND sequence = :sequence",
}


def run(connection: Connection) -> None:
    servers = _servers(connection)
    imported_over: Counter[tuple[int, str]] = Counter()
    imported: Counter[tuple[int, str]] = Counter()
    for first, last in _ranges(connection):
        entries = _between(connection, first, last, "entries", Entry._fields, "sequence")
        standings = _between(connection, first, last, "standings", _STANDING, "span")
        bests = _between(connection, first, last, "bests", _BEST, "span")
        writes: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for key, [account] in _between(
            connection, first, last, "accounts", ("season", "balance + held", *_ACCOUNT), "season"
        ).items():
            user_id, server_id = key
            seasons = [span for span, *_ in standings[key] if span > ALL_TIME] or [account[0]]
            replay = Replay(servers[server_id], [Entry(*entry) for entry in entries[key]], seasons)
            for name, values in _repairs(servers[server_id], replay, account, standings[key], bests[key]):
                writes[name].append(values | {"user_id": user_id, "server_id": server_id})
            for action_key, before in replay.imported_over.items():
                imported_over[server_id, action_key] += before
                imported[server_id, action_key] += 1
        for name, statement in _WRITES.items():
            if writes[name]:
                connection.execute(text(statement), writes[name])

    # Only where every member of the import is still there to be counted.
    correct = text(
        'UPDATE actions SET "old" = :old WHERE server_id = :server AND number = :number AND subject = :count'
    )
    for (server_id, action_key), count in imported.items():
        where = {"server": server_id, "number": int(action_key.removeprefix("action:")), "count": str(count)}
        connection.execute(correct, where | {"old": str(imported_over[server_id, action_key])})


def _repairs(
    server: Server, replay: Replay, account: _Row, standings: list[_Row], bests: list[_Row]
) -> Iterator[tuple[str, dict[str, Any]]]:
    season, worth, *marks = account
    right_bests = [
        (span, 0, record.biggest, record.longest) for span, record in replay.queries.items() if record.biggest
    ]
    lately = {DAY: Record(), WEEK: Record()}
    won_on_day = 0
    for span, period, biggest, streak in bests:
        if span in lately:
            lately[span] = replay.record_since(min(server.start(span, period), replay.last_win_at))
            right_bests.append((span, period, biggest, min(streak, lately[span].longest)))
            won_on_day = period if span == DAY else won_on_day
    for best in set(bests) - set(right_bests):
        yield "old best", {"span": best[0]}
    for best in set(right_bests) - set(bests):
        yield "new best", dict(zip(_BEST, best, strict=True))

    streaks = [replay.queries[ALL_TIME], replay.queries[replay.season], lately[WEEK], lately[DAY]]
    right_marks = [replay.rescued, *(record.streak for record in streaks), won_on_day if streaks[0].streak else 0]
    if right_marks != marks:
        yield "account", dict(zip(_ACCOUNT, right_marks, strict=True))

    for standing in standings:
        span, period, _, credits, net, _ = standing
        if span <= ALL_TIME:
            right = (span, period, season, worth, net, replay.changes(span, period))
        else:
            credits = worth if span == season else replay.closed_at.get(span, credits)
            right = (span, period, span, credits, replay.queries[span].net, replay.changes(span, period))
        if right != standing:
            yield "standing", dict(zip(_STANDING, right, strict=True))

    for sequence, reversal in replay.reversals.items():
        yield "reversal", {"sequence": sequence, "reversal": reversal}


def _servers(connection: Connection) -> dict[int, Server]:
    servers: dict[int, Server] = defaultdict(Server)
    for server_id, overrides in connection.execute(text("SELECT server_id, overrides FROM settings")):
        servers[server_id].hour = json.loads(overrides).get("daily_hour", 0)
    undone = text("SELECT server_id, number, kind, season, undone_by FROM actions WHERE undone_by != 0")
    for server_id, number, kind, season, undone_by in connection.execute(undone):
        key = f"season:{season}" if kind == "reset_all" else f"action:{number}"
        servers[server_id].undoes[f"action:{undone_by}"] = key
    return servers


def _ranges(connection: Connection) -> Iterator[tuple[int, int]]:
    """The first and last user id of each batch, so that memory does not grow with the database."""
    following = text("SELECT user_id FROM accounts WHERE user_id > :last ORDER BY user_id LIMIT :size")
    last = -1
    while user_ids := connection.scalars(following, {"last": last, "size": _ACCOUNTS_AT_ONCE}).all():
        last = user_ids[-1]
        yield user_ids[0], last


def _between(
    connection: Connection, first: int, last: int, table: str, columns: tuple[str, ...], order: str
) -> dict[_Key, list[_Row]]:
    query = (
        f"SELECT user_id, server_id, {', '.join(columns)} FROM {table} "
        f"WHERE user_id BETWEEN :first AND :last ORDER BY user_id, server_id, {order}"
    )
    rows: dict[_Key, list[_Row]] = defaultdict(list)
    for row in connection.execute(text(query), {"first": first, "last": last}).all():
        rows[row[:2]].append(row[2:])
    return rows
