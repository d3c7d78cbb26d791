from contextlib import nullcontext

import pytest

from blackjack.engine.hands import Move
from blackjack.learning.hints import hint
from blackjack.learning.refusals import NoHintsInTournaments
from blackjack.moderation import closing
from blackjack.privacy import deletion
from blackjack.tables.actions import bets, moves, seats
from blackjack.tables.betting import UsualBet
from blackjack.tables.refusals import (
    BuyInOverCap,
    PlayingElsewhere,
    PrizeOverCap,
    ShortOfChips,
    TooFewEntrants,
    TournamentOver,
    TournamentRunning,
)
from blackjack.tables.stored import Stage
from blackjack.text.amounts import read_amount
from blackjack.wallets import gifts
from blackjack.wallets.refusals import (
    ReceiveCap,
)
from tests.support.world import ADA, BO, CHANNEL, CY, DI, MOD, refused

ADA_LOSES = "T T 8 7 T T"
"""Her 17 and Bo's 20, against 18."""


async def enter(world, *users, buy_in="100", hands=1, start=True):
    table = await world.lobby(*users, buy_in=buy_in, hands=hands)
    if start:
        await seats.start_tournament(world.tables, world.caller(users[0]))
    return table


def bet(world, user, chips):
    return bets.bet_by_command(world.tables, world.caller(user), f"t{CHANNEL}", read_amount(str(chips)))


async def balances(world, *users):
    return [await world.balance(user) for user in users]


async def test_a_tie_splits_the_pot_to_the_hundredth_and_idlers_bet_the_minimum(world, stack, clock):
    stack("T T T 7 T T T T")
    table = await enter(world, ADA, BO, CY, buy_in="10.01")
    await bet(world, ADA, 50)
    await world.restart()
    await bet(world, BO, 50)
    await clock.advance(30)
    table = world.tables.of_player(ADA)
    assert table.state.record.deal.bets == (5000, 5000, 1000)
    with refused(NoHintsInTournaments):
        await hint(world.tables, table.key, ADA)
    await clock.advance(30)
    assert await balances(world, ADA, BO, CY) == [1005.01, 1005, 989.99]
    account = await world.account(ADA)
    assert (account.net, account.hands, account.given, account.received) == (0, 0, 1001, 1502)


async def test_too_few_entrants_are_refunded(world, clock):
    table = await enter(world, ADA, start=False)
    with refused(TooFewEntrants):
        await seats.start_tournament(world.tables, world.caller(ADA))
    await clock.advance(60)
    account = await world.account(ADA)
    assert (table.state.tournament.stage, account.balance, account.given) == (Stage.CANCELLED, 100_000, 0)


@pytest.mark.parametrize("closed", [False, True])
async def test_leaving_forfeits_unless_a_moderator_closes_it(world, stack, closed):
    stack("T T 7 T 6 T")
    await enter(world, ADA, BO, CY)
    await world.leave(CY)
    await bet(world, ADA, 10)
    await bet(world, BO, 10)
    if closed:
        await closing.close_tables(world.tables, world.caller(MOD), CHANNEL, "")
    else:
        await world.play(ADA, "stand")
        await world.play(BO, "stand")
    assert await balances(world, ADA, BO, CY) == ([1000] * 3 if closed else [1200, 900, 900])


async def test_the_gift_caps_are_checked_at_entry_and_kept_free(world):
    with refused(BuyInOverCap) as caught:
        await enter(world, ADA, buy_in="300")
    assert caught.value.highest == 25_000
    table = await enter(world, ADA, BO, buy_in="200", start=False)
    assert table.state.tournament.most_entrants == 2
    with refused(PrizeOverCap):
        await enter(world, CY, buy_in="200")
    with refused(ReceiveCap):
        await gifts.give(world.server, world.caller(DI), world.caller(ADA), read_amount("101"))
    with refused(PlayingElsewhere):
        await world.solo(ADA)
    assert await balances(world, ADA, CY) == [800, 1000]


async def test_chips_limit_a_double(world, stack):
    stack("8 T 7 8 9 T 3")
    await enter(world, ADA, BO, hands=2)
    await bet(world, ADA, 500)
    await bet(world, BO, 10)
    await world.play(ADA, "split")
    with refused(ShortOfChips):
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
        assert table.state.round_is_unpaid
    await seats.close_unreachable(world.tables, table.key)
    assert (await balances(world, ADA, BO), table.state.tournament.stage) == ([1100, 900], Stage.FINISHED)


async def test_a_lobby_that_nobody_can_reach_is_refunded(world):
    table = await enter(world, ADA, BO, start=False)
    await seats.close_unreachable(world.tables, table.key)
    assert await balances(world, ADA, BO) == [1000, 1000]


