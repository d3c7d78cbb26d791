"""Statements that remove data for good."""

from sqlalchemy import Executable, Table, delete, func, select, tuple_, update

from storage import schema
from storage.schema import accounts, actions, bests, entries, imports, rounds, standings, tables, tombstones


def of_user(server_id: int, user_id: int) -> list[Executable]:
    """Rounds and moderators' actions stay, since others took part, but no longer say who this was."""
    played = select(entries.c.round).where(entries.c.user_id == user_id, entries.c.server_id == server_id)
    logged = update(actions).where(actions.c.server_id == server_id)
    return [
        update(rounds)
        .where(rounds.c.server_id == server_id, rounds.c.number.in_(played))
        .values(players=func.replace(rounds.c.players, f",{user_id},", ",0,")),
        logged.where(actions.c.target_id == user_id).values(
            target_id=0, target_name="", reason="", before=None, after=None
        ),
        logged.where(actions.c.moderator_id == user_id).values(moderator_id=0, moderator_name=""),
        *(
            delete(table).where(table.c.user_id == user_id, table.c.server_id == server_id)
            for table in (entries, standings, bests, imports, accounts)
        ),
    ]


def of_season(server_id: int, season: int, user_ids: list[int]) -> list[Executable]:
    return [
        delete(table).where(table.c.user_id.in_(user_ids), table.c.server_id == server_id, table.c.span == season)
        for table in (standings, bests)
    ]


def of_table(server_id: int, key: str) -> Executable:
    return delete(tables).where(tables.c.server_id == server_id, tables.c.key == key)


def of_tombstone(server_id: int, digest: int) -> Executable:
    return delete(tombstones).where(tombstones.c.digest == digest, tombstones.c.server_id == server_id)


def of_abandoned_imports(server_id: int, kind: str) -> Executable:
    """Rows staged for an import that a crash stopped before it was accepted."""
    accepted = select(actions.c.number).where(actions.c.server_id == server_id, actions.c.kind == kind)
    return delete(imports).where(imports.c.server_id == server_id, imports.c.action.not_in(accepted))


def of_server(server_id: int) -> list[Executable]:
    scoped = [table for table in schema.metadata.sorted_tables if "server_id" in table.c]
    return [delete(table).where(table.c.server_id == server_id) for table in scoped]


def of_old_rows(before: int, most: int) -> list[Executable]:
    """Finished rounds and idle tables. Entries and totals stay, so audits and statistics do not change."""

    def oldest(table: Table, time: str) -> Executable:
        keys = select(*table.primary_key).where(table.c[time] < before).limit(most)
        return delete(table).where(tuple_(*table.primary_key).in_(keys))

    return [oldest(rounds, "at"), oldest(tables, "active_at")]
