"""Brings a database up to this release's schema, inside the caller's transaction."""

from enum import Enum, auto
from pathlib import Path

import sqlalchemy
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from storage.errors import StorageError

SCRIPTS = Path(__file__).parent / "migrations"


class State(Enum):
    EMPTY = auto()
    OLDER = auto()
    CURRENT = auto()


def inspect(connection: sqlalchemy.Connection, location: str) -> State:
    """Only reads, so a database that is refused stays untouched."""
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is None:
        if sqlalchemy.inspect(connection).get_table_names():
            raise StorageError(f"{location} holds another program's data. Give the bot an empty database.")
        return State.EMPTY
    scripts = ScriptDirectory(SCRIPTS)
    if revision not in {script.revision for script in scripts.walk_revisions()}:
        raise StorageError(
            f"{location} is from a newer release. Upgrade the bot, or restore an older backup."
        )
    return State.CURRENT if revision == scripts.get_current_head() else State.OLDER


def upgrade(connection: sqlalchemy.Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(config, "head")
