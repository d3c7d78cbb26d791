from blackjack.moderation import closing
from blackjack.privacy import deletion
from blackjack.wallets.refusals import (
    Broke,
    DailyClaimed,
    RescueNotGiven,
    RescueNotNeeded,
    RescueOff,
    RescueWait,
    WayBack,
)
from tests.support.world import ADA, BO, DAY, MOD, refused


async def test_the_daily_renews_at_the_servers_hour_and_outlasts_a_restart(world, clock):
    await world.set(daily_hour=18)
    claim = await world.daily(ADA)
    await world.restart()
    with refused(DailyClaimed) as caught:
        await world.daily(ADA)
    assert caught.value.until == claim.next_at == clock.now() + 6 * 3600
    amounts = []
    for days in (0.25, 1, 1, 1, 1, 1, 2):
        await clock.advance(days * DAY)
        amounts.append((await world.daily(ADA)).amount // 100)
    assert amounts == [110, 120, 130, 140, 150, 150, 100]


async def test_rescue_credits_are_for_the_broke_and_cannot_be_passed_on(world, clock):
    with refused(RescueNotNeeded):
        await world.rescue(ADA)
    await world.set_balance(ADA, 2)
    with refused(Broke) as caught:
        await world.solo(ADA)
    assert caught.value.daily == caught.value.rescue == WayBack(opens_at=None)
    await world.rescue(ADA)
    await world.join(ADA, 50)
    await clock.advance(1)
    await closing.close_tables(world.tables, world.caller(MOD), 77, "")
    with refused(RescueNotGiven):
        await world.give(ADA, BO, 3)
    assert (await world.account(ADA)).net == 0
    await world.set_balance(ADA, 0)
    with refused(RescueWait):
        await world.rescue(ADA)


async def use_up_rescues(world, count):
    for _ in range(count):
        await world.set_balance(ADA, 1)
        await world.rescue(ADA)
        world.clock.step(900)
    await world.set_balance(ADA, 1)


async def test_there_are_three_rescues_a_day_whatever_becomes_of_the_account(world, clock):
    midnight = clock.now() + DAY / 2
    await use_up_rescues(world, 3)
    assert (await ways_back(world, ADA))[1] == WayBack(midnight)
    await world.reset(ADA)
    await deletion.delete(world.tables, ADA)
    with refused(RescueWait) as caught:
        await world.rescue(ADA)
    assert caught.value.until == midnight
    clock.step(DAY / 2)
    await world.rescue(ADA)
    clock.step(900)
    await use_up_rescues(world, 2)
    with refused(RescueWait):
        await world.rescue(ADA)


async def test_the_number_of_rescues_is_a_setting(world):
    await world.set(rescues_per_day=1)
    await use_up_rescues(world, 1)
    with refused(RescueWait):
        await world.rescue(ADA)
    await world.set(rescues_per_day=2)
    await world.rescue(ADA)
    await world.set(rescues_per_day=0)
    with refused(RescueOff):
        await world.rescue(ADA)


async def ways_back(world, user):
    with refused(Broke) as caught:
        await world.join(user)
    return caught.value.daily, caught.value.rescue


async def test_there_is_no_rescue_with_a_stake_out(world):
    await world.set_balance(ADA, 100)
    await world.join(ADA, 100)
    with refused(RescueNotNeeded):
        await world.rescue(ADA)


async def test_there_is_no_rescue_for_one_who_has_exactly_the_smallest_bet(world):
    await world.set_balance(ADA, 5)
    with refused(RescueNotNeeded):
        await world.rescue(ADA)
    await world.join(ADA, 5)


async def test_rescue_credits_cover_the_smallest_bet(world):
    await world.set(min_bet=200)
    await world.set_balance(ADA, 30)
    await world.rescue(ADA)
    assert await world.balance(ADA) == 200


async def test_a_broke_player_is_told_when_each_way_back_opens(world, clock):
    await world.set_balance(ADA, 0)
    await world.rescue(ADA)
    claim = await world.daily(ADA)
    await world.set_balance(ADA, 0)
    assert await ways_back(world, ADA) == (WayBack(claim.next_at), WayBack(clock.now() + 900))
    await clock.advance(899)
    with refused(RescueWait):
        await world.rescue(ADA)
    await clock.advance(1)
    assert await ways_back(world, ADA) == (WayBack(claim.next_at), WayBack(None))
    assert (await world.rescue(ADA)).balance == 5000
    await world.set_balance(ADA, 0)
    await world.set(daily_credits=0, rescue_credits=0)
    assert await ways_back(world, ADA) == (None, None)


async def test_a_daily_claimed_in_a_days_first_second_counts_once_and_for_the_streak(world, clock):
    clock.step(DAY / 2)
    await world.daily(ADA)
    with refused(DailyClaimed):
        await world.daily(ADA)
    clock.step(DAY)
    assert (await world.daily(ADA)).streak == 2


async def test_a_streaks_bonus_is_rounded_down_to_whole_credits(world, clock):
    await world.set(daily_credits=25)
    await world.daily(ADA)
    clock.step(DAY)
    assert (await world.daily(ADA)).amount == 2700
