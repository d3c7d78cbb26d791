"""Answers that are not ready in time are deferred, and then filled in as Discord asks."""

from blackjack.ui.ask import DEFER_AFTER_SECONDS
from tests.support.process import until
from tests.support.wire import ADA, CHANNEL, SERVER


async def slowly(wire, sending):
    """Hold the database until the interaction has been deferred."""
    served, clock = wire.served, wire.clock
    async with wire.bot.casino.house.database.transaction():
        interaction = await sending
        await until(lambda: wire.bot.services.load.in_flight)
        clock.patience = 0.01
        await clock.advance(DEFER_AFTER_SECONDS + 0.1)
        await interaction.answered
    clock.patience = None
    await until(lambda: wire.served > served)
    await clock.advance()
    return interaction


async def slow_command(wire, command):
    return await slowly(wire, wire.discord.slash(ADA, SERVER, CHANNEL, command))


async def test_a_slow_table_is_still_public_and_a_slow_click_edits_it(wire, stack):
    stack("2 7 2 T 2 2")
    dealing = await slow_command(wire, "blackjack")
    [table] = dealing.followups
    click = await slowly(wire, wire.discord.click(ADA, SERVER, table, table.buttons["Hit"]))
    assert (dealing.answer_type, click.answer_type, table.private) == (5, 6, False)
    assert ("6 · bet 10" in table.text, wire.discord.counts["deprecated"]) == (True, 0)
