"""PostgreSQL, shared by several processes.

Shards are claimed by advisory locks on the writing connection itself, so a process that has lost its claim
cannot write: it has to connect, and claim, again.
"""

import secrets
from typing import Any

from sqlalchemy import URL, Connection, NullPool, select, text
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from storage import writes
from storage.backend import Backend, Shards
from storage.errors import InUseError, StorageError
from storage.schema import meta

HOME = "home"
"""The key in `meta` that says in which server and table the data was last used. A dump carries it elsewhere."""

_GATE, _SHARD, _SHARD_COUNT = 0x424A00, 0x424A01, 0x424A02
_STATEMENT_FAULTS = ("22", "23", "42")
"""SQLSTATE classes for bad data, a broken constraint and bad SQL."""
_NO_PRIVILEGE = "42501"

_END_OWN_OLD_SESSION = text(
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
    " WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid()"
)
_OTHER_SHARD_COUNT = text(
    "SELECT objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2"
    " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
    " AND classid::bigint = :kind AND objid::bigint <> :count LIMIT 1"
)


class Postgres(Backend):
    def __init__(self, url: URL) -> None:
        self.location = url.set(query={}).render_as_string(hide_password=True)
        # asyncpg takes libpq's own URLs, `sslmode` and all.
        self._dsn = url.set(drivername="postgresql").render_as_string(hide_password=False)
        name = f"blackjack-bot {secrets.token_hex(4)}"
        self.writer = self._engine(f"{name} writer", 60, poolclass=NullPool)
        self.reader = self._engine(f"{name} reader", None, pool_size=4, max_overflow=0, pool_pre_ping=True)

    def prepare(self, create: bool, claim: Shards | None) -> None:
        """The server's administrator creates the database."""

    def admit(self, connection: Connection, claim: Shards | None) -> None:
        with connection.begin():
            # A session cut off by the network lives on, with its locks and perhaps a commit in flight.
            connection.execute(_END_OWN_OLD_SESSION)
            if claim is None:
                return
            self.begin_migration(connection)
            if other := connection.scalar(_OTHER_SHARD_COUNT, {"kind": _SHARD_COUNT, "count": claim.count}):
                raise InUseError(f"A bot with shard_count = {other} is using {self.location}. Stop it first.")
            connection.execute(text(f"SELECT pg_advisory_lock_shared({_SHARD_COUNT}, {claim.count:d})"))
            for shard in claim.ids:
                if not connection.scalar(text(f"SELECT pg_try_advisory_lock({_SHARD}, {shard:d})")):
                    raise InUseError(
                        f"Another copy of the bot is running shard {shard} on {self.location}. "
                        "Stop it first, or give each process its own `shard_ids`."
                    )

    def begin_migration(self, connection: Connection) -> None:
        connection.execute(text(f"SELECT pg_advisory_xact_lock({_GATE}, 0)"))

    def begin_snapshot(self, connection: Connection) -> None:
        connection.execute(text("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"))

    def went_back(self, connection: Connection) -> bool:
        # Restoring a dump makes each table anew, with a new id. Another server may give out the same id.
        home = str(connection.scalar(text("SELECT 'meta'::regclass::oid")))
        if connection.scalar(text("SELECT has_function_privilege('pg_control_system()', 'EXECUTE')")):
            home += f" in {connection.scalar(text('SELECT system_identifier FROM pg_control_system()'))}"
        stored: str | None = connection.scalar(select(meta.c.value).where(meta.c.key == HOME))
        writes.META.run(connection, [(HOME, home)])
        # A dump from release 1.0.0 names no home. `pg_restore --clean` leaves this sequence, which it does not know.
        if connection.scalar(text("SELECT to_regclass('has_had_a_home')")) is None:
            connection.execute(text("CREATE SEQUENCE has_had_a_home"))
            return stored not in (None, home)
        return stored != home

    def explain(self, error: BaseException) -> str | None:
        state = getattr(error, "sqlstate", None) or ""
        if state.startswith(_STATEMENT_FAULTS) and state != _NO_PRIVILEGE:
            return None
        if state or isinstance(error, OSError) or "asyncpg" in type(error).__module__:
            return "Check that PostgreSQL is running and has space, and that `storage.url` is right."
        return None

    def _engine(self, name: str, timeout_seconds: float | None, **pool: Any) -> AsyncEngine:
        settings = {
            "application_name": name,
            "lock_timeout": "0" if timeout_seconds is None else "30s",
            # Frees the shards of a machine that died without closing its connections.
            "tcp_keepalives_idle": "20",
            "tcp_keepalives_interval": "5",
        }
        arguments = {"dsn": self._dsn, "timeout": 2, "command_timeout": timeout_seconds}
        try:
            return create_async_engine(
                "postgresql+asyncpg://",
                connect_args=arguments | {"server_settings": settings},
                hide_parameters=True,
                **pool,
            )
        except ModuleNotFoundError:
            raise StorageError(
                "PostgreSQL needs the `postgres` extra: run `uv run --extra postgres bot.py`, "
                'or `pip install ".[postgres]"`.'
            ) from None
