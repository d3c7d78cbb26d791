"""All the rooms of one process: finds them, brings them back after a stop, and stops them."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from blackjack.core.runtime import House
from blackjack.tables.live.table import Table
from blackjack.tables.registry import Room
from blackjack.tables.stored import decode_table
from blackjack.wallets import seasons
from blackjack.wallets.reasons import Reason
from storage.book import Book
from storage.rows import OPEN, Account, TableRow

log = logging.getLogger(__name__)

_RECENT_SECONDS = 600
_UNSHOWN_SECONDS = 15
"""A round that ended this shortly before the last stop may not have shown its results."""


def stakes_of(row: TableRow) -> dict[int, int]:
    state, played = decode_table(row.state)
    return state.stakes(played)


class Casino:
    def __init__(self, house: House) -> None:
        self.house = house
        self.rooms: dict[int, Room] = {}
        self._overrides: dict[int, str] = {}

    def room(self, server_id: int) -> Room:
        room = self.rooms.get(server_id)
        if room is None:
            room = self.rooms[server_id] = Room(self.house, server_id, self._overrides.pop(server_id, None))
            if room.settings.economy.monthly_seasons:
                self.house.clock.spawn(seasons.schedule(room))
        return room

    def tables(self) -> Iterator[Table]:
        for room in self.rooms.values():
            yield from room.tables.values()

    async def resume(self) -> None:
        """Load this process's tables. One is refunded if it is damaged, or was dealt before a backup was restored."""
        house = self.house
        owns = house.shards.owns
        self._overrides = {server: text for server, text in (await house.records.overrides()).items() if owns(server)}
        staked: dict[tuple[int, str], list[Account]] = defaultdict(list)
        for account in await house.records.staked_accounts():
            if owns(account.server_id) and account.table_key:
                staked[account.server_id, account.table_key].append(account)
        recent = await house.records.tables_active_since(house.clock.now() - _RECENT_SECONDS)
        rows = [row for row in recent if owns(row.server_id)]
        last_end = max((row.active_at for row in rows if row.active_at != OPEN), default=0)
        for row in rows:
            if row.active_at < last_end - _UNSHOWN_SECONDS:
                continue
            place = row.server_id, row.key
            held = {account.user_id: account.held for account in staked[place]}
            try:
                state, played = decode_table(row.state)
                if state.stakes(played) != held:
                    raise ValueError("its stakes differ from the ledger's")
            except ValueError as error:
                log.error("Table %s in server %d is damaged (%s).", row.key, row.server_id, error)
                continue
            room = self.room(row.server_id)
            balances = {account.user_id: account.balance for account in staked.pop(place)}
            table = room.add_table(row.key, row.channel_id, state, played, balances)
            if state.live and state.era != room.era:
                await room.change_table(table, lambda dealer: dealer.withdraw_all())
                log.warning("Refunded table %s in server %d, whose cards may be known.", row.key, row.server_id)
        for (server_id, key), accounts in staked.items():
            user_ids = [account.user_id for account in accounts]
            await self.room(server_id).run(user_ids, partial(_refund_table, key, user_ids))
            log.warning("Closed table %s in server %d, and refunded %d stakes.", key, server_id, len(user_ids))

    def set_online(self, shard: int, online: bool) -> None:
        house = self.house
        if not online:
            house.online_shards.discard(shard)
        elif shard not in house.online_shards and not house.stopping:
            house.online_shards.add(shard)
            for server_id, room in self.rooms.items():
                for table in room.tables.values() if house.shards.of(server_id) == shard else ():
                    table.restart_timers()

    def stop(self) -> None:
        """Open rounds stay as they are stored, for the next start."""
        self.house.stopping = True
        self.house.online_shards.clear()
        for table in self.tables():
            table.stop()


def _refund_table(key: str, user_ids: list[int], book: Book) -> None:
    for user_id in user_ids:
        account = book.account(user_id)
        book.release(account, key, Reason.REFUND, f"damaged:{account.entries}", account.held, account.held)
    book.drop_table(key)
