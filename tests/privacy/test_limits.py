import pytest

from blackjack.engine.hands import Move
from blackjack.learning.hints import hint
from blackjack.privacy import deletion, limits
from blackjack.tables.actions import seats
from blackjack.text.amounts import read_amount
from blackjack.wallets.own_limits import Cap
from blackjack.wallets.refusals import HandsLimitReached, LossLimitReached, OverHandsLimit, OverLossLimit
from tests.support.world import ADA, BO, DAY, HOUR, refused


async def limit(world, loss=None, hands=None):
    """Returns the credits of any bet that came back."""
    typed = None if loss is None else read_amount(str(loss))
    _, taken_back = await limits.set_limits(world.tables, world.caller(ADA), typed, hands)
    return taken_back.amount / 100 if taken_back else 0


async def test_a_bet_that_could_pass_the_cap_is_refused_and_wins_offset_losses(world, stack):
    await world.lose(stack, ADA, 60)
    await limit(world, loss=100)
    with refused(OverLossLimit) as caught:
        await world.solo(ADA, 41)
    assert caught.value.left == 4000
    await world.win(stack, ADA, 40)
    await world.lose(stack, ADA, 80)
    with refused(LossLimitReached):
        await world.join(ADA, 5)
    assert await world.balance(ADA) == 900
    world.clock.step(DAY / 2)
    await world.lose(stack, ADA, 100)


@pytest.mark.parametrize(("cards", "move"), [("5 6 6 T", "double"), ("8 6 8 T", "split"), ("9 A 9 7", "insure")])
async def test_a_move_that_could_pass_the_cap_is_refused_and_not_hinted_and_the_hand_finishes(
    world, stack, cards, move
):
    stack(cards)
    table = await world.solo(ADA, 100)
    public = table.view()
    await limit(world, loss=149)
    assert table.view() == public
    assert Move(move) not in (await hint(world.tables, table.key, ADA)).advice.worths
    with refused(OverLossLimit):
        await world.play(ADA, move)
    await world.play(ADA, "decline stand" if move == "insure" else "stand")
    assert (await world.account(ADA)).held == 0


async def test_even_money_cannot_lose_and_so_passes_no_limit(world, stack):
    await limit(world, loss=100)
    stack("A A K T")
    await world.solo(ADA, 100)
    await world.play(ADA, "insure")
    assert await world.balance(ADA) == 1100


async def test_less_than_the_smallest_bet_ends_the_day(world, stack):
    await limit(world, loss=100)
    await world.lose(stack, ADA, 97)
    with refused(LossLimitReached):
        await world.solo(ADA, 5)


async def test_tightening_leaves_a_lobby_but_not_a_tournament_that_has_started(world):
    table = await world.lobby(ADA, BO, buy_in="50", hands=3)
    assert await limit(world, loss=50, hands=3) == 0
    assert (await limit(world, hands=2), list(table.state.players)) == (50, [BO])
    await world.leave(BO)
    await world.lobby(ADA, BO, buy_in="50", hands=2)
    await seats.start_tournament(world.tables, world.caller(ADA))
    assert (await limit(world, loss=1), list(table.state.players)) == (0, [ADA, BO])


async def test_a_table_stops_waiting_for_someone_who_has_just_ended_their_day(world, stack):
    stack("T T 7 T T T")
    table = await world.shared_round(ADA, BO)
    await world.clock.advance(35)
    await world.join(BO)
    await limit(world, hands=1)
    assert [holder.user_id for holder in table.state.holders] == [BO]


async def test_a_double_that_just_fits_is_made(world, stack):
    await limit(world, loss=200)
    stack("5 T 6 T 2")
    await world.solo(ADA, 100)
    await world.play(ADA, "double")
    assert await world.balance(ADA) == 800


async def test_a_double_that_the_new_day_allows_is_made_and_judged(world, stack):
    await limit(world, loss=100)
    await world.lose(stack, ADA, 50)
    stack("5 6 6 T T T")
    await world.solo(ADA, 50)
    world.clock.step(DAY / 2)
    await world.play(ADA, "double")
    assert (await world.balance(ADA), (await world.account(ADA)).best_moves) == (1050, 1)


async def test_a_hand_in_play_counts_against_a_bet_on_the_next(world, stack):
    await limit(world, loss=100, hands=2)
    stack("T T 7 T 7 T")
    await world.shared_round(ADA, BO, bet=60)
    with refused(OverLossLimit):
        await world.join(ADA, 41)
    await world.join(ADA, 40)
    assert await limit(world, hands=1) == 40
    with refused(HandsLimitReached):
        await world.join(ADA, 5)


async def test_tightening_returns_only_a_bet_that_no_longer_fits(world):
    table = await world.join(ADA, 50)
    assert await limit(world, loss=50) == 0
    assert await limit(world, loss=49) == 50
    assert (await world.balance(ADA), table.waits.deal_at) == (1000, None)


async def test_a_split_is_one_hand_and_nobody_waits_for_a_player_at_their_limit(world, stack):
    await limit(world, hands=1)
    stack("8 T 7 8 T T T T")
    table = await world.shared_round(ADA, BO)
    await world.play(ADA, "split stand stand")
    await world.play(BO, "stand")
    assert (await limits.limits_of(world.server, ADA)).rounds_today == 1
    await world.join(BO)
    assert [holder.user_id for holder in table.state.holders] == [BO]


async def test_a_tournament_must_fit_both_limits_and_counts_against_them(world, stack):
    await limit(world, loss=100, hands=2)
    with refused(OverLossLimit):
        await world.enter(ADA, "101", hands=2)
    with refused(OverHandsLimit):
        await world.enter(ADA, "100", hands=3)
    await world.lobby(ADA, BO, buy_in="100", hands=1)
    await seats.start_tournament(world.tables, world.caller(ADA))
    stack("T T 9 7 T T")
    await world.clock.advance(70)
    found = await limits.limits_of(world.server, ADA)
    assert (found.net_today, found.rounds_today) == (-10_000, 1)
    with refused(LossLimitReached):
        await world.solo(ADA, 5)


async def test_loosening_takes_a_day_even_across_the_start_of_the_next(world, stack):
    await limit(world, loss=20)
    await limit(world, loss=0)
    world.clock.step(DAY - 1)
    with refused(OverLossLimit):
        await world.solo(ADA, 21)
    world.clock.step(1)
    await world.lose(stack, ADA, 500)


@pytest.mark.parametrize(
    ("choice", "cap"),
    [
        (40, Cap(40, 0, 0)),
        (50, Cap(50, 0, 0)),
        (70, Cap(70, 50, DAY)),
        (100, Cap(100, 50, DAY)),
        (101, Cap(101, 50, DAY + HOUR)),
        (0, Cap(0, 50, DAY + HOUR)),
    ],
)
def test_a_choice_made_while_a_looser_one_waits(choice, cap):
    waiting = Cap(0, 0, 0).changed_to(50, now=0).changed_to(100, now=0)
    assert waiting.changed_to(choice, now=HOUR) == cap


async def test_limits_and_the_days_count_outlast_resets_and_deletion(world, stack):
    await limit(world, loss=30, hands=5)
    await limit(world, loss=0)
    await world.lose(stack, ADA, 30)
    before = await limits.limits_of(world.server, ADA)
    await world.reset(ADA)
    await world.reset_all()
    await deletion.delete(world.tables, ADA)
    await world.reset_all()
    assert await limits.limits_of(world.server, ADA) == before
    with refused(LossLimitReached):
        await world.solo(ADA, 5)
