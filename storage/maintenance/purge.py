"""Deletions that go straight to the database, as they change no balance that stays."""

from storage import erasure
from storage.database import Database

_STEP_ROWS = 500


async def purge_old_rows(database: Database, now: float, keep_rounds_days: int) -> None:
    """Delete what has had its time in small steps, so that moves are stored in between."""
    for statement in erasure.of_old_rows(int(now), keep_rounds_days, _STEP_ROWS):
        deleted = _STEP_ROWS
        while deleted == _STEP_ROWS:
            async with database.transaction() as connection:
                deleted = (await connection.execute(statement)).rowcount


async def purge_server(database: Database, server_id: int) -> int:
    """Delete all that is stored about a server, and return how many rows that was."""
    deleted = 0
    async with database.transaction() as connection:
        for statement in erasure.of_server(server_id):
            deleted += (await connection.execute(statement)).rowcount
    return deleted
