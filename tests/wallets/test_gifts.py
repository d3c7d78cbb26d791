from blackjack.wallets.refusals import (
    GiftsOff,
    GiftToSelf,
    GiveCap,
    ReceiveCap,
    RescueNotGiven,
    Short,
)
from tests.support.world import ADA, BO, CY, DAY, DI, refused


async def test_credits_on_the_table_cannot_be_given_and_arrivals_are_kept(world, stack):
    await world.set_balance(ADA, 100)
    stack("T 7 T T")
    await world.solo(ADA, "all")
    with refused(Short):
        await world.give(ADA, BO, 50)
    await world.give(BO, ADA, "7.50")
    await world.daily(ADA)
    await world.play(ADA, "stand")
    assert await world.balance(ADA) == 307.5


async def test_gifts_are_capped_on_both_sides_and_are_never_winnings(world, clock):
    with refused(GiftToSelf):
        await world.give(ADA, ADA, 5)
    with refused(GiveCap):
        await world.give(ADA, BO, 501)
    await world.give(1, ADA, 400)
    assert await world.give(2, ADA, "all") == 10_000
    for spare in (3, 4, 5):
        with refused(ReceiveCap):
            await world.give(spare, ADA, 1)
    await clock.advance(DAY)
    await world.give(3, ADA, 1)
    assert (await world.balance(ADA), await world.board("net")) == (1501, {})
    await world.set(gifts=False)
    with refused(GiftsOff):
        await world.give(3, ADA, 1)


async def test_gifts_reach_each_limit_to_the_hundredth_and_no_further(world):
    await world.give(ADA, BO, "0.01")
    assert await world.give(ADA, BO, "all") == 49_999
    with refused(GiveCap):
        await world.give(ADA, CY, "0.01")
    with refused(ReceiveCap):
        await world.give(CY, BO, "0.01")

    await world.set_balance(DI, 2)
    await world.rescue(DI)
    assert await world.give(DI, CY, "all") == 200
    with refused(RescueNotGiven):
        await world.give(DI, CY, "0.01")


async def test_a_gift_costs_the_sender_what_the_receiver_gets(world):
    await world.give(ADA, BO, "12.50")
    assert [await world.balance(user) for user in (ADA, BO)] == [987.5, 1012.5]
