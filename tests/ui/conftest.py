import re
from contextlib import AsyncExitStack
from pathlib import Path

import discord
import pytest
import simcord

from blackjack.app import open_bot
from blackjack.config import Config, StorageConfig
from blackjack.engine.rules import Rules
from blackjack.tables.kinds import stakes_of
from blackjack.worker import jobs
from storage.maintenance import audit
from tests.support.fakes import run_job
from tests.support.screens import without_links


def words(message):
    """All that a message says, with each card emoji as [AS] and without bold."""
    message = getattr(message, "response", message)
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description, *(f"{field.name}\n{field.value}" for field in embed.fields)]
        parts.append(embed.footer.text)
    return re.sub(r"<:(\w+):\d+>", r"[\1]", without_links("\n".join(filter(None, parts)))).replace("**", "")


class Club:
    """The real bot in one simulated server."""

    words = staticmethod(words)

    def __init__(self, url, clock):
        self.config, self.clock = Config(Path(), storage=StorageConfig(url, 0)), clock
        self._stack = AsyncExitStack()

    async def new_bot(self):
        await self._stack.aclose()
        self.bot = await self._stack.enter_async_context(open_bot(self.config, self.clock))
        self.bot.servers.runtime.odds.learn(run_job(jobs.analyse, Rules()))
        return self.bot

    def furnish(self, env):
        self.env, self.guild = env, env.create_guild()
        self.channel = self.guild.create_text_channel("blackjack")
        self.ada, self.bo, self.cy = (self.member(name) for name in ("Ada", "Bo", "Cy"))
        self.managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        self.mod = self.member("Mod", roles=[self.managers])

    def member(self, name, **options):
        return self.guild.add_member(self.env.create_user(name), **options)

    @property
    def table(self):
        public = self.channel.history(viewer=self.mod)
        return [message for message in public if message.embeds and not message.flags.ephemeral][-1]

    def buttons(self, message=None):
        """Their labels, with those that are off in brackets."""
        rows = (message or self.table).components
        return [f"({button.label})" if button.disabled else button.label for row in rows for button in row.children]

    async def slash(self, member, command, /, **options):
        result = await member.slash(self.channel, command, **options)
        await self.clock.advance()
        return result

    async def private(self, member, command, /, **options):
        result = await self.slash(member, command, **options)
        assert result.ephemeral
        return words(result)

    async def balance(self, member):
        """The figure that `/balance` gives."""
        return re.search(r"([\d,.]+) credits", await self.private(member, "balance"))[1]

    async def press(self, member, label, message=None, wait=0.4):
        result = await member.click(getattr(message, "response", message) or self.table, label=label)
        await self.clock.advance(wait)
        return result

    async def confirmed(self, member, command, /, **options):
        return words(await self.press(member, "Confirm", await self.slash(member, command, **options)))

    async def set(self, **settings):
        return [await self.private(self.mod, "mod settings", setting=k, value=str(v)) for k, v in settings.items()]

    async def file(self, result):
        return await result.response.attachments[0].read()


@pytest.fixture
async def club(sqlite_url, clock, inline_worker, caplog):
    club = Club(sqlite_url, clock)
    async with club._stack:
        env = simcord.Env(await club.new_bot(), settle_timeout=20)
        club.furnish(env)
        await env.start()
        yield club
        await env.shutdown()
        env.raise_errors()
        assert (await audit.check_books(club.bot.servers.runtime.database, stakes_of)).problems == []
    assert [record.message for record in caplog.get_records("call") if record.levelname in ("WARNING", "ERROR")] == []
