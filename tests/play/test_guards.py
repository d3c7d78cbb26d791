"""Rules about credits that nothing else would miss: the books balance whether or not they hold."""

import asyncio
from datetime import UTC, datetime

import pytest

from blackjack.core.refusals import ServerBusy
from blackjack.moderation import closing, imports, members
from blackjack.moderation.sheets import Balance
from blackjack.privacy import deletion
from blackjack.tables import actions
from blackjack.tables.refusals import BetAtLimit
from blackjack.text.amounts import read_amount
from blackjack.wallets import claims, gifts, seasons
from blackjack.wallets.refusals import (
    Broke,
    CannotReceive,
    DailyClaimed,
    GiveCap,
    ReceiveCap,
    RescueNotGiven,
    RescueNotNeeded,
    RescueWait,
    SeasonEnding,
    WayBack,
)
from tests.support.world import ADA, BO, CHANNEL, CY, DI, MOD, refused

DAY = 86_400


def rescue(world, user):
    return claims.rescue(world.server, world.caller(user))


def give(world, sender, receiver, amount):
    return gifts.give(world.server, world.caller(sender), world.caller(receiver), read_amount(str(amount)))


async def enter(world, *users, buy_in="100"):
    for user in users:
        await world.enter(user, buy_in, 1)


async def test_there_is_no_rescue_with_a_stake_out(world):
    await world.set_balance(ADA, 100)
    await world.join(ADA, 100)
    with refused(RescueNotNeeded):
        await rescue(world, ADA)


async def test_there_is_no_rescue_for_one_who_has_exactly_the_smallest_bet(world):
    await world.set_balance(ADA, 5)
    with refused(RescueNotNeeded):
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
    await actions.start_tournament(world.tables, world.caller(ADA))
    await world.leave(CY)
    await world.leave(DI)
    await (deletion.delete(world.tables, CY) if since == "delete" else world.reset(CY))
    await closing.close_tables(world.tables, world.caller(MOD), CHANNEL, "")
    assert [await world.balance(user) for user in (ADA, CY, DI)] == [1000, balance, 1000]


async def test_room_kept_for_a_prize_is_freed_with_the_buy_in(world):
    await enter(world, ADA, BO, buy_in="250")
    with refused(ReceiveCap):
        await give(world, CY, ADA, 1)
    await world.leave(ADA)
    assert await give(world, CY, ADA, 500) == 50_000


async def test_no_bet_comes_from_last_seasons_wallet(world, stack, clock):
    await world.set(monthly_seasons=True)
    await world.set_balance(ADA, 8000)
    stack("T 7 T T")
    await world.shared_round(ADA, bet=100)
    clock.step(22 * DAY)
    await seasons.end_if_due(world.server)
    with refused(SeasonEnding):
        await world.join(ADA, 500)
    await world.play(ADA, "stand")
    await world.join(ADA, 500)
    assert await world.balance(ADA) == 500


async def test_nothing_begins_while_a_reset_takes_in_every_table(world):
    acting = asyncio.create_task(world.reset_all())
    while not (world.server.paused or acting.done()):
        await asyncio.sleep(0)
    attempts = [world.join(ADA), enter(world, BO), claims.daily(world.server, world.caller(CY))]
    results = await asyncio.gather(*attempts, give(world, DI, ADA, 5), return_exceptions=True)
    assert [type(result) for result in results] == [ServerBusy] * 4
    await acting
    await world.join(ADA, 100)
    assert await world.balance(ADA) == 900


async def ways_back(world, user):
    with refused(Broke) as caught:
        await world.join(user)
    return caught.value.daily, caught.value.rescue


