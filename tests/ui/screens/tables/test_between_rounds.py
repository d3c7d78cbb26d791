"""What a shared table and a tournament say while no cards are out."""

from blackjack.tables.actions import bets, seats
from blackjack.tables.phases import Phase
from tests.support.drawing import draw
from tests.support.wording import assert_says
from tests.support.world import ADA, BO, CY, DI, asked_bet


async def test_the_last_round_stays_as_a_line_also_when_the_deal_is_at_once(world, stack, clock):
    stack("T T 9 T 2 T")
    table = await world.shared_round(ADA, BO)
    await clock.advance(35)
    await world.join(ADA)
    betting = draw(table.view())
    assert "1 of 2 wins" in betting.line_of("Last round")
    assert ("last: +10" in betting.line_of("Ada"), "last: −10" in betting.line_of("Bo")) == (True, True)
    stack("T T 9 T 2 T")
    await world.join(BO)
    assert table.phase is Phase.PLAYING
    assert "1 of 2 wins" in draw(table.view()).line_of("Last round")


async def test_a_player_left_without_the_smallest_bet_is_not_waited_for(world, stack, clock):
    await world.set_balance(CY, 104)
    stack("T T T 9 T T 2 T")
    table = await world.shared_round(ADA, BO, CY, bet=100)
    await clock.advance(35)
    await world.join(ADA)
    betting = draw(table.view())
    assert ("has not bet" in betting.line_of("Bo"), "sits out" in betting.line_of("Cy")) == (True, True)
    stack("T T 9 T 2 T")
    await world.join(BO)
    assert [seat.name for seat in table.view().round.seats] == ["Ada", "Bo"]


async def test_a_player_left_with_just_the_smallest_bet_is_waited_for(world, stack, clock):
    await world.set_balance(BO, 105)
    stack("T T 9 T 2 T")
    table = await world.shared_round(ADA, BO, bet=100)
    await clock.advance(35)
    await world.join(ADA)
    assert (table.phase, draw(table.view()).buttons[-1]) == (Phase.BETTING, "Deal me in")


async def test_a_lost_seat_is_told_with_the_deal_that_takes_it(world, stack, clock):
    stack("T T 9 T 2 T")
    table = await world.shared_round(ADA, BO)
    told = []
    for _ in range(3):
        await clock.advance(35)
        stack("T 9 T T")
        await world.shared_round(ADA)
        told.append([line for line in draw(table.view()).lines if "Bo" in line and "seat" in line])
    assert list(map(len, told)) == [0, 1, 0]


async def test_a_lost_seat_is_told_also_when_that_round_is_over_at_once(world, stack):
    await world.set(deal_delay_seconds=0)
    for cards, players in (("A A 9 K K T", (ADA, BO)), ("A 9 K T", (ADA,)), ("A 9 K T", (ADA,))):
        stack(cards)
        table = await world.shared_round(*players)
    assert (table.phase, "seat" in draw(table.view()).text) == (Phase.RESULTS, True)


async def play_one_hand(world, stack, cards, chips_by_user, buy_in):
    """Returns the last hand and the podium."""
    stack(cards)
    table = await world.lobby(*chips_by_user, buy_in=buy_in, hands=1)
    await seats.start_tournament(world.tables, world.caller(ADA))
    assert "Place your bet" in draw(table.view()).text
    for user, chips in chips_by_user.items():
        await bets.bet_by_command(world.tables, world.caller(user), table.key, asked_bet(chips))
    await world.clock.advance(32)
    last_hand = draw(table.view())
    await world.clock.advance(5)
    return last_hand, draw(table.view())


async def test_a_tournament_ends_with_its_last_hand_and_then_a_podium(world, stack):
    bets = {ADA: 10, BO: 40, CY: 30, DI: 20}
    last_hand, podium = await play_one_hand(world, stack, "T T T T 9 T T T T T", bets, buy_in="50")
    assert (last_hand.view.phase, last_hand.buttons) == (Phase.RESULTS, [])
    assert "Bo wins the tournament" in last_hand.text
    assert_says(podium.text, "# 🥇 Bo", "1,040", "wins 200", "🥈 Cy", "1,030", "🥉 Di", "4", "Ada", "Rematch", "50")
    assert (podium.text.count("wins"), podium.buttons) == (1, ["Rematch"])


async def test_ties_share_a_rank_and_the_pot(world, stack):
    last_hand, podium = await play_one_hand(world, stack, "T T T 9 T T T T", {ADA: 10, BO: 40, CY: 40}, buy_in="50")
    assert "Bo and Cy share" in last_hand.text
    assert_says(podium.text, "🥇 Bo", "wins 75", "🥇 Cy", "wins 75", "🥉 Ada")
    assert "# " not in podium.text


async def test_a_free_tournament_names_no_prize(world, stack):
    _, podium = await play_one_hand(world, stack, "T T 9 T T T", {ADA: 10, BO: 40}, buy_in="0")
    assert_says(podium.text, "🥇 Bo", "🥈 Ada", "free")
    assert ("wins" in podium.text, "credits" in podium.text) == (False, False)


async def test_a_rematch_is_priced_so_that_everyone_fits_under_the_gift_cap(world, stack, clock):
    cards = "T 5 5 T T 5 5 9"
    _, podium = await play_one_hand(world, stack, cards, dict.fromkeys([ADA, BO, CY], 10), buy_in="150")
    assert "buy-in: 16 credits" in podium.line_of("Rematch")
    for user in (ADA, BO, CY):
        table = await world.enter(user, "16")
    assert len(table.state.players) == 3
