import asyncio

import pytest

from blackjack.core.refusals import Overloaded
from blackjack.tables.actions import bets, finding, solo
from blackjack.tables.betting import BetOnShow, UsualBet
from blackjack.tables.refusals import (
    BadBet,
    BetAtLimit,
    BetNotShown,
    PlayingElsewhere,
)
from blackjack.text.amounts import read_amount
from tests.support.world import ADA, BO, refused


@pytest.mark.parametrize("bet", [5, 500])
async def test_a_usual_bet_may_be_at_a_limit_and_all_that_one_has(world, bet):
    await world.set_balance(ADA, bet)
    await solo.choose_bet(world.tables, world.caller(ADA), read_amount(str(bet)))
    await world.join(ADA)
    assert await world.balance(ADA) == 0


async def test_a_changed_bet_replaces_the_one_already_placed(world):
    for bet in (100, 200, 30):
        await world.join(ADA, bet)
    account = await world.account(ADA)
    assert (account.balance, account.held) == (97_000, 3000)


async def test_the_bet_steps_through_round_numbers_within_the_limits_and_the_wallet(world, stack):
    await world.win(stack, ADA, 10)
    await world.set_balance(ADA, 120.5)
    for up, expected in ((True, [15, 20, 25, 30, 50, 75, 100, 120]), (False, [100, 75, 50, 30, 25, 20, 15, 10, 5])):
        for bet in expected:
            table = await solo.step_bet(world.tables, world.caller(ADA), up)
            assert table.state.players[ADA].usual_bet == bet * 100
        with refused(BetAtLimit):
            await solo.step_bet(world.tables, world.caller(ADA), up)


async def test_bets_in_two_channels_at_once_are_one_bet_though_the_wallet_covers_both(world):
    first, second = await asyncio.gather(world.join(ADA, 100), world.join(ADA, 30, channel=5), return_exceptions=True)
    assert (type(second), second.channel_id) == (PlayingElsewhere, first.channel_id)
    account = await world.account(ADA)
    assert (account.balance, account.held, world.tables.by_key["c5"].state.open) == (90_000, 10_000, False)


async def test_a_bet_elsewhere_leaves_a_table_only_if_it_is_accepted(world):
    first = await world.join(ADA, 100)
    with refused(BadBet):
        await world.join(ADA, "abc", channel=5)
    assert ADA in first.state.players
    await world.join(ADA, 30, channel=5)
    assert (first.state.open, await world.balance(ADA)) == (False, 970)


async def test_overload_refuses_new_rounds_and_finishes_open_ones(world, stack):
    stack("T 7 T T")
    await world.solo(ADA, 100)
    world.runtime.is_behind = lambda: True
    with refused(Overloaded):
        await world.solo(BO)
    await world.play(ADA, "stand")
    assert [await world.balance(user) for user in (ADA, BO)] == [1100, 1000]


async def test_a_command_with_no_amount_leaves_a_placed_bet_alone_and_stakes_no_spectator(world, stack, clock):
    stack("T 7 T T")
    table = await world.join(ADA, 100)
    assert (await bets.bet_by_command(world.tables, world.caller(ADA), table.key, UsualBet())).amount == 0
    await clock.advance(15)
    await world.join(BO)
    assert [await world.balance(user) for user in (ADA, BO)] == [900, 1000]


async def test_a_bare_bet_goes_to_the_channels_table_only_while_that_is_open(world):
    table = await world.join(BO)
    assert finding.key_for_bets(world.tables, world.caller(ADA)) == table.key
    await world.leave(BO)
    assert finding.key_for_bets(world.tables, world.caller(ADA)) == f"u{ADA}"


async def test_bets_at_either_limit_are_offered(world):
    await world.set(default_bet=5)
    table = await world.join(BO)
    await solo.choose_bet(world.tables, world.caller(ADA), read_amount("500"))
    with refused(BetNotShown) as caught:
        await bets.bet_by_command(world.tables, world.caller(ADA), table.key, BetOnShow(500))
    assert caught.value.offers.amounts == (50_000, 500)
