"""A refusal is provoked as a user would provoke it. It must be private, in its own words, and change nothing."""

import re
import string

import pytest
from discord import Permissions

from blackjack.tables.stored import encode_table
from blackjack.text.words import words_in
from blackjack.worker.pool import Worker, WorkerError
from storage.schema import metadata
from tests.support import payloads
from tests.support.payloads import MODERATOR_ID, File, User
from tests.support.wire import CHANNEL, SERVER


def _pattern(kind):
    """The refusal's words, with anything in each blank."""
    forms = [text for key, text in words_in().section("refused").items() if key.removesuffix(".one") == kind.code]
    return "|".join(
        "".join(re.escape(text) + (".+" if blank else "") for text, blank, _, _ in string.Formatter().parse(form))
        for form in forms
    )


def _stored_rows(connection):
    """A server gets its own row at its first attempt to change anything, so that one is left out."""
    tables = [table for table in metadata.sorted_tables if table.name != "servers"]
    return {table.name: set(connection.execute(table.select())) for table in tables}


class Scene:
    def __init__(self, wire):
        self.wire = wire
        self.slash, self.click = wire.slash, wire.click
        self.members = {}
        """By user: fields of their member object that differ from the stand-in's."""

    async def state(self):
        servers = self.wire.bot.servers
        tables = {
            table.key: (encode_table(table.state), dict(table.waits.deadlines), table.waits.deal_at)
            for table in servers.every_table()
            if table.state.open
        }
        return await servers.runtime.database.read(_stored_rows), tables

    async def refused(self, kind, attempt, saying=""):
        """`saying` is the part of the answer that holds its figures or names. Returns the answer."""
        before = await self.state()
        interaction = await attempt
        answer = interaction.message
        assert re.match(_pattern(kind), answer.text), answer.text
        assert saying in answer.text
        assert answer.private
        assert await self.state() == before
        return answer

    async def shown(self, user, command, **options):
        return (await self.slash(user, command, **options)).message

    async def press(self, user, message, label):
        """Click, and wait until all that follows from it is shown."""
        click = await self.click(user, message, label)
        await self.wire.clock.advance(4)
        return click.message

    async def confirmed(self, user, command, **options):
        preview = await self.shown(user, command, **options)
        return (await self.click(user, preview, "Confirm")).message

    def slash_in(self, channel_id, user, command, **options):
        return self.wire.handled(self.wire.discord.slash(user, SERVER, channel_id, command, **options))

    def direct_message(self, user, command, **options):
        return self.wire.handled(self.wire.discord.slash(user, 0, CHANNEL + 1, command, **options))

    def mod(self, command, member=None, **options):
        named = {"member": User(member)} if member else {}
        return self.slash(MODERATOR_ID, f"mod {command}", **named, **options)

    async def set(self, **settings):
        for key, value in settings.items():
            assert f"Set `{key}`" in (await self.mod("settings", setting=key, value=str(value))).message.text

    async def set_balance(self, user, credits):
        balance, _ = await self.wire.wallet(user)
        await self.mod("adjust", user, amount=str(credits - balance))

    def set_member(self, user, roles=(), **rights):
        self.members[user] = {
            "roles": [str(role.id) for role in roles],
            "permissions": str(Permissions(**rights).value),
        }

    def upload(self, text):
        standin, data = self.wire.discord, text.encode()
        standin.files["/balances.csv"] = data
        url = f"{standin.url}/balances.csv"
        return File(id="1", filename="balances.csv", size=len(data), url=url, proxy_url=url)


@pytest.fixture
def scene(wire, monkeypatch):
    scene, plain = Scene(wire), payloads.interaction

    def with_member(*arguments):
        payload = plain(*arguments)
        if member := payload.get("member"):
            member.update(scene.members.get(int(member["user"]["id"]), {}))
        return payload

    monkeypatch.setattr(payloads, "interaction", with_member)
    return scene


@pytest.fixture
def dead_worker(wire, monkeypatch):
    """It also spares a test that changes the rules the seconds that their odds would take."""

    async def fail(*_arguments, **_options):
        raise WorkerError

    monkeypatch.setattr(Worker, "run", fail)
