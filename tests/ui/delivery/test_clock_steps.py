"""The host's wall clock steps, and Discord's does not."""

import itertools

import pytest

from tests.support.payloads import MODERATOR_ID
from tests.support.players import balance
from tests.support.process import until
from tests.support.wire import ADA, CHANNEL, SERVER


async def burst(wire, size):
    """So many commands within a second that the bot judges how late they are. Returns how many it answered."""
    asked = [await wire.discord.slash(ADA, SERVER, CHANNEL, "help") for _ in range(size)]
    await until(lambda: all(interaction.answer_type for interaction in asked), 10)
    return sum(interaction.answer_type == 4 for interaction in asked)


async def test_a_step_forward_under_load_is_not_taken_for_a_backlog(wire, clock):
    # Ids are made from the real time, which would otherwise run on while the bot's clock stands still.
    ids = itertools.count(wire.discord.new_id())
    wire.discord.new_id = lambda: next(ids)
    await burst(wire, 110)
    clock.step(10)
    assert await burst(wire, 150) == 150


async def test_a_step_back_does_not_hold_up_posts(wire, clock):
    log = await wire.add_channel("log")
    await wire.slash(MODERATOR_ID, "mod settings", setting="log_channel", value=str(log.id))
    clock.step(-3600)
    await wire.slash(MODERATOR_ID, "mod settings", setting="hints", value="off")
    await clock.advance(1)
    assert wire.discord.counts["channel_post"] == 2


@pytest.mark.parametrize(("step", "turn_seconds", "route"), [(3600, 120, "token_edit"), (-3600, 1200, "channel_edit")])
async def test_a_step_does_not_change_how_long_a_token_is_used(wire, stack, clock, step, turn_seconds, route):
    await wire.slash(MODERATOR_ID, "mod settings", setting="solo_turn_seconds", value=str(turn_seconds))
    stack("T 7 T T")
    table = await wire.deal()
    clock.step(step)
    await clock.advance(turn_seconds + 1)
    edits = {name: wire.discord.counts[name] for name in ("token_edit", "channel_edit") if wire.discord.counts[name]}
    assert (balance(table), edits) == (1100, {route: 1})
