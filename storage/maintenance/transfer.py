"""Copies every row from one database into an empty one, in a single transaction.

The target goes on in the source's era. The source begins a new one, as play on the target reveals its seeds.
"""

from collections.abc import Callable

from sqlalchemy import delete, func, select

from storage import schema, writes
from storage.backends.postgres import HOME
from storage.database import Database
from storage.errors import StorageError

_CHUNK_ROWS = 5_000


async def copy(source: Database, target: Database, progress: Callable[[int, int], None]) -> None:
    """Calls `progress` with the rows copied so far and their total."""
    tables = schema.metadata.sorted_tables
    async with source.snapshot() as reader, target.transaction() as writer:
        if await writer.scalar(select(schema.servers.c.server_id).limit(1)) is not None:
            raise StorageError(f"{target.backend.location} already holds data. Copy into an empty database.")
        home = await writer.scalar(select(schema.meta.c.value).where(schema.meta.c.key == HOME))
        await writer.execute(delete(schema.meta))
        counts = [await reader.scalar(select(func.count()).select_from(table)) or 0 for table in tables]
        copied = 0
        for table, count in zip(tables, counts, strict=True):
            insert = writes.Insert(table)
            async with reader.stream(select(table)) as result:
                async for rows in result.partitions(_CHUNK_ROWS):
                    await writer.run_sync(insert.run, [tuple(row) for row in rows])
                    copied += len(rows)
                    progress(copied, sum(counts))
            if await writer.scalar(select(func.count()).select_from(table)) != count:
                raise StorageError(f"The copy of `{table.name}` is incomplete, so nothing was stored.")
        await writer.run_sync(writes.set_meta, HOME, home or "")
        await source.begin_era()
