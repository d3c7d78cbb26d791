"""Answers that are not ready in time are deferred, and then filled in as Discord asks."""

import asyncio

import pytest

from blackjack.ui.delivery.reply import DEFER_AFTER_SECONDS
from blackjack.worker.pool import Worker
from tests.support.payloads import MODERATOR_ID, User
from tests.support.players import totals
from tests.support.process import until
from tests.support.wire import ADA, CHANNEL, SERVER


async def until_deferred(wire, interaction):
    await until(lambda: wire.bot.context.outbox.load.in_flight)
    wire.clock.patience = 0.01
    await wire.clock.advance(DEFER_AFTER_SECONDS + 0.1)
    wire.clock.patience = None
    await interaction.answered


async def slowly(wire, sending):
    """Hold the database until the interaction has been deferred."""
    served = wire.served
    async with wire.bot.servers.runtime.database.transaction():
        interaction = await sending
        await until_deferred(wire, interaction)
    await until(lambda: wire.served > served)
    await wire.clock.advance()
    return interaction


async def slow_command(wire, command):
    return await slowly(wire, wire.discord.slash(ADA, SERVER, CHANNEL, command))


async def test_a_slow_table_is_still_public_and_a_slow_click_edits_it(wire, stack):
    stack("2 7 2 T 2 2")
    dealing = await slow_command(wire, "blackjack")
    [table] = dealing.followups
    click = await slowly(wire, wire.discord.click(ADA, SERVER, table, table.buttons["Hit"]))
    assert (dealing.answer_type, click.answer_type, table.private) == (5, 6, False)
    assert (totals(table), wire.discord.counts["deprecated"]) == ([6], 0)


@pytest.mark.parametrize(("claimed", "shown"), [(False, "1,100"), (True, "You have had")])
async def test_a_slow_private_answer_or_refusal_is_an_edit(wire, claimed, shown):
    if claimed:
        await wire.slash(ADA, "daily")
    answer = await slow_command(wire, "daily")
    assert (answer.answer_type, answer.message.private, shown in answer.message.text) == (5, True, True)
    assert wire.discord.counts["followup"] == 0


async def test_a_slow_answer_carries_its_file(wire, monkeypatch):
    ready = asyncio.Event()

    async def slow_job(_worker, _job, *_arguments, **_options):
        await ready.wait()
        return dict.fromkeys(("hard", "soft", "pairs"), b"picture")

    monkeypatch.setattr(Worker, "run", slow_job)
    answer = await wire.discord.slash(ADA, SERVER, CHANNEL, "strategy")
    await until_deferred(wire, answer)
    ready.set()
    await until(lambda: wire.served)
    assert (answer.message["files"], wire.discord.counts["followup"]) == ([len(b"picture")] * 3, 0)


async def test_a_slow_clicks_refusal_leaves_the_table_alone(wire, stack):
    stack("A 6 K 9")
    table = await wire.deal()
    await wire.slash(MODERATOR_ID, "mod ban", member=User(ADA))
    await wire.clock.advance(5)
    shown, [deal] = table.text, [id for label, id in table.buttons.items() if label.startswith("Deal")]
    click = await slowly(wire, wire.discord.click(ADA, SERVER, table, deal))
    assert ([message.private for message in click.followups], table.text) == ([True], shown)
