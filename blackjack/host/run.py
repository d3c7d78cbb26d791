"""`run`: local checks, then the login, then play until a signal."""

import asyncio
import gc
import logging
import sys
from contextlib import suppress

from blackjack.app import open_bot, wind_down
from blackjack.config import Config, SetupError
from blackjack.core.clock import Clock
from blackjack.host import first_run, login
from blackjack.host.demo import demo
from blackjack.host.stopping import stop_on_signals, when_one_ends
from blackjack.ui.client import Bot
from blackjack.ui.delivery.rights import invite_link
from storage.errors import UnavailableError

log = logging.getLogger(__name__)

_WATCH_SECONDS = 2


def run(config: Config) -> None:
    token = config.token()
    if not token:
        if not (sys.stdin and sys.stdin.isatty()):
            raise SetupError(login.NO_TOKEN)
        if first_run.wants_demo():
            asyncio.run(demo(config, port=None, no_browser=False))
            return
        token = first_run.ask_for_token(config)
    asyncio.run(_serve(config, token))


async def _serve(config: Config, token: str) -> None:
    stop = stop_on_signals()
    async with open_bot(config, Clock()) as bot:
        # discord.py cannot close a client that it has not set up, and a stop can come before the login.
        await bot.__aenter__()
        # What exists by now lives as long as the process, so the collector need not walk it again and again.
        gc.freeze()
        gc.set_threshold(50_000, 2, 2)
        # SQLite's thread needs the GIL back after every row, and a busy loop would keep it 5 ms each time.
        sys.setswitchinterval(0.0003)
        async with when_one_ends(_connect(bot, token), _watch_claim(bot), stop.wait()):
            await wind_down(bot)
    log.info("Stopped. Open rounds go on at the next start.")


async def _connect(bot: Bot, token: str) -> None:
    runtime = bot.servers.runtime
    logins = await login.Logins.load(runtime.database, runtime.shards, token)
    logins.follow_clock(runtime.clock.now())
    if pause := logins.pause_seconds(runtime.clock.now()):
        log.warning("Waiting %.0f s before logging in, as the bot has been failing or restarting.", pause)
        await asyncio.sleep(pause)
    logins.attempt(runtime.clock.now(), runtime.shards)
    await logins.save(runtime.database, runtime.shards)

    async def note_success() -> None:
        await bot.wait_for("shard_connect")
        runtime.odds.prepare(runtime.defaults.rules)
        logins.failures = 0
        with suppress(UnavailableError):
            await logins.save(runtime.database, runtime.shards)

    with login.explained():
        await asyncio.wait_for(bot.login(token), 60)
        log.info("Invite the bot to a server: %s", invite_link(bot.application_id or 0))
        runtime.clock.spawn(note_success())
        await bot.connect()


async def _watch_claim(bot: Bot) -> None:
    """After a PostgreSQL restart, take the shards back at once, or stop if another process has them."""
    database = bot.servers.runtime.database
    while not database.lost_claim:
        await asyncio.sleep(_WATCH_SECONDS)
        if database.backend.path is None:
            with suppress(UnavailableError):
                await database.ping()
    raise database.lost_claim
