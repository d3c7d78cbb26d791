"""The Discord client: it connects, registers the commands, and hands interactions to the router."""

import asyncio
import functools
import logging
from collections.abc import Awaitable, Callable

import discord
from discord import app_commands

from blackjack.lifecycle.servers import Casino
from blackjack.ui.commands import FEATURES
from blackjack.ui.commands.boards import finale_embed
from blackjack.ui.delivery.publisher import Publisher
from blackjack.ui.refusals import Broken
from blackjack.ui.registration import register_commands
from blackjack.ui.routing import Router
from blackjack.ui.services import REQUEST_ERRORS, Services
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
    def __init__(self, casino: Casino) -> None:
        silence_voice_warnings()
        shards = casino.house.shards
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            member_cache_flags=discord.MemberCacheFlags.none(),
            max_messages=None,
            shard_count=shards.count,
            shard_ids=list(shards.ids),
        )
        self.casino = casino
        self.services = Services(self, casino)
        self.router = Router(self.services, FEATURES)
        # Otherwise anyone could add the bot to their own account, and make wallets in servers that never chose it.
        installs = app_commands.AppInstallationType(guild=True, user=False)
        self.tree = app_commands.CommandTree(self, allowed_installs=installs)
        self.tree.error(self._on_command_error)
        for command in self.router.commands():
            self.tree.add_command(command)
        casino.house.is_behind = self.services.load.is_behind

    async def setup_hook(self) -> None:
        house = self.casino.house
        if house.shards.leads:
            register = functools.partial(register_commands, self.tree)
            house.clock.spawn(self._keep_trying(register, "registering the commands"))
        load_faces = functools.partial(self.services.faces.load, self, house)
        house.clock.spawn(self._keep_trying(load_faces, "loading the card emoji"))
        for room in self.casino.rooms.values():
            for table in room.tables.values():
                # The last frame before the stop may never have been sent.
                Publisher.of(self.services, room, table).changed()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in _CLICKS:
            await self.router.on_click(interaction)

    async def on_shard_connect(self, shard_id: int) -> None:
        log.info("Shard %d is serving.", shard_id)
        self.casino.set_online(shard_id, True)

    async def on_shard_resumed(self, shard_id: int) -> None:
        self.casino.set_online(shard_id, True)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self.casino.set_online(shard_id, False)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._close_tables(guild.id, None)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._close_tables(channel.guild.id, channel.id)

    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await self._close_tables(thread.guild_id, thread.thread_id)

    async def announce(self, finale: Finale) -> None:
        room = self.casino.room(finale.server_id)
        places = room.settings.server
        channel_id = places.announce_channel or await room.house.records.last_channel(room.server_id)
        self.services.post(channel_id or places.log_channel, finale_embed(finale))

    async def _close_tables(self, server_id: int, channel_id: int | None) -> None:
        room = self.casino.room(server_id)
        tables = [t for t in room.tables.values() if t.must_resume and channel_id in (None, t.channel_id)]
        for table in tables:
            # There is nowhere left to show it.
            table.message_id = 0
        await asyncio.gather(*map(room.close_table, tables))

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
            self.services.note_failure(doing, error)
            if isinstance(error, discord.HTTPException) and error.status in (400, 401, 403, 404):
                seconds = _RETRY_REFUSED_SECONDS
        except WorkerError:
            log.warning("The worker failed while %s.", doing)
        clock = self.services.clock
        clock.later(seconds, lambda: clock.spawn(self._keep_trying(attempt, doing)))
