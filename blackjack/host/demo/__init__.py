"""`demo`: the real bot in a local browser, against simcord's simulated Discord, with a database of its own."""

import asyncio
import contextvars
import logging
import webbrowser
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

import discord

from blackjack.app import open_bot
from blackjack.config import Config, SetupError, StorageConfig
from blackjack.core.clock import Clock, Timer
from blackjack.host.stopping import stop_on_signals, when_one_ends
from blackjack.ui.client import Bot
from blackjack.worker import jobs

if TYPE_CHECKING:
    from simcord import Env
    from simcord.preview import Preview

PLAYERS = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus")
MODERATOR = "Moderator"
_REFRESH_SECONDS = 0.05

_WELCOME = """
The demo is at {url}

Type / in the message box for commands: start with /blackjack or /table.
Switch between the players and the moderator with the viewer menu at the top.
Its credits are kept in {location}. Ctrl-C stops it.
"""


class _RealTimeClock(Clock):
    """Keeps timers and background work out of simcord's sight, which would stop time for them or wait on them."""

    def __init__(self) -> None:
        super().__init__()
        self.context = contextvars.copy_context()

    def later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return self.context.copy().run(super().later, seconds, lambda: self.context.copy().run(callback))

    def spawn(self, work: Coroutine[Any, Any, object]) -> None:
        self.context.copy().run(super().spawn, work)


async def demo(config: Config, port: int | None, no_browser: bool) -> None:
    # simcord probes discord.py with a client of its own, whose warnings would only confuse.
    logging.getLogger("discord").setLevel(logging.ERROR)
    stop, clock = stop_on_signals(), _RealTimeClock()
    own = Config(
        config.folder, storage=StorageConfig("sqlite:///data/demo.db", backups_kept=0), defaults=config.defaults
    )
    async with open_bot(own, clock) as bot, _simulated(bot, clock, port) as (env, preview):
        print(_WELCOME.format(url=preview.url, location=bot.servers.runtime.database.backend.location), flush=True)
        if not no_browser:
            await asyncio.to_thread(webbrowser.open, preview.url)
        async with when_one_ends(_keep_current(env, preview, clock), stop.wait(), preview.wait_closed()):
            pass


@asynccontextmanager
async def _simulated(bot: Bot, clock: _RealTimeClock, port: int | None) -> AsyncIterator[tuple["Env", "Preview"]]:
    try:
        import simcord
        from simcord.backend.cdn import CDN_BASE

        from blackjack.host.demo.page import LivePage
    except ModuleNotFoundError:
        raise SetupError(
            'The demo needs the `demo` extra: run `uv run bot.py demo`, or `pip install ".[demo]"`.'
        ) from None
    runtime = bot.servers.runtime
    env = simcord.Env(bot, settle_timeout=30)
    env.backend.bot_user.name = "Blackjack"
    # Made first and in one order, so that everyone has the same id, and so the same credits, at every start.
    guild = env.create_guild("Demo server")
    channel = guild.create_text_channel("blackjack")
    role = guild.create_role("Moderators", permissions=discord.Permissions(manage_guild=True))
    viewers = [guild.add_member(env.create_user(name)) for name in PLAYERS]
    viewers.append(guild.add_member(env.create_user(MODERATOR), roles=[role]))
    _catch_up(env, clock)
    # This Discord is new at every start, so it has none of the old messages.
    for table in bot.servers.every_table():
        table.lost_its_message()
    images = await runtime.worker.run(jobs.draw_cards)
    await env.start()
    try:
        clock.context = contextvars.copy_context()
        await asyncio.gather(*clock.tasks)
        runtime.odds.prepare(runtime.defaults.rules)
        assets = {
            f"{CDN_BASE}/emojis/{emoji.id}.png": (f"{emoji.name}.png", images[emoji.name])
            for emoji in await bot.fetch_application_emojis()
        }
        async with AsyncExitStack() as stack:
            try:
                page = LivePage(env, channel, viewers, assets, port or 0)
                preview = await stack.enter_async_context(page)
            except (simcord.SetupError, OSError) as error:
                raise SetupError(f"The demo could not start: {error}") from None
            yield env, preview
    finally:
        bot.servers.stop()
        await env.shutdown()


def _catch_up(env: "Env", clock: Clock) -> None:
    env.backend.advance_clock(max(clock.now() - env.now().timestamp(), 0))


async def _keep_current(env: "Env", preview: "Preview", clock: Clock) -> None:
    """Run the simulated clock at real speed, and show the page each timed frame."""
    from simcord import SetupError as BusyError

    shown = 0
    while True:
        await asyncio.sleep(_REFRESH_SECONDS)
        _catch_up(env, clock)
        preview.capture_time = env.now()
        unseen = env.http_requests[shown:]
        # simcord keeps a page of its own, so two pages mean one browser tab.
        has_one_tab = len(preview._pages) <= 2
        # A tab shows the answer to its own click by itself. A needless refresh could lose its next click.
        only_answers = has_one_tab and all(request.path.endswith("/callback") for request in unseen)
        with suppress(BusyError):
            if unseen and not only_answers:
                await preview.refresh()
            shown += len(unseen)
