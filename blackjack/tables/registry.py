"""One server: its settings, its tables, and the one way by which a table changes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Iterable
from contextlib import suppress
from operator import attrgetter
from typing import Any, TypeVar

from blackjack.core.refusals import Overloaded, ServerBusy
from blackjack.core.runtime import MAX_TABLES, House
from blackjack.core.settings import overridden, read_overrides
from blackjack.engine.hands import Move
from blackjack.engine.round import Round
from blackjack.engine.rules import CREDIT
from blackjack.tables.change import Dealer, store
from blackjack.tables.live.table import Table
from blackjack.tables.seating.tournament import TournamentDealer
from blackjack.tables.stored import TableKind, TableState, decode_table, new_seed
from storage.book import Book
from storage.errors import UnavailableError
from storage.rows import Terms

log = logging.getLogger(__name__)
T = TypeVar("T")

DIRECT_MESSAGES = 0
"""The server id under which direct messages keep their wallets."""

_KEY = attrgetter("key")


class Room:
    def __init__(self, house: House, server_id: int, overrides: str | None) -> None:
        self.house = house
        self.clock = house.clock
        self.server_id = server_id
        self.era = house.database.era
        self.tables: dict[str, Table] = {}
        self.moderating = asyncio.Lock()
        """Held through each moderator's action and each deletion, which read before they write."""
        self.paused = False
        """No new bets, claims or gifts, while an action takes in every table."""
        self._seats: dict[int, Table] = {}
        self._shard = house.shards.of(server_id)
        usable, unusable = read_overrides(overrides or "{}")
        if unusable:
            log.error("Server %d has stored settings that are not valid, and are ignored: %s", server_id, unusable)
        self.apply_overrides(usable)

    def apply_overrides(self, overrides: dict[str, Any]) -> None:
        self.overrides = overrides
        self.settings = overridden(self.house.defaults, overrides)
        economy = self.settings.economy
        self.terms = Terms(self.server_id, economy.starting_credits * CREDIT, economy.daily_hour)

    @property
    def online(self) -> bool:
        return self._shard in self.house.online_shards

    def refuse_if_paused(self) -> None:
        if self.paused:
            raise ServerBusy

    def table_of(self, user_id: int) -> Table | None:
        """Where a user has a seat, or a solo hand whose results are not shown yet."""
        solo = self.tables.get(TableKind.SOLO.key(user_id))
        return self._seats.get(user_id) or (solo if solo and solo.has_cards(user_id) else None)

    def tables_knowing(self, *user_ids: int) -> list[Table]:
        wanted = set(user_ids)
        return [table for table in self.tables.values() if wanted & table.state.user_ids()]

    def open_table(self, key: str) -> Table | None:
        table = self.tables.get(key)
        return table if table and table.state.open else None

    async def table(self, key: str, channel_id: int) -> Table:
        """The table with this key, which may be an empty one. Only an idle solo table is ever out of memory."""
        if table := self.tables.get(key):
            return table
        if self.house.table_count >= MAX_TABLES:
            raise Overloaded
        state, played = TableState(), None
        if key[0] == TableKind.SOLO and (row := await self.house.records.table(self.server_id, key)):
            try:
                state, played = decode_table(row.state)
                channel_id = row.channel_id
            except ValueError:
                log.warning("Idle table %s in server %d is damaged, and starts afresh.", key, self.server_id)
        return self.tables.get(key) or self.add_table(key, channel_id, state, played, {})

    def add_table(
        self, key: str, channel_id: int, state: TableState, played: Round | None, balances: dict[int, int]
    ) -> Table:
        if state.era != self.era:
            state.seed = new_seed()
        table = self.tables[key] = Table(self, key, channel_id, state, played, balances)
        self.house.table_count += 1
        self._seats |= dict.fromkeys(_seat_holders(table), table)
        return table

    async def run(self, user_ids: Collection[int], decide: Callable[[Book], T]) -> T:
        """Store one change to some accounts."""
        return await self.change([], user_ids, lambda book, _dealers: decide(book))

    async def preview(self, user_ids: Collection[int], decide: Callable[[Book], T]) -> T:
        return await self.house.ledger.preview(self.terms, user_ids, decide)

    async def change(
        self,
        tables: Iterable[Table],
        user_ids: Collection[int],
        act: Callable[[Book, list[Dealer]], T],
        check: Callable[[], object] | None = None,
        alone: bool = False,
        read: Callable[[], Awaitable[object]] | None = None,
    ) -> T:
        """Store one change to some tables and accounts, and only then show it.

        `check`, `read` and `act` run in that order, while nothing else can change those tables. `check`
        refuses what needs no account without a transaction, and `read` fetches what `act` must know.
        """
        tables = list(tables)
        locked: list[Table] = []

        def decide(book: Book) -> tuple[T, list[Dealer], dict[int, int]]:
            dealers = [
                (TournamentDealer if table.kind is TableKind.TOURNAMENT else Dealer)(
                    table, book, self.settings, self.house.coach
                )
                for table in tables
            ]
            result = act(book, dealers)
            for dealer in dealers:
                dealer.save()
            return result, dealers, book.balances()

        for table in tables:
            table.changes_waiting += 1
        try:
            for table in sorted(tables, key=_KEY):
                await table.lock.acquire()
                locked.append(table)
            if check:
                check()
            if read:
                await read()
            involved = set(user_ids).union(*[table.state.user_ids() for table in tables])
            result, dealers, balances = await self.house.ledger.run(self.terms, involved, decide, alone)
            for dealer in dealers:
                self._adopt(dealer, balances)
            for user_id, balance in balances.items():
                if (seat := self.table_of(user_id)) and seat not in tables:
                    seat.note_balance(user_id, balance)
            return result
        finally:
            for table in locked:
                table.lock.release()
            for table in tables:
                table.changes_waiting -= 1

    async def change_table(
        self,
        table: Table,
        act: Callable[[Dealer], T],
        user_id: int | None = None,
        check: Callable[[], object] | None = None,
    ) -> T:
        return await self.change([table], [user_id] if user_id else [], lambda _, dealers: act(dealers[0]), check)

    async def close_table(self, table: Table) -> None:
        """Stand and settle its hands, since nobody can reach it. If this fails, its timers do the same."""
        with suppress(UnavailableError):
            await self.change_table(table, lambda dealer: dealer.close())

    def moved(self, table: Table, channel_id: int, message_id: int) -> None:
        """Note the table's new message. It is stored at once only if a restart would need it."""
        table.channel_id, table.message_id = channel_id, message_id
        if table.must_resume:
            self.clock.spawn(self._store_place(table))

    async def _store_place(self, table: Table) -> None:
        async with table.lock:
            if table.state.message_id != table.message_id and table.state.open:
                try:
                    await self.run((), lambda book: store(book, table, table.state))
                except UnavailableError:
                    log.debug("The message of table %s will be stored with its next move.", table.key)

    def time_is_up(self, table: Table) -> None:
        if table.overdue(table.idle_at) and (table.kind is TableKind.SOLO or not table.state.open):
            self._evict(table)
        else:
            self.clock.spawn(self._act_on_time(table))

    def _evict(self, table: Table) -> None:
        if table.changes_waiting:
            table.restart_timers()
            table.timed_action_ended()
        else:
            del self.tables[table.key]
            self.house.table_count -= 1
            # The two refer to each other, and this frees both without waiting for the collector.
            table.audience = None

    async def _act_on_time(self, table: Table) -> None:
        def act(dealer: Dealer) -> None:
            played = table.round
            overdue = [index for index, at in table.deadlines.items() if table.overdue(at)]
            for index in overdue:
                dealer.move(index, Move.DECLINE if played and played.insuring else Move.LEAVE, timed_out=True)
            if table.overdue(table.deal_at):
                dealer.betting_ended()
            elif table.overdue(table.idle_at):
                dealer.close()

        try:
            await self.change_table(table, act)
        except Exception as error:
            table.restart_timers()
            if not isinstance(error, UnavailableError):
                raise
        finally:
            table.timed_action_ended()

    def _adopt(self, dealer: Dealer, balances: dict[int, int]) -> None:
        table = dealer.table
        for user_id in _seat_holders(table):
            if self._seats.get(user_id) is table:
                del self._seats[user_id]
        table.adopt(dealer.state, dealer.round, dealer.steps, dealer.took_bet, balances)
        for user_id in _seat_holders(table):
            self._seats[user_id] = table


def _seat_holders(table: Table) -> Collection[int]:
    state = table.state
    if table.kind is TableKind.SOLO or not state.open:
        return ()
    return state.players.keys() | state.stakes(table.round).keys()