async def test_a_broke_player_is_told_when_each_way_back_opens(world, clock):
    await world.set_balance(ADA, 0)
    await rescue(world, ADA)
    claim = await claims.daily(world.server, world.caller(ADA))
    await world.set_balance(ADA, 0)
    assert await ways_back(world, ADA) == (WayBack(claim.next_at), WayBack(clock.now() + 900))
    await clock.advance(899)
    with refused(RescueWait):
        await rescue(world, ADA)
    await clock.advance(1)
    assert await ways_back(world, ADA) == (WayBack(claim.next_at), WayBack(None))
    assert (await rescue(world, ADA)).balance == 5000
    await world.set_balance(ADA, 0)
    await world.set(daily_credits=0, rescue_credits=0)
    assert await ways_back(world, ADA) == (None, None)


async def test_a_daily_claimed_in_a_days_first_second_counts_once_and_for_the_streak(world, clock):
    clock.step(DAY / 2)
    await claims.daily(world.server, world.caller(ADA))
    with refused(DailyClaimed):
        await claims.daily(world.server, world.caller(ADA))
    clock.step(DAY)
    assert (await claims.daily(world.server, world.caller(ADA))).streak == 2


async def test_gifts_reach_each_limit_to_the_hundredth_and_no_further(world):
    await give(world, ADA, BO, "0.01")
    assert await give(world, ADA, BO, "all") == 49_999
    with refused(GiveCap):
        await give(world, ADA, CY, "0.01")
    with refused(ReceiveCap):
        await give(world, CY, BO, "0.01")

    await world.set_balance(DI, 2)
    await rescue(world, DI)
    assert await give(world, DI, CY, "all") == 200
    with refused(RescueNotGiven):
        await give(world, DI, CY, "0.01")


@pytest.mark.parametrize("bet", [5, 500])
async def test_a_usual_bet_may_be_at_a_limit_and_all_that_one_has(world, bet):
    await world.set_balance(ADA, bet)
    await actions.choose_bet(world.tables, world.caller(ADA), f"c{CHANNEL}", read_amount(str(bet)))
    await world.join(ADA)
    assert await world.balance(ADA) == 0


async def test_a_changed_bet_replaces_the_one_already_placed(world):
    table = await world.join(ADA, 100)
    for bet in ("200", "30"):
        await actions.choose_bet(world.tables, world.caller(ADA), table.key, read_amount(bet))
    account = await world.account(ADA)
    assert (account.balance, account.held) == (97_000, 3000)


async def test_the_bet_steps_through_round_numbers_within_the_limits_and_the_wallet(world, stack):
    await world.win(stack, ADA, 10)
    await world.set_balance(ADA, 120.5)
    for up, expected in ((True, [15, 20, 25, 30, 50, 75, 100, 120]), (False, [100, 75, 50, 30, 25, 20, 15, 10, 5])):
        for bet in expected:
            table = await actions.step_bet(world.tables, world.caller(ADA), up)
            assert table.state.players[ADA].usual_bet == bet * 100
        with refused(BetAtLimit):
            await actions.step_bet(world.tables, world.caller(ADA), up)


async def test_closing_tables_leaves_other_channels_alone(world):
    await world.join(ADA, 100)
    await world.join(BO, 100, channel=5)
    await closing.close_tables(world.tables, world.caller(MOD), CHANNEL, "")
    assert [await world.balance(user) for user in (ADA, BO)] == [1000, 900]


async def test_a_wallet_above_the_ceiling_for_grants_can_still_be_lowered(world):
    await world.import_balances({ADA: 2 * 10**12})
    await members.adjust(world.server, world.caller(MOD), world.caller(ADA), read_amount("-1"), "")
    assert await world.balance(ADA) == 2 * 10**12 - 1


async def test_an_imports_preview_leaves_out_only_deleted_accounts(world):
    for user in (ADA, BO):
        await world.set_balance(user, 70)
    await deletion.delete(world.tables, BO)
    rows = [Balance(user, 500, "") for user in (ADA, BO, CY)]
    assert await imports.preview_import(world.server, rows) == ([rows[0], rows[2]], 7000)


async def test_banning_one_deleted_account_bans_no_other_in_its_batch(world):
    for user in (ADA, BO):
        await world.set_balance(user, 70)
        await deletion.delete(world.tables, user)
    _, claim = await asyncio.gather(world.ban(ADA), claims.daily(world.server, world.caller(BO)))
    assert claim.balance == 10_000


