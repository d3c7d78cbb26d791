"""Part of revision 0002: repairs the bans, settings and stored tables of release 1.0.0.

Like every migration it shares no code with the bot, so that it goes on reading that release's rows.
"""

import hmac
import json
import zlib
from collections import defaultdict
from typing import Any

from sqlalchemy import Connection, Row, text

_Action = Row[*tuple[Any, ...]]


def run(connection: Connection) -> None:
    by_server: dict[int, list[_Action]] = defaultdict(list)
    for action in connection.execute(text("SELECT * FROM actions ORDER BY server_id, number")):
        by_server[action.server_id].append(action)
    secret = bytes.fromhex(connection.scalar(text("SELECT value FROM meta WHERE key = 'secret'")) or "")
    for server_id, actions in by_server.items():
        _repair_bans(connection, secret, server_id, [action for action in actions if action.kind in ("ban", "unban")])
        _repair_settings(connection, server_id, actions)
    _erase_names_of_leavers(connection)


def _repair_bans(connection: Connection, secret: bytes, server_id: int, bans: list[_Action]) -> None:
    """A deletion cut a ban off from its member, and undoing it then did nothing."""

    def digest(user_id: int) -> int:
        return int.from_bytes(hmac.digest(secret, f"{server_id}:{user_id}".encode(), "sha256")[:8], signed=True)

    def link(action: _Action, user_id: int, hashed: int) -> None:
        statement = (
            "UPDATE actions SET target_id = :user, target_digest = :hashed WHERE server_id = :server AND number = :n"
        )
        connection.execute(
            text(statement), {"user": user_id, "hashed": hashed, "server": server_id, "n": action.number}
        )

    for action in bans:
        if action.target_id:
            link(action, action.target_id, digest(action.target_id))
    cut_off = [action for action in bans if not action.target_id]
    if not cut_off:
        return

    server = {"server": server_id}
    named = {action.target_id for action in bans}
    hashes = connection.scalars(text("SELECT digest FROM tombstones WHERE server_id = :server AND banned"), server)
    users = connection.scalars(text("SELECT user_id FROM accounts WHERE server_id = :server AND banned"), server)
    unexplained = [(0, hashed) for hashed in hashes] + [(user, digest(user)) for user in users if user not in named]
    standing = [action for action in cut_off if action.kind == "ban" and not action.undone_by]
    if len(standing) == len(unexplained) == 1:
        link(standing[0], *unexplained[0])
    elif not standing:
        # With every such ban undone, nobody can rightly be banned by one.
        for user_id, hashed in unexplained:
            where = server | {"user": user_id, "hashed": hashed}
            lift = "SET banned = false WHERE server_id = :server"
            connection.execute(text(f"UPDATE tombstones {lift} AND digest = :hashed"), where)
            connection.execute(text(f"UPDATE accounts {lift} AND user_id = :user"), where)


def _repair_settings(connection: Connection, server_id: int, actions: list[_Action]) -> None:
    """Undoing a change pinned the value before it, even where that had been the host's default."""
    defaults: dict[str, str] = {}
    own: dict[str, str | None] = {}
    restores: dict[int, str | None] = {}
    last_undone: dict[str, bool] = {}
    for action in actions:
        key = action.subject
        if action.kind == "setting":
            default = defaults.setdefault(key, action.old)
            restores[action.number] = own.get(key)
            own[key], last_undone[key] = (None if action.new == default else action.new), False
        elif action.undoes in restores:
            own[key], last_undone[key] = restores[action.undoes], True

    server = {"server": server_id}
    for number, value in restores.items():
        statement = text("UPDATE actions SET restores = :value WHERE server_id = :server AND number = :number")
        connection.execute(statement, server | {"value": value, "number": number})
    if pinned := {key for key, undone in last_undone.items() if undone and own[key] is None}:
        stored = json.loads(connection.scalar(text("SELECT overrides FROM settings WHERE server_id = :server"), server))
        kept = json.dumps({key: value for key, value in stored.items() if key not in pinned})
        statement = text("UPDATE settings SET overrides = :kept WHERE server_id = :server")
        connection.execute(statement, server | {"kept": kept})


def _erase_names_of_leavers(connection: Connection) -> None:
    """A tournament kept a leaver's name without their id, where no deletion could find it."""
    for server_id, key, stored in connection.execute(
        text("SELECT server_id, key, state FROM tables WHERE key LIKE 't%'")
    ).all():
        checksum, body = bytes(stored[:8]), bytes(stored[8:])
        if checksum != b"%08x" % zlib.crc32(body):
            continue
        state = json.loads(body)
        for seated in state["seated"]:
            if not seated["user_id"]:
                seated["name"] = ""
        body = json.dumps(state).encode()
        statement = text("UPDATE tables SET state = :state WHERE server_id = :server AND key = :key")
        connection.execute(statement, {"state": b"%08x%b" % (zlib.crc32(body), body), "server": server_id, "key": key})
