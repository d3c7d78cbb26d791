from blackjack.moderation import closing
from tests.support.world import ADA, BO, CHANNEL, MOD


async def test_closing_tables_leaves_other_channels_alone(world):
    await world.join(ADA, 100)
    await world.join(BO, 100, channel=5)
    await closing.close_tables(world.tables, world.caller(MOD), CHANNEL, "")
    assert [await world.balance(user) for user in (ADA, BO)] == [1000, 900]
