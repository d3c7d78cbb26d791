from blackjack.engine.hands import Move
from blackjack.tables.actions import moves
from blackjack.tables.phases import Phase
from blackjack.tables.refusals import (
    NotSeated,
    NotYourTurn,
    Spectator,
)
from tests.support.world import ADA, BO, CY, DI, refused


async def test_the_table_needs_no_host_and_stands_a_silent_seat(world, stack, clock):
    stack("T T 7 T 6 T")
    table = await world.shared_round(ADA, BO, bet=100)
    await world.leave(ADA)
    deadlines = dict(table.waits.deadlines)
    with refused(Spectator):
        await moves.move(world.tables, table.key, CY, Move.STAND, table.moment())
    assert table.waits.deadlines == deadlines
    await clock.advance(30)
    assert [await world.balance(user) for user in (ADA, BO)] == [1100, 900]
    assert list(table.state.players) == [BO]


async def test_unanswered_insurance_is_declined_and_the_hand_goes_on(world, stack, clock):
    stack("T A 9 7")
    table = await world.solo(ADA)
    await clock.advance(120)
    assert (table.phase, table.round.seats[0].side_wagers, list(table.waits.deadlines)) == (Phase.PLAYING, (), [0])


async def test_seats_act_in_order(world, stack):
    await world.set(turns="in_order")
    stack("T A T 7 9 K 8 T")
    table = await world.shared_round(ADA, BO, CY)
    with refused(NotYourTurn):
        await world.play(CY, "stand")
    moment = table.moment()
    await world.join(DI, 10)
    await moves.move(world.tables, table.key, ADA, Move.STAND, moment)
    assert list(table.waits.deadlines) == [2]


async def test_a_seat_that_leaves_after_answering_insurance_is_not_waited_for(world, stack):
    stack("T T A T T 7")
    table = await world.shared_round(ADA, BO)
    await world.play(ADA, "decline")
    await world.leave(ADA)
    await world.play(BO, "decline")
    assert list(table.waits.deadlines) == [1]


async def test_a_seat_is_given_up_by_leaving_and_by_the_end_of_a_solo_hand(world, stack):
    await world.win(stack, ADA)
    await world.join(BO)
    await world.join(CY)
    await world.leave(BO)
    for user in (ADA, BO):
        with refused(NotSeated):
            await world.leave(user)
