"""A solo table that its player, or the server, has made private. It never reaches the channel."""

import asyncio
import json
from collections import Counter

import pytest

from blackjack.privacy.export import export_own_data
from tests.support.payloads import MODERATOR_ID
from tests.support.players import balance, totals
from tests.support.process import until
from tests.support.standin import DROPPED, StandIn
from tests.support.wire import ADA, CHANNEL, SERVER, open_wire

LONG_HAND = "2 7 2 T 2 2 A A A A"
DEALER_DRAWS_THREE = "T 2 9 3 4 4 4"
NATURAL = "A 6 K 9"


class Channel:
    """Notes each table that is drawn in public from now on."""

    def __init__(self, wire):
        self.tables = []
        wire.discord.on_frame = self._see

    def _see(self, message):
        if message["embeds"] and not message.private:
            self.tables.append(message.text)


@pytest.fixture
def channel(wire):
    watched = Channel(wire)
    yield watched
    assert watched.tables == []


async def change(wire, setting, value):
    await wire.slash(MODERATOR_ID, "mod settings", setting=setting, value=value)


async def deal_privately(wire):
    return (await wire.slash(ADA, "blackjack", bet="100", private=True)).message


def live(wire):
    return [message for message in wire.discord.messages.values() if "Hit" in message.buttons]


async def test_it_costs_what_a_public_table_does(wire, stack, clock, channel, no_warnings):
    stack("T 2 5 3 4 4 4 4")
    table = await deal_privately(wire)
    for label in ("Hit", "Stand"):
        await clock.advance(1)
        await wire.click(ADA, table, label)
    await clock.advance(5)
    assert (list(wire.discord.messages.values()), table.private, balance(table)) == ([table], True, 1100)
    assert wire.discord.counts == Counter({"requests": 6, 200: 6, "callback": 3, "token_edit": 3})


async def test_it_is_remembered_across_restarts_and_is_in_the_export(
    sqlite_url, clock, inline_worker, monkeypatch, stack
):
    stack(LONG_HAND)
    async with StandIn(rate_limits=False, now=clock.monotonic) as standin:
        async with open_wire(sqlite_url, clock, monkeypatch, standin) as wire:
            channel, table = Channel(wire), await deal_privately(wire)
        clock.stopped = False
        async with open_wire(sqlite_url, clock, monkeypatch, standin) as wire:
            await wire.click(ADA, table, "Hit")
            assert totals(table) == [6]
            await clock.advance(300)
            assert (await wire.deal()).private
            [exported] = [part async for part in export_own_data(wire.bot.servers.tables_of(SERVER), ADA)]
    assert (json.loads(exported)["account"]["plays_privately"], channel.tables) == (True, [])


async def test_the_servers_rule_overrules_a_player(wire, stack, channel):
    await change(wire, "private_solo", "on")
    stack(LONG_HAND)
    answer = await wire.slash(ADA, "blackjack", private=False)
    assert (answer.message.private, "always private" in answer.followups[0].text, wire.public()) == (True, True, [])


async def test_a_player_switches_in_mid_hand_both_ways(wire, stack, clock, no_warnings):
    stack(LONG_HAND)
    await wire.deal()
    for hits, private in enumerate((True, False, True), 1):
        table = (await wire.slash(ADA, "blackjack", private=private)).message
        await clock.advance(2)
        await wire.click(ADA, table, "Hit")
        assert (list(wire.discord.messages.values()), table.private, len(totals(table))) == ([table], private, 1)
        assert table.text.splitlines()[3].count("<:") == 2 + hits
    assert (await wire.wallet(), wire.discord.counts["bot_token"]) == ((900, 100), 0)


@pytest.mark.parametrize("how", ["click", "command", "timeout"])
async def test_the_rule_takes_an_open_hand_out_of_the_channel(wire, stack, clock, how, no_warnings):
    stack(LONG_HAND)
    public = await wire.deal()
    await change(wire, "private_solo", "on")
    channel = Channel(wire)
    if how != "timeout":
        answer = await (wire.click(ADA, public, "Hit") if how == "click" else wire.slash(ADA, "hit"))
        assert (answer.message.private, totals(answer.message)) == (True, [6])
    await clock.advance(130)
    assert (channel.tables, wire.public(), (await wire.wallet())[1]) == ([], [], 0)


async def test_an_open_hand_plays_on_when_the_rule_is_lifted(wire, stack, clock, no_warnings):
    await change(wire, "private_solo", "on")
    stack(LONG_HAND)
    private = await wire.deal()
    await change(wire, "private_solo", "off")
    await wire.click(ADA, private, "Hit")
    assert (totals(private), wire.public()) == ([6], [])
    public = (await wire.slash(ADA, "hit")).message
    assert (live(wire), public.private, totals(public)) == ([public], False, [8])


