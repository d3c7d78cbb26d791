"""The Discord client: it connects, registers the commands, and hands interactions to the router."""

import asyncio
import functools
import logging
from collections.abc import Awaitable, Callable

import discord
from discord import app_commands

from blackjack.lifecycle.servers import Servers
from blackjack.tables.actions import seats
from blackjack.ui.commands import FEATURES
from blackjack.ui.context import Context
from blackjack.ui.delivery.failures import REQUEST_ERRORS
from blackjack.ui.refusals import Broken
from blackjack.ui.registration import register_commands
from blackjack.ui.routing import Router
from blackjack.ui.screens.boards import finale_screen
from blackjack.ui.table_frames import publisher_of
from blackjack.wallets.seasons import Finale
from blackjack.worker.pool import WorkerError

log = logging.getLogger(__name__)

_CLICKS = (discord.InteractionType.component, discord.InteractionType.modal_submit)
_RETRY_SECONDS = 60
_RETRY_REFUSED_SECONDS = 3600


def silence_voice_warnings() -> None:
    """The bot has no use for voice, so its missing libraries are no news."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class Bot(discord.AutoShardedClient):
    """The connection to Discord. It passes on what Discord reports, and decides nothing."""

    def __init__(self, servers: Servers) -> None:
        silence_voice_warnings()
        shards = servers.runtime.shards
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            member_cache_flags=discord.MemberCacheFlags.none(),
            max_messages=None,
            shard_count=shards.count,
            shard_ids=list(shards.ids),
        )
        self.servers = servers
        self.context = Context(self, servers)
        self.router = Router(self.context, FEATURES)
        # Otherwise anyone could add the bot to their own account, and make wallets in servers that never chose it.
        installs = app_commands.AppInstallationType(guild=True, user=False)
        self.tree = app_commands.CommandTree(self, allowed_installs=installs)
        self.tree.error(self._on_command_error)
        for command in self.router.commands():
            self.tree.add_command(command)
        servers.runtime.is_behind = self.context.outbox.load.is_behind

    async def setup_hook(self) -> None:
        runtime = self.servers.runtime
        register = functools.partial(register_commands, self.tree, self.context)
        runtime.clock.spawn(self._keep_trying(register, "registering the commands"))
        load_emoji = functools.partial(self.context.emoji.load, self, runtime)
        runtime.clock.spawn(self._keep_trying(load_emoji, "loading the card emoji"))
        for tables in self.servers.in_memory():
            for table in tables.in_memory():
                # The last frame before the stop may never have been sent.
                publisher_of(self.context, tables, table, is_resumed=True).changed()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in _CLICKS:
            await self.router.on_click(interaction)

    async def on_shard_connect(self, shard_id: int) -> None:
        log.info("Shard %d is serving.", shard_id)
        self.servers.set_online(shard_id, True)

    async def on_shard_resumed(self, shard_id: int) -> None:
        self.servers.set_online(shard_id, True)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self.servers.set_online(shard_id, False)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._close_tables(guild.id, None)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._close_tables(channel.guild.id, channel.id)

    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await self._close_tables(thread.guild_id, thread.thread_id)

    async def announce(self, finale: Finale) -> None:
        server = self.servers.get(finale.server_id)
        channels = server.settings.server
        channel_id = channels.announce_channel or await server.queries.last_channel(server.id) or channels.log_channel
        self.context.outbox.posts.post(channel_id, finale_screen(self.context.words_for(server), finale))

    async def _close_tables(self, server_id: int, channel_id: int | None) -> None:
        tables = self.servers.tables_of(server_id)
        await asyncio.gather(*[seats.close_unreachable(tables, table.key) for table in tables.in_play(channel_id)])

    async def _on_command_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        """Reached only when Discord and the bot disagree on a command, as handlers' errors end in the router."""
        log.warning("Discord sent a command that this release cannot read: %s", error)
        if interaction.type is discord.InteractionType.application_command:
            await self.router.refuse(interaction, Broken())

    async def _keep_trying(self, attempt: Callable[[], Awaitable[bool]], doing: str) -> None:
        seconds = _RETRY_SECONDS
        try:
            if await attempt():
                return
        except REQUEST_ERRORS as error:
            self.context.outbox.failures.note(doing, error)
            if isinstance(error, discord.HTTPException) and error.status in (400, 401, 403, 404):
                seconds = _RETRY_REFUSED_SECONDS
        except WorkerError:
            log.warning("The worker failed while %s.", doing)
        clock = self.servers.runtime.clock
        clock.later(seconds, lambda: clock.spawn(self._keep_trying(attempt, doing)))
