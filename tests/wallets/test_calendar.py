"""Days, weeks and monthly seasons. The clock starts at noon on Wednesday 10 March."""

from datetime import UTC, datetime

import pytest

from blackjack.moderation import closing
from blackjack.privacy import breaks
from blackjack.tables.actions import seats
from blackjack.tables.refusals import LastSeasonsTournament
from blackjack.text.amounts import read_amount
from blackjack.wallets import gifts, seasons
from blackjack.wallets.refusals import DailyClaimed
from tests.support.world import ADA, BO, CHANNEL, CY, DAY, DI, HOUR, MOD, refused


def at(month, day, hour=0):
    return datetime(2027, month, day, hour, tzinfo=UTC).timestamp()


async def go_to(world, time):
    """As if nothing were due before then."""
    world.clock.step(time - world.clock.now())
    await seasons.end_if_due(world.server)
    return len(await seasons.counted(world.server))


@pytest.mark.parametrize(("old", "new"), [(0, 18), (18, 0)])
async def test_moving_the_hour_ends_a_month_once_and_when_it_was_said_to(world, old, new):
    await world.set(daily_hour=old, monthly_seasons=True)
    await world.daily(ADA)
    await world.set(daily_hour=new)
    times = [at(4, 1, old) - 1, at(4, 1, old), at(4, 1, 23), at(5, 1, new) - 1, at(5, 1, new)]
    assert [await go_to(world, time) for time in times] == [1, 2, 2, 2, 3]


async def test_moving_the_hour_keeps_todays_board_and_its_stated_end(world, stack):
    await world.win(stack, ADA)
    assert (await world.daily(ADA)).next_at == at(3, 11)
    await world.set(daily_hour=18)
    assert await world.board("net", "today") == {ADA: 10}
    await go_to(world, at(3, 10, 19))
    with refused(DailyClaimed) as caught:
        await world.daily(ADA)
    assert caught.value.until == at(3, 11)
    await go_to(world, at(3, 11))
    claim = await world.daily(ADA)
    assert (claim.streak, claim.next_at, await world.board("net", "today")) == (2, at(3, 12, 18), {})


async def test_a_reset_and_its_undo_leave_the_months_end_alone(world):
    await world.set(monthly_seasons=True)
    await world.daily(ADA)
    await world.set(daily_hour=18)
    action = await world.reset_all()
    assert (await seasons.counted(world.server))[-1].ends_at == at(4, 1)
    await world.undo(action)
    assert (await seasons.counted(world.server))[-1].ends_at == at(4, 1)


@pytest.mark.parametrize("way_out", ["break", "ban", "stand"])
async def test_a_hand_counts_in_the_season_in_which_it_was_dealt(world, stack, way_out):
    await world.set(monthly_seasons=True)
    stack("T 7 T T")
    await world.solo(ADA, 100)
    await go_to(world, at(4, 1))
    if way_out == "break":
        await breaks.take_break(world.tables, world.caller(ADA), HOUR)
    elif way_out == "ban":
        await world.undo(await world.ban(ADA))
    else:
        await world.play(ADA, "stand")
    assert (await world.board(season=1), await world.board("net", season=1)) == ({ADA: 1100}, {ADA: 100})
    assert (await world.board("net"), await world.board("biggest"), await world.balance(ADA)) == ({}, {}, 1000)


async def test_a_buy_in_is_refunded_to_the_season_in_which_it_was_paid(world):
    await world.set(monthly_seasons=True)
    for user in (ADA, BO, CY):
        await world.enter(user, "100")
    await seats.start_tournament(world.tables, world.caller(ADA))
    await world.leave(CY)
    await go_to(world, at(4, 1))
    await world.daily(CY)
    await closing.close_tables(world.tables, world.caller(MOD), CHANNEL, "")
    assert await world.board(season=1) == {ADA: 1000, BO: 1000, CY: 1000}
    assert [await world.balance(user) for user in (ADA, CY)] == [1000, 1100]


async def test_last_seasons_lobby_takes_none_of_this_seasons_credits(world):
    await world.set(monthly_seasons=True)
    await world.enter(ADA, "100")
    await go_to(world, at(4, 1))
    with refused(LastSeasonsTournament):
        await world.enter(DI)


async def test_a_streak_counts_only_the_wins_of_its_period(world, stack):
    for _ in range(4):
        await world.win(stack, ADA)
    await go_to(world, at(3, 11))
    await world.win(stack, ADA)
    assert [await world.board("streak", period) for period in ("today", "week")] == [{ADA: 1}, {ADA: 5}]
    await go_to(world, at(3, 15))
    await world.win(stack, ADA)
    assert [await world.board("streak", period) for period in ("week", "season")] == [{ADA: 1}, {ADA: 6}]


async def test_claims_gifts_and_seasons_go_on_after_a_clock_that_was_a_year_ahead(world, clock):
    await world.set(monthly_seasons=True)
    now = clock.now()

    async def use_everything_up():
        await world.daily(ADA)
        await gifts.give(world.server, world.caller(ADA), world.caller(BO), read_amount("500"))
        await world.set_balance(ADA, 0)
        await world.rescue(ADA)
        await world.set_balance(ADA, 1000)

    await go_to(world, now + 365 * DAY)
    await use_everything_up()
    await go_to(world, now)
    await use_everything_up()
    assert (await seasons.counted(world.server))[-1].ends_at == at(4, 1)


async def test_a_clock_that_steps_back_over_midnight_gives_no_second_daily(world):
    await go_to(world, at(3, 11) + 60)
    await world.daily(ADA)
    await go_to(world, at(3, 10, 23))
    await world.daily(BO)
    for user in (ADA, BO):
        with refused(DailyClaimed):
            await world.daily(user)


async def test_undoing_a_stop_to_monthly_seasons_brings_back_the_stated_end(world):
    await world.set(monthly_seasons=True)
    await world.daily(ADA)
    await world.set(daily_hour=18)
    await go_to(world, at(4, 1, 5))
    await world.undo(await world.set(monthly_seasons=False))
    assert await go_to(world, at(4, 1, 19)) == 2
    await world.set(daily_hour=6)
    await world.undo(await world.set(monthly_seasons=False))
    assert (await seasons.counted(world.server))[-1].ends_at == at(5, 1, 18)


async def test_a_refunded_buy_in_frees_the_gift_cap_of_the_day_on_which_it_was_paid(world):
    await world.enter(ADA, "100")
    await go_to(world, at(3, 11))
    for user in (BO, CY):
        await world.enter(user, "100")
    await gifts.give(world.server, world.caller(ADA), world.caller(DI), read_amount("30"))
    await seats.start_tournament(world.tables, world.caller(ADA))
    await world.leave(CY)
    await closing.close_tables(world.tables, world.caller(MOD), CHANNEL, "")
    assert [(await world.account(user)).given for user in (ADA, BO, CY)] == [3000, 0, 0]


async def test_a_pot_that_shrinks_frees_the_gift_cap_of_those_who_stay(world):
    for user in (ADA, BO, CY):
        await world.enter(user, "100")
    await world.leave(CY)
    assert await gifts.give(world.server, world.caller(DI), world.caller(ADA), read_amount("all")) == 30_000


async def test_a_new_season_does_not_count_a_refund_to_the_last_one(world):
    await world.set(monthly_seasons=True)
    for user in (ADA, BO, CY):
        await world.enter(user, "100")
    await seats.start_tournament(world.tables, world.caller(ADA))
    await world.leave(CY)
    await world.join(CY, 10)
    await go_to(world, at(4, 1))
    assert (await world.reset_all()).old == "300000"
