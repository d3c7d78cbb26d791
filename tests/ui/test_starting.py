"""What the bot registers and uploads when it starts."""

import asyncio
import logging

import pytest

from tests.support import payloads
from tests.support.process import until
from tests.support.standin import StandIn
from tests.support.wire import ADA, open_wire

SERVERS, DIRECT_MESSAGES = 0, 1
SERVER_INSTALL = 0


@pytest.fixture
async def standin(clock):
    async with StandIn(rate_limits=False, now=clock.monotonic) as running:
        yield running


@pytest.fixture
def start(standin, sqlite_url, clock, inline_worker, monkeypatch):
    return lambda: open_wire(sqlite_url, clock, monkeypatch, standin)


def command(standin, name):
    return next(command for command in standin.commands if command["name"] == name)


async def test_commands_are_for_server_installs_and_say_where_they_work(wire):
    commands = wire.discord.commands
    assert {tuple(command["integration_types"]) for command in commands} == {(SERVER_INSTALL,)}
    contexts = {command["name"]: command["contexts"] for command in commands}
    server_only = {name for name, where in contexts.items() if where == [SERVERS]}
    assert server_only >= {"table", "tournament", "give", "leaderboard", "mod"}
    assert server_only.isdisjoint({"blackjack", "hit", "balance", "account"})
    assert all(contexts[name] == [SERVERS, DIRECT_MESSAGES] for name in contexts.keys() - server_only)


async def test_solo_play_works_in_a_direct_message(wire, stack, clock):
    stack("T 7 T T")
    table = (await wire.handled(wire.discord.slash(ADA, 0, 77, "blackjack", bet="100"))).message
    await clock.advance(1)
    await wire.handled(wire.discord.click(ADA, 0, table, table.buttons["Stand"]))
    assert "Balance **1,100" in table.text


async def test_equal_commands_are_not_registered_again(standin, start):
    async with start():
        standin.commands.reverse()
    async with start():
        assert (standin.counts["list_commands"], standin.counts["sync"]) == (2, 1)


OVERWRITES = {
    "none left": lambda standin: standin.commands.clear(),
    "one more": lambda standin: standin.commands.append(payloads.registered({"name": "ping", "description": "?"}, 1)),
    "an option": lambda standin: command(standin, "give")["options"].pop(),
    "a nested limit": lambda standin: command(standin, "mod")["options"][0]["options"][1].update(max_length=5),
    "a choice": lambda standin: command(standin, "leaderboard")["options"][0]["choices"].pop(),
    "user installs": lambda standin: command(standin, "help").update(integration_types=[0, 1]),
    "no contexts": lambda standin: command(standin, "help").update(contexts=None),
    "rights dropped": lambda standin: command(standin, "mod").update(default_member_permissions=None),
    "administrators only": lambda standin: command(standin, "help").update(default_member_permissions="0"),
    "an age limit": lambda standin: command(standin, "help").update(nsfw=True),
}


@pytest.mark.parametrize("overwrite", OVERWRITES)
async def test_commands_that_other_code_overwrote_are_registered_again(standin, start, overwrite):
    async with start():
        OVERWRITES[overwrite](standin)
    for _ in range(2):
        async with start():
            assert standin.counts["sync"] == 2


async def test_a_refused_registration_is_tried_again_but_seldom(standin, start, clock):
    standin.faults["sync"].append((403, 50001))
    async with start():
        await clock.advance(3000)
        assert (standin.counts["sync"], standin.commands) == (1, [])
        await clock.advance(700)
        assert command(standin, "blackjack")


async def test_the_log_shows_how_far_the_emoji_are_also_while_discord_throttles_them(standin, start, clock, caplog):
    caplog.set_level(logging.INFO, "blackjack.ui.card_emoji")
    through, throttled = asyncio.Event(), asyncio.Event()
    through.set()
    standin.faults["upload_emoji"].extend([through] * 12 + [throttled])
    clock.patience = 0.01
    async with start():
        await until(lambda: standin.counts["upload_emoji"] == 13)
        await clock.advance(61)
        assert ("10 of 53" in caplog.text, caplog.text.count("12 of 53")) == (True, 2)
        throttled.set()
        clock.patience = None
        await clock.advance(61)
        assert "All 53" in caplog.messages[-1]
    caplog.clear()
    async with start():
        assert "emoji" not in caplog.text
