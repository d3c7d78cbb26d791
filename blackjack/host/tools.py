"""The host's tools for the database: audit, backup, restore, forget and copy."""

from contextlib import aclosing
from pathlib import Path

from msgspec.structs import replace
from tqdm import tqdm

from blackjack.app import open_servers
from blackjack.config import Config, DiscordConfig, SetupError
from blackjack.core.clock import Clock
from blackjack.privacy import deletion
from blackjack.tables.commit import change_table
from blackjack.tables.kinds import stakes_of
from storage.backends.base import Shards
from storage.backends.sqlite import copy_file
from storage.database import Database, backend_for
from storage.maintenance import transfer
from storage.maintenance.audit import check_books
from storage.maintenance.purge import purge_server
from storage.maintenance.restore import restore_backup


async def audit(config: Config) -> None:
    async with aclosing(await Database.open(config.backend(), claim=None, create=False)) as database:
        await _audit(database)


async def _audit(database: Database) -> None:
    await database.check_integrity()
    found = await check_books(database, stakes_of)
    if found.problems:
        raise SetupError("\n".join([*found.problems, f"The audit of {database.backend.location} failed."]))
    print(f"The books balance: {found.accounts:,} accounts, {found.entries:,} entries, {found.stakes:,} open stakes.")


def _sqlite_path(config: Config, otherwise: str) -> Path:
    if path := config.backend().path:
        return path
    raise SetupError(f"On PostgreSQL, use its own tool: {otherwise}")


async def backup(config: Config, file: Path) -> None:
    path = _sqlite_path(config, "pg_dump --format=custom --file=FILE URL")
    await copy_file(path, file)
    print(f"Backed up {path} to {file}.")


async def restore(config: Config, file: Path) -> None:
    command = "pg_restore --clean --if-exists --single-transaction --dbname=URL FILE"
    path = _sqlite_path(config, f"stop the bot, then {command}")
    kept = await restore_backup(file, path)
    about_replaced = f" The database it replaced is now {kept}." if kept else ""
    print(f"Restored {path} from {file}.{about_replaced}")


async def forget(config: Config, server: int | None, user: int | None) -> None:
    """Claims every shard, since a running bot would write its tables back."""
    async with open_servers(replace(config, discord=DiscordConfig()), Clock(), create=False) as servers:
        database, queries = servers.runtime.database, servers.runtime.queries
        if server:
            known = await purge_server(database, server)
            print(f"Erased server {server}." if known else f"Nothing was stored about server {server}.")
        elif user:
            server_ids = await queries.servers_of(user)
            for tables in map(servers.tables_of, server_ids):
                for table in tables.knowing(user):
                    if table.has_cards(user):
                        await change_table(tables, table, lambda change: change.seating.close(change))
                await deletion.delete(tables, user)
            print(f"Erased user {user}. Servers that had their data: {len(server_ids)}.")
            print("As after `/account delete`, each keeps a keyed hash of the id, with any ban, break and limits.")
        await database.compact()
    print("Backups keep what they held until they are rotated out or deleted.")


async def copy(config: Config, url: str) -> None:
    """Claims the source too, since moves made during the copy would be left behind."""
    source_backend, target_backend = config.backend(), backend_for(url, Path())
    if source_backend.location == target_backend.location:
        raise SetupError("That is the database in use. Give the URL of an empty one.")
    async with (
        aclosing(await Database.open(source_backend, Shards(), create=False)) as source,
        aclosing(await Database.open(target_backend, Shards())) as target,
    ):
        with tqdm(unit=" rows", unit_scale=True) as bar:

            def progress(copied: int, total: int) -> None:
                bar.total = total
                bar.update(copied - bar.n)

            await transfer.copy(source, target, progress)
        await _audit(target)
    print(f"Copied to {target_backend.location}. Set `storage.url` to it, then start the bot.")
