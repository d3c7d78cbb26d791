import asyncio

from blackjack.moderation import members
from blackjack.moderation.refusals import TakesTooMuch
from blackjack.privacy import deletion
from blackjack.text.amounts import read_amount
from tests.support.world import ADA, BO, MOD, refused


async def test_a_wallet_above_the_ceiling_for_grants_can_still_be_lowered(world):
    await world.import_balances({ADA: 2 * 10**12})
    await members.adjust(world.server, world.caller(MOD), world.caller(ADA), read_amount("-1"), "")
    assert await world.balance(ADA) == 2 * 10**12 - 1


async def test_banning_one_deleted_account_bans_no_other_in_its_batch(world):
    for user in (ADA, BO):
        await world.set_balance(user, 70)
        await deletion.delete(world.tables, user)
    _, claim = await asyncio.gather(world.ban(ADA), world.daily(BO))
    assert claim.balance == 10_000


async def test_nothing_goes_below_zero(world):
    with refused(TakesTooMuch):
        await members.adjust(world.server, world.caller(MOD), world.caller(ADA), read_amount("-1,100"), "")
    grant = await world.set_balance(ADA, 1500)
    await world.set_balance(ADA, 20)
    assert (grant.before, grant.after) == (100_000, 150_000)
    assert (await world.undo(grant)).shortfall == 48_000
    assert await world.balance(ADA) == 0
