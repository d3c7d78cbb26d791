import asyncio

from blackjack.engine.hands import Move
from blackjack.tables.actions import bets, moves
from blackjack.tables.betting import BetOnButton
from blackjack.tables.refusals import (
    Stale,
    TooSoon,
)
from tests.support.world import ADA, BO


async def test_two_clicks_from_one_moment_act_once(world, stack, clock):
    await world.set(deal_delay_seconds=0)
    stack("8 6 8 T 3 2 3")
    table = await world.solo(ADA, 100)
    await world.play(ADA, "split")
    clicks = [moves.move(world.tables, table.key, ADA, Move.DOUBLE, table.moment()) for _ in range(2)]
    first, second = await asyncio.gather(*clicks, return_exceptions=True)
    assert (first, type(second), await world.balance(ADA)) == (table, Stale, 700)


async def test_two_clicks_on_deal_stake_once_even_if_the_round_ends_at_once(world, stack):
    stack("A 6 K 9")
    stack("A 6 K 9")
    table = await world.solo(ADA, 100)
    clicks = [bets.bet_by_button(world.tables, world.caller(ADA), table.key, BetOnButton(10_000), 1) for _ in range(2)]
    _, second = await asyncio.gather(*clicks, return_exceptions=True)
    assert (type(second), await world.balance(ADA)) == (Stale, 1300)


async def test_friends_clicks_all_count_and_a_double_click_does_not(world, stack, clock):
    stack("2 2 7 3 3 T 2 2 2")
    table = await world.shared_round(ADA, BO)
    clicks = [moves.move(world.tables, table.key, user, Move.HIT, table.moment()) for user in (ADA, BO, ADA)]
    *counted, doubled = await asyncio.gather(*clicks, return_exceptions=True)
    assert (counted, type(doubled)) == ([table, table], TooSoon)
    table.was_shown_to(ADA)
    await clock.advance(0.31)
    await moves.move(world.tables, table.key, ADA, Move.HIT, table.moment())
    assert [len(seat.hands[0].cards) for seat in table.round.seats] == [4, 3]


async def test_an_earlier_rounds_button_still_seats_a_newcomer(world, stack):
    stack("T 7 T T")
    table = await world.shared_round(ADA)
    await bets.bet_by_button(world.tables, world.caller(BO), table.key, BetOnButton(2000), 0)
    assert await world.balance(BO) == 980
