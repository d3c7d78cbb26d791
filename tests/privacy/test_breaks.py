from blackjack.moderation import members, new_season
from blackjack.privacy import breaks, deletion
from blackjack.wallets.refusals import (
    OnBreak,
)
from tests.support.world import ADA, DAY, MOD, refused


async def test_neither_a_reset_nor_a_deletion_lifts_a_break(world, clock):
    await breaks.take_break(world.tables, world.caller(ADA), DAY)
    await breaks.take_break(world.tables, world.caller(ADA), 1)
    await members.reset(world.tables, world.caller(MOD), world.caller(ADA), "")
    await deletion.delete(world.tables, ADA)
    await new_season.reset_all(world.tables, world.caller(MOD), "", await new_season.totals(world.tables))
    await clock.advance(DAY - 1)
    for attempt in (world.solo(ADA), world.daily(ADA)):
        with refused(OnBreak):
            await attempt
    await clock.advance(1)
    assert (await world.daily(ADA)).balance == 110_000
