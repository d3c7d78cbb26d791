"""PostgreSQL, shared by several processes.

Shards are claimed by advisory locks on the writing connection itself, so a process that has lost its claim
cannot write: it has to connect, and claim, again.
"""

import secrets
from typing import Any

from sqlalchemy import Connection, NullPool, event, select, text
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from storage import writes
from storage.backends import postgres_url
from storage.backends.base import Backend, Shards
from storage.errors import InUseError, StorageError, UnavailableError, unusable
from storage.schema import meta

HOME = "home"
"""The key in `meta` that says in which server and table the data was last used. A dump carries it elsewhere."""

_GATE, _SHARD, _SHARD_COUNT = 0x424A00, 0x424A01, 0x424A02
_STATEMENT_FAULTS = ("22", "23", "42")
"""SQLSTATE classes for bad data, a broken constraint and bad SQL."""
_NO_PRIVILEGE = "42501"
_CHECK_SERVER = "Check that PostgreSQL is running and has space, and that `storage.url` is right."

_END_OWN_OLD_SESSION = text(
    "SELECT pg_terminate_backend(pid, 2000) FROM pg_stat_activity"
    " WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid()"
)
_OTHER_SHARD_COUNT = text(
    "SELECT objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2"
    " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
    " AND classid::bigint = :kind AND objid::bigint <> :count LIMIT 1"
)


class Postgres(Backend):
    """A database on a PostgreSQL server, which several processes may share by shard."""

    patience_seconds = 5

    def __init__(self, url: str) -> None:
        self._url = postgres_url.parse(url)
        self.location = self._url.location
        name = f"blackjack-bot {secrets.token_hex(4)}"
        self.writer = self._engine(f"{name} writer", 60, poolclass=NullPool)
        self.reader = self._engine(f"{name} reader", None, pool_size=4, max_overflow=0, pool_pre_ping=True)

    def prepare(self, create: bool, claim: Shards | None) -> None:
        """The server's administrator creates the database."""

    def admit(self, connection: Connection, claim: Shards | None) -> None:
        with connection.begin():
            # A session cut off by the network lives on, with its locks and perhaps a commit in flight.
            if not all(connection.scalars(_END_OWN_OLD_SESSION)):
                raise UnavailableError(f"{self.location} has not let go of an earlier connection. {_CHECK_SERVER}")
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
        writes.set_meta(connection, HOME, home)
        # A dump from release 1.0.0 names no home. `pg_restore --clean` leaves this sequence, which it does not know.
        if connection.scalar(text("SELECT to_regclass('has_had_a_home')")) is None:
            connection.execute(text("CREATE SEQUENCE has_had_a_home"))
            return stored not in (None, home)
        return stored != home

    def check_may_create(self, connection: Connection) -> None:
        # From PostgreSQL 15 on, all rights on a database do not include making tables in it.
        if not connection.scalar(text("SELECT has_schema_privilege(current_schema(), 'CREATE')")):
            user, schema = connection.execute(
                text("SELECT quote_ident(current_user), quote_ident(coalesce(current_schema(), 'public'))")
            ).one()
            raise StorageError(
                f"The bot may not make its tables in {self.location}. Connect to that database as its owner, and "
                f"run: GRANT ALL ON SCHEMA {schema} TO {user};"
            )

    def explain(self, error: BaseException) -> str | None:
        state = getattr(error, "sqlstate", None) or ""
        if state == _NO_PRIVILEGE:
            return "Make the bot's user the owner of its tables, and GRANT ALL ON SCHEMA public to it."
        if state.startswith(_STATEMENT_FAULTS):
            return None
        if state or isinstance(error, OSError) or "asyncpg" in type(error).__module__:
            return _CHECK_SERVER
        return None

    def _connect(self, dialect: Any, _record: object, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        """Whatever fails here is the fault of the server or the URL, and never of a statement."""
        try:
            return dialect.connect(*arguments, **keywords)
        except Exception as error:
            raise unusable(self.location, error, _CHECK_SERVER) from None

    def _engine(self, name: str, timeout_seconds: float | None, **pool: Any) -> AsyncEngine:
        settings = {
            "application_name": name,
            "lock_timeout": "0" if timeout_seconds is None else "30s",
            # Frees the shards of a machine that died without closing its connections.
            "tcp_keepalives_idle": "20",
            "tcp_keepalives_interval": "5",
        }
        arguments = self._url.arguments | {"command_timeout": timeout_seconds, "server_settings": settings}
        try:
            engine = create_async_engine("postgresql+asyncpg://", connect_args=arguments, hide_parameters=True, **pool)
        except ModuleNotFoundError:
            raise StorageError(
                "PostgreSQL needs the `postgres` extra: run `uv run --extra postgres bot.py`, "
                'or `pip install ".[postgres]"`.'
            ) from None
        event.listen(engine.sync_engine, "do_connect", self._connect)
        event.listen(engine.sync_engine, "invalidate", _hang_up)
        return engine


def _hang_up(connection: Any, _record: object, error: BaseException | None) -> None:
    """SQLAlchemy would spend two more seconds on a goodbye to a server that does not answer."""
    if error:
        connection.driver_connection.terminate()