async def test_when_everyone_leaves_the_last_one_takes_the_pot(world, stack):
    stack("T T 7 T 6 T")
    await enter(world, ADA, BO, hands=5)
    await bet(world, ADA, 10)
    await bet(world, BO, 10)
    await world.leave(BO)
    await world.leave(ADA)
    assert await balances(world, ADA, BO) == [1100, 900]


async def test_leaving_in_mid_hand_and_then_deleting_erases_the_name(world, stack):
    user = 987654321987654321
    stack("T T T 7 T T T T")
    await enter(world, user, BO, CY, hands=5)
    for entrant in (user, BO, CY):
        await bet(world, entrant, 10)
    await world.leave(user)
    await world.play(BO, "stand")
    await world.play(CY, "stand")
    await deletion.delete(world.tables, user)
    assert str(user) not in await world.everything_stored()
    assert f"user{BO}" in str((await world.runtime.queries.table(world.server.id, f"t{CHANNEL}")).state)


async def hand(world, stack, names, *chips):
    """Ada, Bo and Cy bet these chips, in that order, and stand."""
    stack(names)
    for user, amount in zip((ADA, BO, CY), chips, strict=False):
        await bet(world, user, amount)
    for user in (ADA, BO, CY)[: len(chips)]:
        await world.play(user, "stand")


async def test_it_lasts_as_many_hands_as_were_set(world, stack):
    table = await enter(world, ADA, BO, hands=3)
    stages = []
    for _ in range(3):
        await hand(world, stack, ADA_LOSES, 10, 10)
        stages.append(table.state.tournament.stage)
    assert (stages, await balances(world, ADA, BO)) == ([Stage.RUNNING, Stage.RUNNING, Stage.FINISHED], [900, 1100])


@pytest.mark.parametrize("idle", [False, True])
async def test_the_last_ten_chips_can_be_bet_and_losing_them_ends_it(world, stack, clock, idle):
    table = await enter(world, ADA, BO, hands=10)
    for chips in (500, 490):
        await hand(world, stack, ADA_LOSES, chips, 10)
    stack(ADA_LOSES)
    await bet(world, BO, 20)
    await (clock.advance(table.waits.deal_at - clock.monotonic()) if idle else bet(world, ADA, 10))
    assert table.state.record.deal.bets == (1000, 2000)
    await clock.advance(30)
    assert await balances(world, ADA, BO) == [900, 1100]


async def test_a_double_can_take_every_chip_and_is_off_beyond_that(world, stack):
    table = await enter(world, ADA, BO, hands=3)
    await hand(world, stack, ADA_LOSES, 10, 10)
    stack("5 5 7 6 6 T T")
    await bet(world, ADA, 500)
    await bet(world, BO, 500)
    assert [Move.DOUBLE in table.choices(seat) for seat in (0, 1)] == [False, True]
    with refused(ShortOfChips):
        await world.play(ADA, "double")


async def test_a_bet_with_no_amount_repeats_the_last_bet_of_chips(world, stack):
    table = await enter(world, ADA, BO, hands=2)
    await hand(world, stack, ADA_LOSES, 70, 10)
    await bets.bet_by_command(world.tables, world.caller(ADA), table.key, UsualBet())
    assert table.state.players[ADA].bet == 7000


async def test_a_full_lobby_starts_at_once(world):
    await world.set(seats=3)
    table = await enter(world, ADA, BO, start=False)
    assert table.state.tournament.stage is Stage.LOBBY
    await enter(world, CY, start=False)
    assert table.state.tournament.stage is Stage.RUNNING


@pytest.mark.parametrize(
    ("limit", "typed", "buy_in"), [(500, None, 50), (100, None, 14), (500, "max", 250), (500, "0", 0)]
)
async def test_a_buy_in_that_is_not_a_number_fits_the_gift_cap(world, limit, typed, buy_in):
    await world.set(daily_give_limit=limit)
    await enter(world, ADA, buy_in=typed, start=False)
    assert await world.balance(ADA) == 1000 - buy_in


