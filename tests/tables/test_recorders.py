"""Whatever keeps count of play is given each settled round, in the transaction that pays it."""

import pytest

from blackjack.engine.hands import Move
from blackjack.tables.actions import bets, moves, seats
from blackjack.wallets import seasons
from tests.support.world import ADA, BO, CY, DAY, asked_bet


def add_recorder(world):
    rounds = []
    world.tables.recorders = (*world.tables.recorders, lambda _book, settled: rounds.append(settled))
    return rounds


def results(settled):
    return [(seat.user_id, seat.bet, seat.payout.net) for seat in settled.seats]


async def test_each_recorder_is_given_each_round_once(world, stack, clock):
    first, second = add_recorder(world), add_recorder(world)
    stack("5 T 7 6 6 T T")
    await world.shared_round(ADA, BO, bet=10)
    await world.play(ADA, "double")
    assert first == []
    await world.play(BO, "stand")
    stack("A 7 K T")
    await world.solo(CY, 20)
    await clock.advance(3600)
    assert first == second
    assert [(settled.number, settled.for_credits, results(settled)) for settled in first] == [
        (1, True, [(ADA, 1000, 2000), (BO, 1000, -1000)]),
        (2, True, [(CY, 2000, 3000)]),
    ]


async def test_a_tournaments_hand_is_marked_as_not_for_credits(world, stack):
    rounds = add_recorder(world)
    table = await world.lobby(ADA, BO)
    await seats.start_tournament(world.tables, world.caller(ADA))
    stack("A A 7 K K T")
    for user in (ADA, BO):
        await bets.bet_by_command(world.tables, world.caller(user), table.key, asked_bet(100))
    assert [(settled.for_credits, len(settled.seats)) for settled in rounds] == [(False, 2)]


async def test_each_seat_has_the_season_in_which_its_bet_was_placed(world, stack, clock):
    rounds = add_recorder(world)
    await world.set(monthly_seasons=True)
    stack("T T 7 T T T")
    await world.join(ADA)
    old = (await world.account(ADA)).season
    clock.step(25 * DAY)
    await seasons.end_if_due(world.server)
    await world.shared_round(BO)
    await world.play(ADA, "stand")
    await world.play(BO, "stand")
    [settled] = rounds
    assert {seat.user_id: seat.season for seat in settled.seats} == {ADA: old, BO: old + 1}


async def test_a_withdrawn_seat_is_left_out(world, stack):
    rounds = add_recorder(world)
    stack("T T 7 T T T")
    await world.shared_round(ADA, BO, bet=10)
    await world.reset(ADA)
    await world.play(BO, "stand")
    assert [results(settled) for settled in rounds] == [[(BO, 1000, 1000)]]


async def test_a_recorder_that_raises_stores_nothing_and_the_move_can_be_made_again(world, stack):
    def broken(_book, _settled):
        raise ZeroDivisionError

    stack("T 7 T T")
    table = await world.solo(ADA, 10)
    working = world.tables.recorders
    world.tables.recorders = (*working, broken)
    before = await world.everything_stored(), table.view()
    with pytest.raises(ZeroDivisionError):
        await moves.move(world.tables, table.key, ADA, Move.STAND)
    assert (await world.everything_stored(), table.view()) == before
    world.tables.recorders = working
    await world.clock.advance(4)
    await world.play(ADA, "stand")
    assert (await world.balance(ADA), (await world.account(ADA)).hands) == (1010, 1)
