"""Statements that remove data for good, and that keep the little that stays of a deleted account."""

from sqlalchemy import Column, Executable, delete, func, select, tuple_, update

from storage import schema
from storage.rows import DAY_SECONDS, players_text
from storage.schema import (
    accounts,
    actions,
    bests,
    challenges,
    entries,
    imports,
    lessons,
    mistakes,
    rounds,
    standings,
    tables,
    tombstones,
)
from storage.spans import season_span

_LESSON_DAYS, _CHALLENGE_DAYS = 365, 3


def of_user(server_id: int, user_id: int) -> list[Executable]:
    """Rounds and moderators' actions stay, since others took part, but no longer say who this was.

    A moderator's reason stays too: it was written for the log, and is not the member's to erase.
    """
    played = select(entries.c.round).where(entries.c.user_id == user_id, entries.c.server_id == server_id)
    logged = update(actions).where(actions.c.server_id == server_id)
    return [
        update(rounds)
        .where(rounds.c.server_id == server_id, rounds.c.number.in_(played))
        .values(players=func.replace(rounds.c.players, players_text([user_id]), players_text([0]))),
        logged.where(actions.c.target_id == user_id).values(target_id=0, target_name="", before=None, after=None),
        logged.where(actions.c.moderator_id == user_id).values(moderator_id=0, moderator_name=""),
        *(
            delete(table).where(table.c.user_id == user_id, table.c.server_id == server_id)
            for table in (entries, standings, bests, mistakes, lessons, imports, accounts)
        ),
    ]


def of_season(server_id: int, season: int, user_ids: list[int]) -> list[Executable]:
    span = season_span(season)
    return [
        delete(table).where(table.c.user_id.in_(user_ids), table.c.server_id == server_id, table.c.span == span)
        for table in (standings, bests)
    ]


def of_table(server_id: int, key: str) -> Executable:
    return delete(tables).where(tables.c.server_id == server_id, tables.c.key == key)


def of_tombstone(server_id: int, digest: int, user_id: int) -> list[Executable]:
    """The user is back, so their bans are found by their id again."""
    bans = update(actions).where(actions.c.server_id == server_id, actions.c.target_digest == digest)
    return [
        delete(tombstones).where(tombstones.c.digest == digest, tombstones.c.server_id == server_id),
        bans.values(target_id=user_id),
    ]


def ban_of_tombstone(server_id: int, digest: int, banned: bool) -> list[Executable]:
    """It reaches the account too, should the user have come back at this very moment."""
    tombstone = update(tombstones).where(tombstones.c.digest == digest, tombstones.c.server_id == server_id)
    user_ids = select(actions.c.target_id).where(actions.c.server_id == server_id, actions.c.target_digest == digest)
    reopened = update(accounts).where(accounts.c.user_id.in_(user_ids), accounts.c.server_id == server_id)
    return [tombstone.values(banned=banned), reopened.values(banned=banned)]


def of_abandoned_imports(server_id: int, kind: str) -> Executable:
    """Rows staged for an import that a crash stopped before it was accepted."""
    accepted = select(actions.c.number).where(actions.c.server_id == server_id, actions.c.kind == kind)
    return delete(imports).where(imports.c.server_id == server_id, imports.c.action.not_in(accepted))


def of_server(server_id: int) -> list[Executable]:
    scoped = [table for table in schema.metadata.sorted_tables if "server_id" in table.c]
    return [delete(table).where(table.c.server_id == server_id) for table in scoped]


def of_old_rows(now: int, keep_rounds_days: int, most: int) -> list[Executable]:
    """Entries and totals stay, so audits and statistics do not change."""

    def oldest(time: Column[int], days: int) -> Executable:
        key = time.table.primary_key
        keys = select(*key).where(time < now - days * DAY_SECONDS).limit(most)
        return delete(time.table).where(tuple_(*key).in_(keys))

    with_cards = [oldest(time, keep_rounds_days) for time in (rounds.c.at, tables.c.active_at, mistakes.c.at)]
    return [*with_cards, oldest(lessons.c.at, _LESSON_DAYS), oldest(challenges.c.at, _CHALLENGE_DAYS)]
