"""The real bot over the wire to the stand-in, on a fake clock."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from discord import ChannelType

from blackjack.app import open_bot
from blackjack.config import Config, StorageConfig
from blackjack.engine.rules import Rules
from blackjack.wallets.accounts import account_of
from blackjack.worker import jobs
from tests.support.fakes import run_job
from tests.support.launch import point_discord_at
from tests.support.places import INVITED, Channel, Role
from tests.support.players import server_id, user_id
from tests.support.process import until
from tests.support.standin import TOKEN, StandIn

SERVER = server_id(0)
CHANNEL = SERVER + 1
ADA, BO, CY = user_id(1), user_id(2), user_id(3)


class Wire:
    def __init__(self, standin, bot, clock):
        self.discord, self.bot, self.clock = standin, bot, clock
        self.served = 0

    async def handled(self, sending):
        served = self.served
        interaction = await sending
        await until(lambda: self.served > served)
        await self.clock.advance()
        return interaction

    def note_answer(self, _seconds):
        self.served += 1

    async def slash(self, user, command, **options):
        return await self.handled(self.discord.slash(user, SERVER, CHANNEL, command, **options))

    async def suggest(self, user, command, focused, **options):
        """The values on offer, by label."""
        interaction = await self.discord.suggest(user, SERVER, CHANNEL, command, focused, **options)
        await until(lambda: interaction.answer_type)
        return interaction.suggestions

    async def click(self, user, message, label):
        """Takes a label or an id. For a click that the message's next edit overtakes, pass its `snapshot()`."""
        return await self.handled(self.discord.click(user, SERVER, message, message.buttons.get(label, label)))

    async def pick(self, user, message, *places):
        return await self.handled(self.discord.click(user, SERVER, message, message.select["custom_id"], places))

    async def submit(self, opened, *texts):
        return await self.handled(self.discord.submit(opened, *texts))

    async def add_channel(self, name, kind=ChannelType.text, rights=INVITED):
        """A thread's parent is CHANNEL."""
        channel = Channel(self.discord.new_id(), SERVER, name, kind, rights, CHANNEL)
        self.discord.places.channels[channel.id] = channel
        await self.discord.announce(SERVER)
        return channel

    async def set_rights(self, channel, rights):
        channel.rights = rights
        await self.discord.dispatch(SERVER, "CHANNEL_UPDATE", channel.on_gateway())

    async def add_role(self, name):
        role = Role(self.discord.new_id(), SERVER, name)
        self.discord.places.roles[role.id] = role
        await self.discord.announce(SERVER)
        return role

    @property
    def table(self):
        """The lowest public message that has buttons."""
        return [message for message in self.discord.messages.values() if message.controls and not message.private][-1]

    async def deal(self):
        return (await self.slash(ADA, "blackjack", bet="100")).message

    def public(self):
        """The messages that everyone in the channel can see, oldest first."""
        return [message for message in self.discord.messages.values() if not message.private]

    def exists(self, message):
        return message["id"] in self.discord.messages

    def fail(self, route, *faults):
        self.discord.faults[route].extend(faults)

    async def wallet(self, user=ADA):
        account = await account_of(self.bot.servers.get(SERVER), user)
        return account.balance // 100, account.held // 100


@asynccontextmanager
async def open_wire(url, clock, monkeypatch, standin=None):
    """A `standin` that is already running keeps its messages from one start of the bot to the next."""
    async with AsyncExitStack() as stack:
        standin = standin or await stack.enter_async_context(StandIn(rate_limits=False, now=clock.monotonic))
        point_discord_at(standin.url, monkeypatch.setattr)
        bot = await stack.enter_async_context(open_bot(Config(Path(), storage=StorageConfig(url, 0)), clock))
        bot.servers.runtime.odds.learn(run_job(jobs.analyse, Rules()))
        running = asyncio.create_task(bot.start(TOKEN))
        try:
            await until(lambda: bot.servers.runtime.online_shards)
            await clock.advance()
            wire = Wire(standin, bot, clock)
            bot.router.on_answer = wire.note_answer
            yield wire
        finally:
            await clock.cancel_all()
            await bot.close()
            await running
