"""Reads of everything but the leaderboards. None of them waits for the writer."""

from collections.abc import AsyncIterator, Callable, Collection
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Select, Table, Text, cast, exists, func, select

from storage.boards import Board, Listing
from storage.book import ACTION_KEY
from storage.database import Database
from storage.rows import (
    DAY_SECONDS,
    OPEN,
    PAYOUT,
    Account,
    Action,
    Best,
    ChallengeRow,
    Entry,
    ImportRow,
    Lesson,
    Mistake,
    RoundRow,
    Season,
    ServerRow,
    SettingsRow,
    Standing,
    TableRow,
    Tombstone,
    user_digest,
)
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
    seasons,
    servers,
    settings,
    standings,
    tables,
    tombstones,
)
from storage.spans import ALL_TIME, ONLY_PERIOD, season_span

T = TypeVar("T")
_Query = Select[*tuple[Any, ...]]
LONGEST_SEASON_SECONDS = 40 * DAY_SECONDS
"""A monthly season that ends further off than this got its end from a clock that was ahead."""


def _of(table: Table, server_id: int, user_id: int | None = None) -> _Query:
    query = select(table).where(table.c.server_id == server_id)
    return query if user_id is None else query.where(table.c.user_id == user_id)


class Queries:
    """The questions that the game asks of the database, each answered with rows as values."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def server(self, server_id: int) -> ServerRow:
        return await self._one(ServerRow, _of(servers, server_id)) or ServerRow(server_id)

    async def servers_with_jobs(self) -> list[ServerRow]:
        return await self._all(ServerRow, select(servers).where(servers.c.job != 0))

    async def servers_of(self, user_id: int) -> set[int]:
        played = select(accounts.c.server_id).where(accounts.c.user_id == user_id)
        logged = select(actions.c.server_id).where(actions.c.moderator_id == user_id).distinct()
        return {*await self._all(int, played), *await self._all(int, logged)}

    async def overrides(self, server_id: int | None = None) -> dict[int, str]:
        query = select(settings) if server_id is None else _of(settings, server_id)
        return {row.server_id: row.overrides for row in await self._all(SettingsRow, query)}

    async def seasons(self, server_id: int) -> list[Season]:
        """Oldest first, undone ones too. The first season has a row only once it is given an end."""
        return await self._all(Season, _of(seasons, server_id).order_by(seasons.c.season))

    async def seasons_due(self, now: float) -> list[Season]:
        """Seasons that should have ended, or that follow one whose winners are not announced yet."""
        ends_at = seasons.c.ends_at
        due = seasons.c.announce | ends_at.between(1, int(now)) | (ends_at > int(now) + LONGEST_SEASON_SECONDS)
        return await self._all(Season, select(seasons).where(due, ~seasons.c.undone))

    async def staked_accounts(self, server_id: int | None = None) -> list[Account]:
        query = select(accounts) if server_id is None else _of(accounts, server_id)
        return await self._all(Account, query.where(accounts.c.table_key.is_not(None)))

    async def account(self, server_id: int, user_id: int) -> Account | None:
        return await self._one(Account, _of(accounts, server_id, user_id))

    async def tombstone(self, server_id: int, user_id: int) -> Tombstone | None:
        hashed = user_digest(self._database.secret, server_id, user_id)
        return await self._one(Tombstone, _of(tombstones, server_id).where(tombstones.c.digest == hashed))

    async def members_among(self, server_id: int, user_ids: Collection[int]) -> set[int]:
        """Those who have played, or whose credits have changed. Only they are on boards and in exports."""
        c = standings.c
        query = _of(standings, server_id).with_only_columns(c.user_id, c.changes)
        found = await self._all(_pair, query.where(c.user_id.in_(user_ids), c.span == ALL_TIME))
        return {user_id for user_id, changes in found if changes > 0}

    async def is_in_use(self, server_id: int) -> bool:
        """Whether it has a member, or a challenge has been dealt there."""
        members = _of(standings, server_id).where(standings.c.span == ALL_TIME, standings.c.changes > 0)
        return bool(await self._one(bool, select(exists(members) | exists(_of(challenges, server_id)))))

    async def names(self, server_id: int, user_ids: Collection[int]) -> dict[int, str]:
        query = _of(accounts, server_id).with_only_columns(accounts.c.user_id, accounts.c.name)
        return dict(await self._all(_pair, query.where(accounts.c.user_id.in_(user_ids))))

    async def table(self, server_id: int, key: str) -> TableRow | None:
        return await self._one(TableRow, _of(tables, server_id).where(tables.c.key == key))

    async def tables_active_since(self, at: float) -> list[TableRow]:
        return await self._all(TableRow, select(tables).where(tables.c.active_at.between(int(at), OPEN)))

    async def last_channel(self, server_id: int) -> int | None:
        query = _of(tables, server_id).with_only_columns(tables.c.channel_id)
        return await self._one(int, query.order_by(tables.c.active_at.desc()))

    async def rounds(self, server_id: int, numbers: Collection[int]) -> list[RoundRow]:
        query = _of(rounds, server_id).where(rounds.c.number.in_(numbers)).order_by(rounds.c.number)
        return await self._all(RoundRow, query)

    async def entries(self, server_id: int, user_id: int, sequences: range) -> list[Entry]:
        query = _of(entries, server_id, user_id).order_by(entries.c.sequence)
        if sequences.step == 1:
            return await self._all(Entry, query.where(entries.c.sequence.between(sequences.start, sequences.stop - 1)))
        return await self._all(Entry, query.where(entries.c.sequence.in_(sequences)))

    async def change_in_stakes(self, server_id: int, user_id: int, sequences: range) -> int:
        """What these entries added to the account's stakes, less what they released."""
        query = _of(entries, server_id, user_id).with_only_columns(func.coalesce(func.sum(entries.c.held), 0))
        return await self._one(int, query.where(entries.c.sequence.between(sequences.start, sequences.stop - 1))) or 0

    async def last_round(self, server_id: int, user_id: int) -> int | None:
        query = _of(entries, server_id, user_id).with_only_columns(entries.c.round)
        return await self._one(int, query.where(entries.c.round.is_not(None)).order_by(entries.c.sequence.desc()))

    async def entries_by_key(self, server_id: int, user_ids: Collection[int], key: str) -> list[Entry]:
        return await self._all(
            Entry, _of(entries, server_id).where(entries.c.user_id.in_(user_ids), entries.c.key == key)
        )

    async def wins_in_a_row_after(self, entry: Entry) -> int:
        c = entries.c
        payouts = _of(entries, entry.server_id, entry.user_id).where(c.sequence > entry.sequence, c.reason == PAYOUT)
        losses = payouts.with_only_columns(c.sequence).where(c.amount + c.held < 0)
        wins = payouts.with_only_columns(func.count()).where(c.amount + c.held > 0)
        if first_loss := await self._one(int, losses.order_by(c.sequence)):
            wins = wins.where(c.sequence < first_loss)
        return await self._one(int, wins) or 0

    async def actions(self, server_id: int, skip: int, size: int, naming: int | None = None) -> list[Action]:
        """Newest first. With `naming`, only those that this user took or underwent."""
        c = actions.c
        query = _of(actions, server_id).order_by(c.number.desc()).offset(skip).limit(size)
        if naming is not None:
            hashed = user_digest(self._database.secret, server_id, naming)
            query = query.where((c.target_id == naming) | (c.moderator_id == naming) | (c.target_digest == hashed))
        return await self._all(Action, query)

    async def action(self, server_id: int, number: int) -> Action | None:
        return await self._one(Action, _of(actions, server_id).where(actions.c.number == number))

    async def latest_action(self, server_id: int, kinds: Collection[str]) -> Action | None:
        """The latest action of these kinds that is not undone."""
        return await self._latest_action(server_id, kinds)

    async def later_action_on_member(self, action: Action, kinds: Collection[str]) -> Action | None:
        """The latest action after this one that is not undone, and that has the same `target_digest`."""
        return await self._latest_action_after(action, kinds, actions.c.target_digest == action.target_digest)

    async def later_action_on_subject(self, action: Action, kinds: Collection[str], subject: str) -> Action | None:
        """The latest action after this one that is not undone, and that concerns this subject."""
        return await self._latest_action_after(action, kinds, actions.c.subject == subject)

    async def later_shortfall(self, action: Action) -> Action | None:
        """An undo after this action that fell short, and left the action's member at 0."""
        later, e = actions.c, entries.c
        own = (e.user_id == action.target_id, e.server_id == action.server_id)
        left_at_zero = exists().where(*own, e.key == ACTION_KEY + cast(later.number, Text), e.balance == 0)
        query = _of(actions, action.server_id).where(later.number > action.number, later.shortfall > 0, left_at_zero)
        return await self._one(Action, query.order_by(later.number))

    async def later_action_on_any_wallet(self, action: Action, kinds: Collection[str]) -> Action | None:
        """The latest action after this one that is not undone, and names or lists a member who is not deleted."""
        later = actions.c
        lists_anyone = exists().where(imports.c.server_id == action.server_id, imports.c.action == later.number)
        concerns_anyone = (later.target_id != 0) | lists_anyone
        return await self._latest_action_after(action, kinds, concerns_anyone)

    async def later_action_on_wallets(self, action: Action, kinds: Collection[str]) -> Action | None:
        """The latest action after this one that is not undone, and names or lists a member whom this one does."""
        later, theirs, ours = actions.c, imports.alias(), imports.alias()

        def lists(rows: Any, number: Any, user_id: Any) -> ColumnElement[bool]:
            row = (rows.c.server_id == action.server_id, rows.c.action == number, rows.c.user_id == user_id)
            return exists().where(*row).correlate_except(rows)

        if action.target_id:
            overlaps = (later.target_id == action.target_id) | lists(theirs, later.number, action.target_id)
        else:
            shared = exists().where(theirs.c.server_id == action.server_id, theirs.c.action == later.number)
            shared = shared.where(lists(ours, action.number, theirs.c.user_id)).correlate_except(theirs)
            overlaps = lists(ours, action.number, later.target_id) | shared
        return await self._latest_action_after(action, kinds, overlaps)

    async def imported_for(self, server_id: int, user_id: int) -> list[ImportRow]:
        # By the numbers of the server's actions, which lets the primary key find each row.
        numbers = _of(actions, server_id).with_only_columns(actions.c.number)
        return await self._all(ImportRow, _of(imports, server_id, user_id).where(imports.c.action.in_(numbers)))

    async def import_rows(self, server_id: int, action: int, after_user: int, size: int) -> list[ImportRow]:
        query = _of(imports, server_id).where(imports.c.action == action, imports.c.user_id > after_user)
        return await self._all(ImportRow, query.order_by(imports.c.user_id).limit(size))

    async def board_rows_of(self, server_id: int, user_id: int) -> list[Standing | Best]:
        totals = await self._all(Standing, _of(standings, server_id, user_id))
        return [*totals, *await self._all(Best, _of(bests, server_id, user_id))]

    async def decisions_on(self, board: Board, user_id: int) -> int:
        c = standings.c
        query = _of(standings, board.server_id, user_id).where(c.span == board.span, c.period == board.period)
        return await self._one(int, query.with_only_columns(c.decisions)) or 0

    async def lessons(self, server_id: int, user_id: int) -> list[Lesson]:
        return await self._all(Lesson, _of(lessons, server_id, user_id))

    async def mistakes(self, server_id: int, user_id: int, since: float = 0) -> list[tuple[Mistake, int | None]]:
        """Oldest first. Each comes with what is owed on the lesson of its spot."""
        c = mistakes.c
        of_spot = _of(lessons, server_id, user_id).where(lessons.c.spot == c.spot)
        owed = of_spot.with_only_columns(lessons.c.owed).scalar_subquery()
        query = _of(mistakes, server_id, user_id).add_columns(owed).where(c.at >= int(since))
        return await self._all(lambda *row: (Mistake(*row[:-1]), row[-1]), query.order_by(c.round, c.slot))

    async def challenge(self, server_id: int, day: int) -> ChallengeRow | None:
        return await self._one(ChallengeRow, _of(challenges, server_id).where(challenges.c.day == day))

    async def bests(self, server_id: int, season: int, user_ids: Collection[int]) -> list[Best]:
        query = _of(bests, server_id).where(bests.c.span == season_span(season), bests.c.user_id.in_(user_ids))
        return await self._all(Best, query)

    async def some_standings(self, server_id: int, season: int, size: int) -> list[Standing]:
        c = standings.c
        query = _of(standings, server_id).where(c.span == season_span(season), c.period == ONLY_PERIOD)
        return await self._all(Standing, query.limit(size))

    async def whole_board(self, board: Board, size: int) -> AsyncIterator[list[Listing]]:
        """Every member as of one instant, best first, `size` at a time."""
        async with self._database.snapshot() as connection:
            for query in await connection.run_sync(board.everyone):
                async with connection.stream(query) as result:
                    async for rows in result.partitions(size):
                        yield [Listing(user_id, name, value) for user_id, name, value in rows]

    async def _latest_action_after(
        self, action: Action, kinds: Collection[str], condition: ColumnElement[bool]
    ) -> Action | None:
        return await self._latest_action(action.server_id, kinds, actions.c.number > action.number, condition)

    async def _latest_action(
        self, server_id: int, kinds: Collection[str], *conditions: ColumnElement[bool]
    ) -> Action | None:
        query = _of(actions, server_id).where(actions.c.kind.in_(kinds), actions.c.undone_by == 0, *conditions)
        return await self._one(Action, query.order_by(actions.c.number.desc()))

    async def _all(self, make: Callable[..., T], query: _Query) -> list[T]:
        return await self._database.read(lambda connection: [make(*row) for row in connection.execute(query)])

    async def _one(self, make: Callable[..., T], query: _Query) -> T | None:
        return next(iter(await self._all(make, query.limit(1))), None)


def _pair(key: Any, value: Any) -> tuple[Any, Any]:
    return key, value
