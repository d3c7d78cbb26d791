"""What differs between SQLite and PostgreSQL: how to connect, commit, keep a second process out, and tell a restore."""

from abc import ABC, abstractmethod
from pathlib import Path

from msgspec import Struct
from sqlalchemy import Connection
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine


class Shards(Struct, frozen=True):
    """The servers that a process serves. The default is all of them."""

    count: int = 1
    ids: tuple[int, ...] = (0,)

    def of(self, server_id: int) -> int:
        return (server_id >> 22) % self.count

    def owns(self, server_id: int) -> bool:
        return self.of(server_id) in self.ids

    @property
    def leads(self) -> bool:
        """The process with shard 0 does the work that must be done only once."""
        return 0 in self.ids


class Backend(ABC):
    """One kind of database at one location, as `Database` drives it."""

    location: str
    """Where the database is, fit for a log."""
    path: Path | None = None
    patience_seconds: float | None = None
    """How long an ordinary read, write or commit may take, where a database can stop answering."""
    writer: AsyncEngine
    reader: AsyncEngine

    @abstractmethod
    def prepare(self, create: bool, claim: Shards | None) -> None:
        """Run before the first connection."""

    @abstractmethod
    def admit(self, connection: Connection, claim: Shards | None) -> None:
        """Run on each new writing connection."""

    @abstractmethod
    def begin_migration(self, connection: Connection) -> None:
        """Keep other processes from migrating until this transaction ends."""

    @abstractmethod
    def begin_snapshot(self, connection: Connection) -> None:
        """Make the reads that follow see one instant."""

    @abstractmethod
    def explain(self, error: BaseException) -> str | None:
        """The fix for an error that makes the database unavailable, or None if one statement is at fault."""

    @abstractmethod
    def went_back(self, connection: Connection) -> bool:
        """Whether this data may be an earlier copy. Asked once, in the transaction that starts the bot."""

    def check_present(self) -> None:  # noqa: B027
        """Raise UnavailableError if the database is known to be gone."""

    def check_may_create(self, connection: Connection) -> None:  # noqa: B027
        """Raise StorageError if the bot cannot, or should not, set up this empty database."""

    async def commit(self, connection: AsyncConnection) -> None:
        await connection.commit()

    @property
    def needs_checkpoint(self) -> bool:
        """Whether some commit is not yet in the file that a host would copy."""
        return False

    async def checkpoint(self, connection: AsyncConnection) -> None:  # noqa: B027
        """Bring the commits into that file, if no reader is in the way."""

    def compact(self, connection: Connection) -> None:  # noqa: B027
        """Run outside any transaction."""

    async def aclose(self) -> None:
        await self.reader.dispose()
        await self.writer.dispose()
