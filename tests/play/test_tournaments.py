import pytest

from blackjack.play import economy, games, moderation, privacy
from blackjack.play.refusals import Why
from blackjack.play.state import Stage
from tests.support.world import ADA, BO, CHANNEL, CY, DI, MOD, refused


async def enter(world, *users, buy_in="100", hands=1, start=True):
    for user in users:
        table = await games.enter_tournament(world.room, world.caller(user), buy_in, hands)
    if start:
        await games.start_tournament(world.room, world.caller(users[0]))
    return table


def bet(world, user, chips):
    return games.bet(world.room, world.caller(user), f"t{CHANNEL}", str(chips))


async def balances(world, *users):
    return [await world.balance(user) for user in users]


async def test_a_tie_splits_the_pot_to_the_hundredth_and_idlers_bet_the_minimum(world, stack, clock):
    stack("T T T 7 T T T T")
    table = await enter(world, ADA, BO, CY, buy_in="10.01")
    await bet(world, ADA, 50)
    await world.restart()
    await bet(world, BO, 50)
    await clock.advance(30)
    table = world.room.table_of(ADA)
    assert table.state.record.deal.bets == (5000, 5000, 1000)
    with refused(Why.NO_HINTS_IN_TOURNAMENTS):
        games.hint(world.room, table, ADA)
    await clock.advance(30)
    assert await balances(world, ADA, BO, CY) == [1005.01, 1005, 989.99]
    account = await world.account(ADA)
    assert (account.net, account.hands, account.given, account.received) == (0, 0, 1001, 1502)


async def test_too_few_entrants_are_refunded(world, clock):
    table = await enter(world, ADA, start=False)
    with refused(Why.TOO_FEW_ENTRANTS):
        await games.start_tournament(world.room, world.caller(ADA))
    await clock.advance(60)
    account = await world.account(ADA)
    assert (table.state.tournament.stage, account.balance, account.given) == (Stage.CANCELLED, 100_000, 0)


@pytest.mark.parametrize("closed", [False, True])
async def test_leaving_forfeits_unless_a_moderator_closes_it(world, stack, closed):
    stack("T T 7 T 6 T")
    await enter(world, ADA, BO, CY)
    await games.leave(world.room, CY)
    await bet(world, ADA, 10)
    await bet(world, BO, 10)
    if closed:
        await moderation.close_tables(world.room, world.caller(MOD), CHANNEL, "")
    else:
        await world.play(ADA, "stand")
        await world.play(BO, "stand")
    assert await balances(world, ADA, BO, CY) == ([1000] * 3 if closed else [1200, 900, 900])


async def test_the_gift_caps_are_checked_at_entry_and_kept_free(world):
    with refused(Why.BUY_IN_OVER_CAP) as caught:
        await enter(world, ADA, buy_in="300")
    assert caught.value.data["highest"] == 25_000
    table = await enter(world, ADA, BO, buy_in="200", start=False)
    assert table.state.tournament.places == 2
    with refused(Why.PRIZE_OVER_CAP):
        await enter(world, CY, buy_in="200")
    with refused(Why.RECEIVE_CAP):
        await economy.give(world.room, world.caller(DI), world.caller(ADA), "101")
    with refused(Why.PLAYING_ELSEWHERE):
        await world.solo(ADA)
    assert await balances(world, ADA, CY) == [800, 1000]


async def test_chips_limit_a_double(world, stack):
    stack("8 T 7 8 9 T 3")
    await enter(world, ADA, BO, hands=2)
    await bet(world, ADA, 500)
    await bet(world, BO, 10)
    await world.play(ADA, "split")
    with refused(Why.SHORT_OF_CHIPS):
        await world.play(ADA, "double")


@pytest.mark.parametrize("cards_out", [False, True])
async def test_a_tournament_that_nobody_can_reach_ends_on_the_standings(world, stack, clock, cards_out):
    stack("T T 7 T 6 T")
    stack("T T 7 8 8 T")
    table = await enter(world, ADA, BO, hands=5)
    await bet(world, ADA, 100)
    await bet(world, BO, 100)
    await clock.advance(31)
    if cards_out:
        await clock.advance(30)
        assert table.state.live
    await world.room.close_table(table)
    assert (await balances(world, ADA, BO), table.state.tournament.stage) == ([1100, 900], Stage.FINISHED)


async def test_a_lobby_that_nobody_can_reach_is_refunded(world):
    await world.room.close_table(await enter(world, ADA, BO, start=False))
    assert await balances(world, ADA, BO) == [1000, 1000]


async def test_when_everyone_leaves_the_last_one_takes_the_pot(world, stack):
    stack("T T 7 T 6 T")
    await enter(world, ADA, BO, hands=5)
    await bet(world, ADA, 10)
    await bet(world, BO, 10)
    await games.leave(world.room, BO)
    await games.leave(world.room, ADA)
    assert await balances(world, ADA, BO) == [1100, 900]


async def test_leaving_in_mid_hand_and_then_deleting_erases_the_name(world, stack):
    user = 987654321987654321
    stack("T T T 7 T T T T")
    await enter(world, user, BO, CY, hands=5)
    for entrant in (user, BO, CY):
        await bet(world, entrant, 10)
    await games.leave(world.room, user)
    await world.play(BO, "stand")
    await world.play(CY, "stand")
    await privacy.delete(world.room, user)
    assert str(user) not in await world.everything_stored()
    assert f"user{BO}" in str((await world.house.records.table(world.room.server_id, f"t{CHANNEL}")).state)
