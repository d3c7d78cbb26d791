"""The short ways through a game, and the commands that say what they did."""

import pytest

from tests.support.wire import ADA, BO, CY
from tests.support.wording import assert_says

WIN = "T 7 T T"


async def press(wire, user, label, message=None, wait=0.4):
    click = await wire.click(user, message or wire.table, label)
    await wire.clock.advance(wait)
    return click


async def test_deal_now_leaves_latecomers_three_seconds_and_never_puts_the_deal_off(wire, stack, clock):
    stack("T T T 7 T T T T")
    await wire.slash(ADA, "table")
    await press(wire, BO, "Deal me in")
    await press(wire, BO, "Deal now", wait=2)
    assert "3 seconds" in wire.table.text
    await press(wire, CY, "Deal me in", wait=0)
    await press(wire, ADA, "Deal now", wait=0.9)
    assert "Hit" not in wire.table.buttons
    await clock.advance(0.2)
    assert ("Hit" in wire.table.buttons, "player3" in wire.table.text) == (True, True)


async def test_a_late_deal_now_only_redraws(wire, stack, clock):
    stack(WIN)
    seen = (await wire.slash(ADA, "table")).message.snapshot()
    await clock.advance(15)
    late = await press(wire, ADA, "Deal now", seen)
    assert (late.answer_type, "Hit" in wire.table.buttons) == (7, True)


async def test_the_form_at_a_shared_table_bets_and_can_replace_a_bet(wire):
    await wire.slash(ADA, "table")
    for bet in (250, 25):
        await wire.submit(await press(wire, BO, "Bet…"), str(bet))
        assert await wire.wallet(BO) == (1000 - bet, bet)
        assert f"is in for {bet}\n" in wire.table.text


async def test_the_form_in_a_tournament_bets_in_secret(wire):
    for user in (ADA, BO):
        await wire.slash(user, "tournament", buy_in="0")
    await press(wire, ADA, "Start")
    [answer] = (await wire.submit(await press(wire, BO, "Bet…"), "437")).followups
    assert (answer.private, "437 chips" in answer.text) == (True, True)
    assert ("✅ **player2**" in wire.table.text, "437" in wire.table.text) == (True, False)
    assert await wire.wallet(BO) == (1000, 0)


async def test_the_even_money_button_wins_the_bet(wire, stack):
    stack("A A K K")
    await press(wire, ADA, "Even money", await wire.deal(), wait=4)
    assert await wire.wallet() == (1100, 0)


@pytest.mark.parametrize(("is_seated", "offer"), [(False, "Deal 10"), (True, "Deal me in for 25")])
async def test_play_stakes_nothing_and_offers_a_bet_where_the_player_sits(wire, stack, clock, is_seated, offer):
    if is_seated:
        stack("T T T T")
        await wire.slash(ADA, "table", bet="25")
        await clock.advance(50)
    message = (await wire.slash(ADA, "daily")).message
    await press(wire, ADA, "Play", message)
    # The first button is where Play was, and takes the second half of a double tap.
    [in_its_place, bet] = message.buttons
    assert (message.buttons[in_its_place].startswith("form:"), bet, await wire.wallet()) == (True, offer, (1100, 0))
    stack(WIN)
    await press(wire, ADA, offer, message)
    assert (await wire.wallet())[1] == int(offer.split()[-1])


async def test_rematch_opens_a_tournament_on_the_same_terms_and_joins_it(wire, stack, clock):
    stack("T T 7 T T T")
    for user in (ADA, BO):
        await wire.slash(user, "tournament", buy_in="70", hands=1)
    await press(wire, ADA, "Start", wait=70)
    podium = wire.table.snapshot()
    for user in (BO, ADA):
        await press(wire, user, "Rematch", podium)
        assert await wire.wallet(user) == (930, 70)
    assert_says(wire.table.text, "70", "140", "1 hand", "player2", "player1")
    assert "Start" in wire.table.buttons


async def test_leave_says_that_a_hand_stands_and_that_a_bet_is_returned(wire, stack, clock):
    stack("T T 7 T T T")
    for user in (ADA, BO, CY):
        await wire.slash(user, "table", bet="25")
    answers = [(await wire.slash(CY, "leave")).message.text]
    await clock.advance(15)
    await wire.slash(ADA, "bet", amount="40")
    answers += [(await wire.slash(user, "leave")).message.text for user in (ADA, BO)]
    told = [["stands" in text, "25 credits back" in text, "40 credits on the next" in text] for text in answers]
    assert told == [[False, True, False], [True, False, True], [True, False, False]]


async def test_leave_says_that_a_solo_hand_stands_and_that_a_lobby_returns_its_buy_in(wire, stack):
    stack(WIN)
    await wire.deal()
    assert "stands" in (await wire.slash(ADA, "leave")).message.text
    await wire.slash(BO, "tournament", buy_in="70")
    assert "70 credits back" in (await wire.slash(BO, "leave")).message.text


@pytest.mark.parametrize("command", ["blackjack", "table"])
async def test_a_bet_typed_with_a_hand_open_is_not_dropped_without_a_word(wire, stack, clock, command):
    stack(WIN)
    await wire.slash(ADA, command, bet="100")
    await clock.advance(15)
    assert (await wire.slash(ADA, "blackjack")).followups == []
    [note] = (await wire.slash(ADA, "blackjack", bet="50")).followups
    assert (note.private, "50 was not staked" in note.text, await wire.wallet()) == (True, True, (900, 100))
