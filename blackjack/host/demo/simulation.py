"""The demo's Discord: one server with one channel, its members, and time that runs at real speed."""

import asyncio
import contextvars
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import discord
import simcord

from blackjack.config import SetupError
from blackjack.core.clock import Clock
from blackjack.host.demo.address import Address
from blackjack.host.demo.clock import RealTimeClock
from blackjack.host.demo.page import LivePage
from blackjack.tables.handle import TableHandle
from blackjack.ui.client import Bot
from blackjack.worker import jobs

PLAYERS = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus")
MODERATOR = "Moderator"
_SHARD = 0
_TICK_SECONDS = 0.05

_WELCOME = """\
Type {blackjack} below to play a hand, or {table} to open a table for friends. {help} explains the rest.
-# **Viewing as**, at the top, makes you another player or the moderator."""


@asynccontextmanager
async def simulated(bot: Bot, clock: RealTimeClock, address: Address) -> AsyncIterator[LivePage]:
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
    tables = list(bot.servers.every_table())
    public = [table for table in tables if table.message_id and not table.is_private]
    for table in tables:
        table.lost_its_message()
    cards = await runtime.worker.run(jobs.draw_cards)
    await env.start()
    try:
        bot.servers.set_online(_SHARD, False)
        clock.context = contextvars.copy_context()
        await asyncio.gather(*clock.tasks)
        runtime.odds.prepare(runtime.defaults.rules)
        await _welcome(bot, env, channel)
        for table in public:
            _show_again(table, env, channel)
        for viewer in viewers:
            if any(table.is_private and table.has_cards(viewer.id) for table in tables):
                # Only the answer to a command can be private, and this one brings back an open hand.
                await viewer.slash(channel, "blackjack")
        images = {emoji.id: cards[emoji.name] for emoji in await bot.fetch_application_emojis()}
        async with AsyncExitStack() as stack:
            try:
                page = LivePage(env, channel, viewers, images, address)
                await stack.enter_async_context(page)
            except (simcord.SetupError, OSError) as error:
                raise SetupError(f"The demo could not start: {error}") from None
            yield page
    finally:
        bot.servers.stop()
        await env.shutdown()


async def keep_time(bot: Bot, page: LivePage) -> None:
    """With no tab open the bot counts as offline, so no turn runs out, and each starts anew when a tab opens."""
    while True:
        _catch_up(page.env, bot.servers.runtime.clock)
        bot.servers.set_online(_SHARD, page.is_watched)
        await asyncio.sleep(_TICK_SECONDS)


def _catch_up(env: simcord.Env, clock: Clock) -> None:
    env.backend.advance_clock(max(clock.now() - env.now().timestamp(), 0))


async def _welcome(bot: Bot, env: simcord.Env, channel: simcord.ChannelHandle) -> None:
    mentions = {command.name: command.mention for command in await bot.tree.fetch_commands()}
    env.backend.create_message(channel.id, env.create_user("Demo").id, _WELCOME.format_map(mentions), broadcast=False)


def _show_again(table: TableHandle, env: simcord.Env, channel: simcord.ChannelHandle) -> None:
    """Give the table a blank message, which the bot edits as it would the old one after any restart."""
    blank = env.backend.create_message(channel.id, env.backend.bot_user.id, embeds=[{"title": "…"}], broadcast=False)
    table.was_moved(channel.id, blank.id)
    if table.audience:
        table.audience.changed()
