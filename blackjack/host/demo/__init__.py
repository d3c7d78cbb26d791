"""`demo`: the real bot in a local browser, against simcord's simulated Discord, with a database of its own."""

import asyncio
import importlib.util
import logging
import webbrowser

from blackjack.app import open_bot
from blackjack.config import Config, SetupError, StorageConfig
from blackjack.host.demo.address import choose_address, keep_address
from blackjack.host.demo.clock import RealTimeClock
from blackjack.host.stopping import stop_on_signals, when_one_ends

_STARTED = """
The demo is at {url}

The channel says what to type. Credits and open hands are kept in {location}.
Ctrl-C stops it.
"""


async def demo(config: Config, port: int | None, no_browser: bool) -> None:
    if not importlib.util.find_spec("simcord"):
        raise SetupError('The demo needs the `demo` extra: run `uv run bot.py demo`, or `pip install ".[demo]"`.')
    # simcord probes discord.py with a client of its own, whose warnings would only confuse.
    logging.getLogger("discord").setLevel(logging.ERROR)
    from blackjack.host.demo.simulation import keep_time, simulated

    stop, clock = stop_on_signals(), RealTimeClock()
    own = Config(
        config.folder, storage=StorageConfig("sqlite:///data/demo.db", backups_kept=0), defaults=config.defaults
    )
    address_file = config.folder / "data" / "demo.url"
    async with open_bot(own, clock) as bot, simulated(bot, clock, choose_address(address_file, port)) as page:
        keep_address(address_file, page.url)
        print(_STARTED.format(url=page.url, location=bot.servers.runtime.database.backend.location), flush=True)
        if not no_browser:
            await asyncio.to_thread(webbrowser.open, page.url)
        async with when_one_ends(keep_time(bot, page), stop.wait(), page.wait_closed()):
            pass