async def test_a_deletion_keeps_the_others_in_their_seats(world, stack):
    stack("T T 7 T T T")
    table = await world.shared_round(ADA, BO)
    await world.clock.advance(31)
    await deletion.delete(world.tables, ADA)
    assert [seated.user_id for seated in table.state.holders] == [0, BO]


async def test_a_seasons_top_ten_does_not_wait_for_the_next_seasons_stakes(world, clock):
    await world.set(monthly_seasons=True)
    await world.import_balances({user: user for user in range(1, 12)})
    clock.step(22 * DAY)
    await seasons.end_if_due(world.server)
    await world.join(ADA)
    finale = await seasons.finale(world.server, (await seasons.counted(world.server))[-1])
    assert [place.user_id for place in finale.rankings] == list(range(11, 1, -1))


async def test_a_push_neither_counts_for_a_streak_nor_breaks_it_and_a_loss_does(world, stack):
    await world.win(stack, ADA)
    stack("T T T T")
    await world.solo(ADA)
    await world.play(ADA, "stand")
    await world.win(stack, ADA)
    await world.lose(stack, ADA)
    await world.win(stack, ADA)
    assert [await world.board("streak", period) for period in ("today", "week", "season", "all")] == [{ADA: 2}] * 4


async def test_a_gift_costs_the_sender_what_the_receiver_gets(world):
    await give(world, ADA, BO, "12.50")
    assert [await world.balance(user) for user in (ADA, BO)] == [987.5, 1012.5]


async def test_an_import_withdraws_only_the_hands_of_those_it_lists(world, stack):
    stack("T T 7 T T T")
    await world.shared_round(ADA, BO, bet=100)
    await world.import_balances({ADA: 77})
    await world.play(BO, "stand")
    assert [await world.balance(user) for user in (ADA, BO)] == [77, 1100]


async def test_only_ones_own_cards_hold_up_a_deletion(world, stack):
    stack("T 7 T T")
    table = await world.shared_round(ADA)
    await world.join(BO, 100)
    await deletion.delete(world.tables, BO)
    assert (list(table.state.players), table.state.live) == ([ADA], True)


async def test_decembers_season_ends_with_the_year(world, clock):
    clock.step(datetime(2027, 12, 15, tzinfo=UTC).timestamp() - clock.now())
    await world.set(monthly_seasons=True)
    [season] = await seasons.counted(world.server)
    assert datetime.fromtimestamp(season.ends_at, UTC) == datetime(2028, 1, 1, tzinfo=UTC)


async def test_a_streaks_bonus_is_rounded_down_to_whole_credits(world, clock):
    await world.set(daily_credits=25)
    await claims.daily(world.server, world.caller(ADA))
    clock.step(DAY)
    assert (await claims.daily(world.server, world.caller(ADA))).amount == 2700


@pytest.mark.parametrize("period", ["today", "week", "season", "all"])
async def test_undoing_one_of_two_changes_leaves_a_member_on_the_board(world, period):
    await claims.daily(world.server, world.caller(ADA))
    await world.undo(await world.set_balance(ADA, 70))
    assert await world.board(period=period) == {ADA: 1100}


async def test_a_gift_just_behind_a_deletion_does_not_reach_the_account(world):
    await world.set_balance(ADA, 70)
    _, gift = await asyncio.gather(deletion.delete(world.tables, ADA), give(world, BO, ADA, 5), return_exceptions=True)
    assert (type(gift), await world.balance(BO)) == (CannotReceive, 1000)


async def test_only_a_new_season_cuts_the_seasons_streak_short(world, stack):
    await world.win(stack, ADA)
    await world.set_balance(ADA, 70)
    await world.win(stack, ADA)
    assert await world.board("streak") == {ADA: 2}
    await world.reset_all()
    await world.win(stack, ADA)
    assert await world.board("streak") == {ADA: 1}
