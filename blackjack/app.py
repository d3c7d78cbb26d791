"""Wires the program together, and takes it apart in an order that loses nothing."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from blackjack.config import Config, SetupError
from blackjack.core.clock import Clock
from blackjack.core.runtime import House
from blackjack.lifecycle.servers import Casino
from blackjack.lifecycle.upkeep import Upkeep
from blackjack.ui.client import Bot
from storage.database import Database

log = logging.getLogger(__name__)

_ANSWER_SECONDS = 3
_STORE_SECONDS = 2


@asynccontextmanager
async def open_casino(config: Config, clock: Clock, create: bool = True) -> AsyncIterator[Casino]:
    """Claim the database, and bring back every open table."""
    database = await Database.open(config.backend(), config.shards, create)
    house = House(database, config.defaults, config.shards, clock)
    casino = Casino(house)
    try:
        await casino.resume()
        yield casino
    finally:
        casino.stop()
        with suppress(TimeoutError):
            await asyncio.wait_for(house.ledger.drain(), _STORE_SECONDS)
        await clock.cancel_all()
        await house.ledger.abandon()
        house.worker.close()
        await database.aclose()


@asynccontextmanager
async def open_bot(config: Config, clock: Clock) -> AsyncIterator[Bot]:
    """A bot that has passed every local check, and has not logged in yet."""
    async with AsyncExitStack() as stack:
        casino = await stack.enter_async_context(open_casino(config, clock))
        house = casino.house
        age = "new" if house.database.is_new else f"existing, {house.table_count} tables resumed"
        log.info("Database: %s (%s)", house.database.backend.location, age)
        if config.storage.backups_kept and not house.database.backend.path:
            log.info("The bot does not back up PostgreSQL: schedule pg_dump. `backups_kept = 0` hides this line.")
        bot = Bot(casino)
        if config.monitor.port:
            from blackjack.monitor import start_monitor

            host, port = config.monitor.host, config.monitor.port
            try:
                stack.push_async_callback((await start_monitor(bot.services, host, port)).cleanup)
            except (OSError, ValueError) as error:
                raise SetupError(f"Cannot listen on {host}:{port} ({error}). Change [monitor].") from None
        Upkeep(casino, bot.announce, config.storage.backups_kept, config.storage.keep_rounds_days).start()
        yield bot


async def wind_down(bot: Bot) -> None:
    """Refuse new moves, give those under way a moment to be answered, and leave Discord."""
    clock = bot.casino.house.clock
    bot.casino.stop()
    with suppress(TimeoutError):
        async with asyncio.timeout(_ANSWER_SECONDS):
            while bot.services.load.in_flight:
                await asyncio.sleep(0.05)
            # Those last moves may have begun new reveals, whose final frames get a moment too.
            bot.casino.stop()
            await asyncio.sleep(0.2)
    clock.stopped = True
    await clock.cancel_all()
    with suppress(TimeoutError):
        await asyncio.wait_for(bot.close(), 1.5)
