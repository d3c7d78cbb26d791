"""Wires the program together, and takes it apart in an order that loses nothing."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from blackjack.config import Config, SetupError
from blackjack.core.clock import Clock
from blackjack.core.runtime import Runtime
from blackjack.lifecycle.recovery import resume_tables
from blackjack.lifecycle.servers import Servers
from blackjack.lifecycle.upkeep import Upkeep
from blackjack.ui.client import Bot
from storage.database import Database

log = logging.getLogger(__name__)

_ANSWER_SECONDS = 3
_STORE_SECONDS = 2


@asynccontextmanager
async def open_servers(config: Config, clock: Clock, create: bool = True) -> AsyncIterator[Servers]:
    """Claim the database, and bring back every open table."""
    database = await Database.open(config.backend(), config.shards, create)
    runtime = Runtime(database, config.defaults, config.shards, clock)
    servers = Servers(runtime)
    try:
        await servers.load_settings()
        await resume_tables(servers)
        yield servers
    finally:
        servers.stop()
        with suppress(TimeoutError):
            await asyncio.wait_for(runtime.ledger.drain(), _STORE_SECONDS)
        await clock.cancel_all()
        await runtime.ledger.abandon()
        runtime.worker.close()
        await database.aclose()


@asynccontextmanager
async def open_bot(config: Config, clock: Clock) -> AsyncIterator[Bot]:
    """A bot that has passed every local check, and has not logged in yet."""
    async with AsyncExitStack() as stack:
        servers = await stack.enter_async_context(open_servers(config, clock))
        runtime = servers.runtime
        age = "new" if runtime.database.is_new else f"existing, {runtime.table_count} tables resumed"
        log.info("Database: %s (%s)", runtime.database.backend.location, age)
        if config.storage.backups_kept and not runtime.database.backend.path:
            log.info("The bot does not back up PostgreSQL: schedule pg_dump. `backups_kept = 0` hides this line.")
        bot = Bot(servers)
        if config.monitor.port:
            from blackjack.monitor import start_monitor

            host, port = config.monitor.host, config.monitor.port
            try:
                stack.push_async_callback((await start_monitor(bot, host, port)).cleanup)
            except (OSError, ValueError) as error:
                raise SetupError(f"Cannot listen on {host}:{port} ({error}). Change [monitor].") from None
        Upkeep(servers, bot.announce, config.storage.backups_kept, config.storage.keep_rounds_days).start()
        yield bot


async def wind_down(bot: Bot) -> None:
    """Refuse new moves, give those under way a moment to be answered, and leave Discord."""
    clock = bot.servers.runtime.clock
    bot.servers.stop()
    with suppress(TimeoutError):
        async with asyncio.timeout(_ANSWER_SECONDS):
            while bot.context.outbox.load.in_flight:
                await asyncio.sleep(0.05)
            # Those last moves may have begun new reveals, whose final frames get a moment too.
            bot.servers.stop()
            await asyncio.sleep(0.2)
    clock.stopped = True
    await clock.cancel_all()
    with suppress(TimeoutError):
        await asyncio.wait_for(bot.close(), 1.5)
