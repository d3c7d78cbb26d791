"""The stand-in refuses, hides and carries what Discord does. Other tests rely on that."""

import pytest
from discord import Permissions

from tests.support.standin import StaleClick
from tests.support.wire import ADA, SERVER


async def test_a_click_on_an_id_that_the_message_no_longer_has_never_reaches_the_bot(wire, stack):
    stack("2 7 2 T 2 2")
    table = await wire.deal()
    hit = table.buttons["Hit"]
    await wire.click(ADA, table, hit)
    with pytest.raises(StaleClick):
        await wire.click(ADA, table, hit)
    assert len(wire.discord.interactions) == 2


async def test_a_channel_that_the_bot_cannot_view_has_no_name(wire):
    channel = await wire.add_channel("staff", rights=Permissions.none())
    await wire.slash(ADA, "balance")
    assert wire.bot.get_guild(SERVER).get_channel(channel.id).name == "___hidden___"


async def test_a_form_is_opened_and_filled_in(wire, stack, clock):
    stack("A 6 K 9")
    table = await wire.deal()
    await clock.advance(5)
    await wire.submit(await wire.click(ADA, table, "Change bet"), "35")
    assert "Deal 35" in table.buttons
