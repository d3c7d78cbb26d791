"""Work on a schedule: unfinished bulk actions, monthly seasons, backups and pruning.

A failure of one chore, or in one server, keeps no other from its turn.
"""

import logging
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from blackjack.core.clock import EARLY_SECONDS
from blackjack.lifecycle.servers import Servers
from blackjack.moderation import bulk
from blackjack.wallets import seasons
from storage.errors import StorageError, UnavailableError
from storage.maintenance import backups
from storage.maintenance.purge import purge_old_rows
from storage.rows import DAY_SECONDS

log = logging.getLogger(__name__)

_TEND_SECONDS = 60
_HOUR_SECONDS = 3600
_FILE_TIME_SLACK_SECONDS = 60
"""How far a file system's clock may be ahead of the bot's."""


@contextmanager
def _contained(server_id: int) -> Iterator[None]:
    try:
        yield
    except UnavailableError:
        raise
    except Exception:
        log.exception("Upkeep failed in server %d, and goes on in the others.", server_id)


class Upkeep:
    """Repeats each chore for as long as the process runs."""

    def __init__(
        self,
        servers: Servers,
        announce: Callable[[seasons.Finale], Coroutine[Any, Any, None]],
        backups_kept: int,
        keep_rounds_days: int,
    ) -> None:
        self._servers = servers
        self._runtime = servers.runtime
        self._announce = announce
        self._backups_kept = backups_kept
        self._keep_rounds_days = keep_rounds_days
        self._clock_offsets: deque[float] = deque(maxlen=24)
        """How far the wall clock was ahead of the monotonic one, at each hour of the last day."""

    def start(self) -> None:
        self.repeat(self._tend_servers, every_seconds=_TEND_SECONDS, first_in_seconds=0)
        if self._runtime.shards.leads:
            self.repeat(self._prune, every_seconds=_HOUR_SECONDS, first_in_seconds=5)
            self.repeat(self._back_up, every_seconds=_HOUR_SECONDS, first_in_seconds=5)

    def repeat(self, work: Callable[[], Awaitable[None]], every_seconds: float, first_in_seconds: float) -> None:
        clock = self._runtime.clock

        async def run() -> None:
            if self._runtime.stopping:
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
        runtime = self._runtime
        self._wait_for_the_hour()
        for row in await runtime.queries.servers_with_jobs():
            if runtime.shards.owns(row.server_id):
                with _contained(row.server_id):
                    await bulk.resume(self._servers.tables_of(row.server_id))
        await self._end_seasons()
        for season in await runtime.queries.seasons_due(runtime.clock.now()):
            if runtime.shards.owns(season.server_id) and season.announce:
                with _contained(season.server_id):
                    server = self._servers.get(season.server_id)
                    if server.online and (finale := await seasons.finale(server, season)):
                        runtime.clock.spawn(self._announce(finale))

    async def _end_seasons(self) -> None:
        runtime = self._runtime
        for season in await runtime.queries.seasons_due(runtime.clock.now()):
            if runtime.shards.owns(season.server_id) and not season.announce:
                with _contained(season.server_id):
                    await seasons.end_if_due(self._servers.get(season.server_id))

    async def _end_seasons_on_the_hour(self) -> None:
        with suppress(UnavailableError):
            await self._end_seasons()

    def _wait_for_the_hour(self) -> None:
        """Seasons end on the hour, and the next pass would let up to a minute of play count for the old one."""
        clock = self._runtime.clock
        seconds = _HOUR_SECONDS - clock.now() % _HOUR_SECONDS
        if seconds <= 2 * _TEND_SECONDS:
            clock.later(seconds + EARLY_SECONDS, lambda: clock.spawn(self._end_seasons_on_the_hour()))

    async def _prune(self) -> None:
        """A leap of the clock into the future is believed only once it has lasted a day, as pruning is for good."""
        clock = self._runtime.clock
        self._clock_offsets.append(clock.now() - clock.monotonic())
        now = clock.monotonic() + min(self._clock_offsets)
        await purge_old_rows(self._runtime.database, now, self._keep_rounds_days)

    async def _back_up(self) -> None:
        backend = self._runtime.database.backend
        if not (backend.path and self._backups_kept):
            return
        backend.check_present()
        now = self._runtime.clock.now()
        ages = [now - old.stat().st_mtime for old in backups.existing(backend.path, backups.DAILY) if old.exists()]
        if not any(-_FILE_TIME_SLACK_SECONDS <= age < DAY_SECONDS for age in ages):
            made = await backups.rotate(backend.path, backups.DAILY, self._backups_kept)
            log.info("Backed up the database to %s", made)