async def test_moves_by_command_keep_one_private_table(wire, stack, clock, channel, no_warnings):
    stack(LONG_HAND)
    await deal_privately(wire)
    served = wire.served
    for _ in range(2):
        await wire.discord.slash(ADA, SERVER, CHANNEL, "hit")
    await until(lambda: wire.served == served + 2)
    await clock.advance()
    assert [totals(table) for table in wire.discord.messages.values()] == [[8]]
    table = (await wire.slash(ADA, "stand")).message
    await clock.advance(5)
    assert (list(wire.discord.messages.values()), balance(table), "Deal 100" in table.buttons) == ([table], 900, True)


@pytest.mark.parametrize("pause", [5, 4000])
@pytest.mark.parametrize("label", ["Deal 100", "+"])
async def test_an_old_public_button_is_answered_privately(wire, stack, clock, label, pause, no_warnings):
    stack(NATURAL)
    stack(NATURAL)
    public = await wire.deal()
    channel = Channel(wire)
    await deal_privately(wire)
    wire.discord.ahead_seconds = pause
    await clock.advance(pause)
    answer = await wire.click(ADA, public, label)
    await clock.advance(130)
    assert (answer.answer_type, answer.message.private, channel.tables, wire.public()) == (4, True, [], [public])


async def test_it_outlives_its_token_without_the_channel(wire, stack, clock, channel, no_warnings):
    await change(wire, "solo_turn_seconds", "1200")
    stack("T 7 T T")
    table = await deal_privately(wire)
    await clock.advance(1210)
    assert (await wire.wallet(), wire.discord.counts["token_edit"]) == ((1100, 0), 0)
    await wire.click(ADA, table, "Hit")
    assert (balance(table), wire.discord.counts["bot_token"]) == (1100, 0)


@pytest.mark.parametrize("fault", [(404, 10008), (401, 50027), (400, 30046), DROPPED])
@pytest.mark.parametrize("route", ["callback", "token_edit"])
async def test_no_fault_sends_it_to_the_channel(wire, stack, clock, channel, route, fault):
    stack(DEALER_DRAWS_THREE)
    stack(LONG_HAND)
    wire.fail(route, *[fault] * 20)
    await deal_privately(wire)
    await wire.slash(ADA, "stand")
    await clock.advance(30)
    wire.discord.faults.clear()
    assert (await wire.wallet(), (await wire.deal()).private) == ((1100, 0), True)
    assert (wire.public(), wire.discord.counts["bot_token"]) == ([], 0)


async def test_a_failed_edit_does_not_leave_it_without_buttons(wire, stack, clock, channel):
    stack(DEALER_DRAWS_THREE)
    table = await deal_privately(wire)
    await wire.click(ADA, table, "Stand")
    wire.fail("token_edit", DROPPED, DROPPED)
    await clock.advance(10)
    assert "Deal 100" in table.buttons


@pytest.mark.parametrize("how", ["click", "command"])
async def test_a_late_answer_is_redrawn_by_the_earlier_token(wire, stack, channel, how):
    stack(LONG_HAND)
    table = await deal_privately(wire)
    wire.fail("callback", (404, 10062))
    await (wire.click(ADA, table, "Hit") if how == "click" else wire.slash(ADA, "hit"))
    assert (live(wire), totals(table)) == ([table], [6])


async def test_an_edit_that_hangs_does_not_hold_up_the_next_round(wire, stack, clock, channel):
    stack("T 7 T T")
    stack(DEALER_DRAWS_THREE)
    table, release = await deal_privately(wire), asyncio.Event()
    clock.patience = 0.1
    wire.fail("token_edit", release)
    await clock.advance(121)
    for label in ("Stand", "Deal 100", "Stand"):
        await wire.click(ADA, table, label)
        await clock.advance(3)
    await until(lambda: balance(table) == 1200)
    release.set()
    clock.patience = None
    await clock.advance()
    assert balance(table) == 1200


async def test_automod_gets_it_without_names(wire, stack, channel):
    stack(LONG_HAND)
    wire.fail("callback", (400, 200000))
    table = await deal_privately(wire)
    assert (table.private, totals(table), "player" in table.text) == (True, [4], False)


async def test_a_public_table_that_lands_after_the_switch_is_taken_down(wire, stack, clock):
    stack(LONG_HAND)
    release = asyncio.Event()
    wire.fail("callback", release)
    await wire.discord.slash(ADA, SERVER, CHANNEL, "blackjack")
    await until(lambda: wire.discord.counts["callback"])
    private = (await wire.slash(ADA, "blackjack", private=True)).message
    release.set()
    await until(lambda: wire.served == 2)
    await clock.advance(2)
    assert list(wire.discord.messages.values()) == [private]
