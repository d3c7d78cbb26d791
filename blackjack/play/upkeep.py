"""Work on a schedule: unfinished bulk actions, monthly seasons, backups and pruning."""

import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from blackjack.play import bulk, seasons
from blackjack.play.casino import Casino
from storage import backups
from storage.errors import StorageError, UnavailableError
from storage.rows import DAY_SECONDS

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(
        self,
        casino: Casino,
        announce: Callable[[seasons.Finale], Coroutine[Any, Any, None]],
        backups_kept: int,
        keep_rounds_days: int,
    ) -> None:
        self._casino = casino
        self._house = casino.house
        self._announce = announce
        self._backups_kept = backups_kept
        self._keep_rounds_days = keep_rounds_days

    def start(self) -> None:
        self.repeat(self._tend_servers, every_seconds=60, first_in_seconds=0)
        if self._house.shards.leads:
            self.repeat(self._tend_database, every_seconds=3600, first_in_seconds=5)

    def repeat(self, work: Callable[[], Awaitable[None]], every_seconds: float, first_in_seconds: float) -> None:
        clock = self._house.clock

        async def run() -> None:
            if self._house.stopping:
                return
            try:
                await work()
            except UnavailableError as error:
                log.debug("Upkeep waits for the database. %s", error)
            except StorageError as error:
                log.error("%s", error)
            finally:
                self.repeat(work, every_seconds, every_seconds)

        clock.later(first_in_seconds, lambda: clock.spawn(run()))

    async def _tend_servers(self) -> None:
        house = self._house
        for server in await house.records.servers_with_jobs():
            if house.shards.owns(server.server_id):
                await bulk.resume(self._casino.room(server.server_id))
        for season in await house.records.seasons_due(house.clock.now()):
            if house.shards.owns(season.server_id) and not season.announce:
                await seasons.end_if_due(self._casino.room(season.server_id))
        for season in await house.records.seasons_due(house.clock.now()):
            if house.shards.owns(season.server_id) and season.announce:
                room = self._casino.room(season.server_id)
                if room.online and (finale := await seasons.finale(room, season)):
                    house.clock.spawn(self._announce(finale))

    async def _tend_database(self) -> None:
        house = self._house
        now = house.clock.now()
        await house.records.prune(now - self._keep_rounds_days * DAY_SECONDS)
        if (path := house.database.backend.path) and self._backups_kept:
            house.database.backend.check_present()
            if all(now - old.stat().st_mtime >= DAY_SECONDS for old in backups.existing(path, "daily")):
                log.info("Backed up the database to %s", await backups.rotate(path, "daily", self._backups_kept))
