"""Brings a database up to this release's schema, inside the caller's transaction.

Each script in migrations/versions is named for its revision, as in 0001_first_schema.py. That lets an ordinary
start tell that nothing is due without loading Alembic, which takes 12 MB.
"""

from enum import Enum, auto
from pathlib import Path

import sqlalchemy

from storage.errors import StorageError

SCRIPTS = Path(__file__).parent / "migrations"


class State(Enum):
    """How a database's schema stands to this release's."""

    EMPTY = auto()
    OLDER = auto()
    CURRENT = auto()


def revisions() -> list[str]:
    return sorted(script.name.partition("_")[0] for script in (SCRIPTS / "versions").glob("*.py"))


def inspect(connection: sqlalchemy.Connection, location: str) -> State:
    """Only reads, so a database that is refused stays untouched."""
    tables = sqlalchemy.inspect(connection).get_table_names()
    if not tables:
        return State.EMPTY
    if "alembic_version" not in tables:
        raise StorageError(f"{location} holds another program's data. Give the bot an empty database.")
    revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    known = revisions()
    if revision not in known:
        raise StorageError(f"{location} is from a newer release. Upgrade the bot, or restore an older backup.")
    return State.CURRENT if revision == known[-1] else State.OLDER


def upgrade(connection: sqlalchemy.Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(config, "head")