@pytest.mark.parametrize(("next_day", "given"), [(False, 3000), (True, 7000)])
async def test_a_refund_frees_the_gift_cap_only_of_the_day_it_was_paid(world, clock, next_day, given):
    await enter(world, ADA, start=False)
    clock.step(86_400 if next_day else 0)
    await gifts.give(world.server, world.caller(ADA), world.caller(BO), read_amount(str(given // 100)))
    await world.leave(ADA)
    assert (await world.account(ADA)).given == given


@pytest.mark.parametrize(
    ("buy_in", "started", "asks"), [("100", True, True), ("100", False, False), ("0", True, False)]
)
async def test_leaving_needs_consent_only_where_it_costs_a_buy_in(world, buy_in, started, asks):
    table = await enter(world, ADA, BO, CY, buy_in=buy_in, start=started)
    with pytest.raises(seats.ForfeitError) if asks else nullcontext():
        await seats.leave(world.tables, ADA)
    assert (ADA in table.state.players, await world.balance(ADA)) == ((True, 900) if asks else (False, 1000))


async def test_leaving_between_hands_holds_up_neither_the_deal_nor_the_prize(world, stack):
    table = await enter(world, ADA, BO, CY, hands=5)
    stack(ADA_LOSES)
    await bet(world, ADA, 10)
    await bet(world, BO, 10)
    await world.leave(CY)
    assert table.state.round_is_unpaid
    await world.play(ADA, "stand")
    await world.play(BO, "stand")
    await world.leave(BO)
    assert await balances(world, ADA, BO, CY) == [1200, 900, 900]


async def test_resetting_an_entrant_takes_their_buy_in_out_of_the_pot(world):
    table = await enter(world, ADA, BO, CY, DI)
    await world.leave(DI)
    await world.reset(CY)
    assert list(table.state.players) == [ADA, BO]
    await world.reset(BO)
    assert await balances(world, ADA, BO, CY, DI) == [1100, 1000, 1000, 900]


async def test_resetting_the_only_entrant_calls_it_off(world):
    table = await enter(world, ADA, start=False)
    await world.reset(ADA)
    assert (table.state.tournament.stage, await world.balance(ADA)) == (Stage.CANCELLED, 1000)


@pytest.mark.parametrize(("listed", "expected"), [(BO, [1000, 77]), (DI, [900, 900])])
async def test_an_import_calls_it_off_only_if_it_lists_an_entrant(world, listed, expected):
    await enter(world, ADA, BO)
    await world.import_balances({listed: 77})
    assert await balances(world, ADA, BO) == expected


async def test_no_new_lobby_opens_until_the_last_hand_is_shown(world, stack, clock):
    stack("T T 2 7 T 3 4 5 4")
    await enter(world, ADA, BO)
    await bet(world, ADA, 10)
    await bet(world, BO, 10)
    await world.play(ADA, "stand")
    await moves.move(world.tables, world.tables.of_player(BO).key, BO, Move.STAND)
    with refused(TournamentRunning):
        await enter(world, CY, start=False)
    await clock.advance(4)
    assert list((await enter(world, CY, start=False)).state.players) == [CY]


async def test_entering_again_costs_nothing_and_an_old_lobbys_button_enters_no_other(world):
    table = await enter(world, ADA, start=False)
    old_lobby = table.state.id
    await world.leave(ADA)
    await enter(world, BO, BO, start=False)
    with refused(TournamentOver):
        await seats.join_tournament(world.tables, world.caller(ADA), old_lobby)
    assert await balances(world, ADA, BO) == [1000, 900]


async def test_the_largest_buy_in_is_rounded_down_to_a_hundredth(world):
    await gifts.give(world.server, world.caller(BO), world.caller(ADA), read_amount("0.01"))
    table = await enter(world, ADA, buy_in="max", start=False)
    assert table.state.tournament.buy_in == 24_999


async def test_the_total_before_a_new_season_includes_a_forfeit_that_it_refunds(world):
    await enter(world, ADA, BO, CY)
    await world.leave(CY)
    assert (await world.reset_all()).old == "300000"


@pytest.mark.parametrize(("since", "balance"), [("delete", 0), ("reset", 1000)])
async def test_a_forfeited_buy_in_is_not_refunded_to_an_account_deleted_or_reset_since(world, since, balance):
    await world.lobby(ADA, BO, CY, DI)
    await seats.start_tournament(world.tables, world.caller(ADA))
    await world.leave(CY)
    await world.leave(DI)
    await (deletion.delete(world.tables, CY) if since == "delete" else world.reset(CY))
    await closing.close_tables(world.tables, world.caller(MOD), CHANNEL, "")
    assert [await world.balance(user) for user in (ADA, CY, DI)] == [1000, balance, 1000]


async def test_the_allowance_reserved_for_a_prize_is_freed_with_the_buy_in(world):
    await world.lobby(ADA, BO, buy_in="250")
    with refused(ReceiveCap):
        await world.give(CY, ADA, 1)
    await world.leave(ADA)
    assert await world.give(CY, ADA, 500) == 50_000
