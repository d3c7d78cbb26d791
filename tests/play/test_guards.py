"""Rules about credits that nothing else would miss: the books balance whether or not they hold."""

import asyncio

import pytest

from blackjack.play import economy, games, moderation, privacy, seasons
from blackjack.play.refusals import Why
from tests.support.world import ADA, BO, CHANNEL, CY, DI, MOD, refused

DAY = 86_400


def rescue(world, user):
    return economy.rescue(world.room, world.caller(user))


def give(world, sender, receiver, amount):
    return economy.give(world.room, world.caller(sender), world.caller(receiver), str(amount))


async def enter(world, *users, buy_in="100"):
    for user in users:
        await games.enter_tournament(world.room, world.caller(user), buy_in, 1)


async def test_there_is_no_rescue_with_a_stake_out(world):
    await world.set_balance(ADA, 100)
    await world.join(ADA, 100)
    with refused(Why.RESCUE_NOT_NEEDED):
        await rescue(world, ADA)


async def test_there_is_no_rescue_for_one_who_has_exactly_the_smallest_bet(world):
    await world.set_balance(ADA, 5)
    with refused(Why.RESCUE_NOT_NEEDED):
        await rescue(world, ADA)
    await world.join(ADA, 5)


async def test_rescue_credits_cover_the_smallest_bet(world):
    await world.set(min_bet=200)
    await world.set_balance(ADA, 30)
    await rescue(world, ADA)
    assert await world.balance(ADA) == 200


@pytest.mark.parametrize(("since", "balance"), [("delete", 0), ("reset", 1000)])
async def test_a_forfeited_buy_in_is_not_refunded_to_an_account_deleted_or_reset_since(world, since, balance):
    await enter(world, ADA, BO, CY, DI)
    await games.start_tournament(world.room, world.caller(ADA))
    await games.leave(world.room, CY)
    await games.leave(world.room, DI)
    await (privacy.delete(world.room, CY) if since == "delete" else world.reset(CY))
    await moderation.close_tables(world.room, world.caller(MOD), CHANNEL, "")
    assert [await world.balance(user) for user in (ADA, CY, DI)] == [1000, balance, 1000]


async def test_room_kept_for_a_prize_is_freed_with_the_buy_in(world):
    await enter(world, ADA, BO, buy_in="250")
    with refused(Why.RECEIVE_CAP):
        await give(world, CY, ADA, 1)
    await games.leave(world.room, ADA)
    assert await give(world, CY, ADA, 500) == 50_000


async def test_no_bet_comes_from_last_seasons_wallet(world, stack, clock):
    await world.set(monthly_seasons=True)
    await world.set_balance(ADA, 8000)
    stack("T 7 T T")
    await world.shared_round(ADA, bet=100)
    clock.step(22 * DAY)
    await seasons.end_if_due(world.room)
    with refused(Why.SEASON_ENDING):
        await world.join(ADA, 500)
    await world.play(ADA, "stand")
    await world.join(ADA, 500)
    assert await world.balance(ADA) == 500


async def test_nothing_begins_while_a_reset_takes_in_every_table(world):
    acting = asyncio.create_task(world.reset_all())
    while not (world.room.paused or acting.done()):
        await asyncio.sleep(0)
    attempts = [world.join(ADA), enter(world, BO), economy.daily(world.room, world.caller(CY))]
    results = await asyncio.gather(*attempts, give(world, DI, ADA, 5), return_exceptions=True)
    assert [getattr(result, "why", result) for result in results] == [Why.SERVER_BUSY] * 4
    await acting
    await world.join(ADA, 100)
    assert await world.balance(ADA) == 900
