"""Whatever stakes credits stakes the amount that was on show for that player, and otherwise redraws or asks."""

import pytest

from tests.support.payloads import MODERATOR_ID
from tests.support.wire import ADA, BO, CY
from tests.support.wording import assert_says

WIN, LOSE, PUSH = "T 7 T T", "T T 7 T", "T T T T"


async def press(wire, user, message, label, wait=4):
    click = await wire.click(user, message, label)
    await wire.clock.advance(wait)
    return click.message


async def solo_round(wire, stack, names, bet, user=ADA):
    stack(names)
    table = (await wire.slash(user, "blackjack", bet=str(bet))).message
    await press(wire, user, table, "Stand", wait=5)
    return table


async def set_setting(wire, key, value):
    await wire.slash(MODERATOR_ID, "mod settings", setting=key, value=str(value))


async def test_an_earlier_messages_deal_stakes_its_own_amount(wire, stack):
    first = await solo_round(wire, stack, WIN, 10)
    await solo_round(wire, stack, WIN, 400)
    stack(WIN)
    await press(wire, ADA, first, "Deal 10")
    assert await wire.wallet() == (1400, 10)


@pytest.mark.parametrize("by", ["button", "command"])
async def test_a_bet_is_never_lowered_to_all_in(wire, stack, by):
    await solo_round(wire, stack, LOSE, 25)
    table = await solo_round(wire, stack, LOSE, 500)
    asked = await (wire.click(ADA, table, "Deal 500") if by == "button" else wire.slash(ADA, "blackjack"))
    assert "Your bet is 500 and you have 475" in asked.message.text
    assert (list(asked.message.buttons), await wire.wallet()) == (["Change bet", "Deal 10"], (475, 0))
    stack(WIN)
    await press(wire, ADA, asked.message, "Deal 10")
    assert await wire.wallet() == (465, 10)


async def test_rescue_credits_are_not_staked_unasked(wire, stack):
    await solo_round(wire, stack, LOSE, 500)
    table = await solo_round(wire, stack, LOSE, 500)
    await press(wire, ADA, await press(wire, ADA, table, "Out of credits: what now?"), "Take rescue credits")
    await press(wire, ADA, table, "Out of credits: what now?")
    assert "balance **50 credits**" in table.text
    assert "nothing was staked" in (await press(wire, ADA, table, "Deal 500")).text
    assert await wire.wallet() == (50, 0)


@pytest.mark.parametrize(("key", "value", "offer"), [("min_bet", 200, "Deal 200"), ("max_bet", 50, "Deal 10")])
async def test_a_bet_is_never_moved_to_fit_new_limits(wire, stack, key, value, offer):
    table = await solo_round(wire, stack, WIN, 100)
    await set_setting(wire, key, value)
    asked = await press(wire, ADA, table, "Deal 100")
    assert ("your 100 was not staked" in asked.text, offer in asked.buttons) == (True, True)
    assert await wire.wallet() == (1100, 0)


async def test_the_shared_button_stakes_what_the_table_shows_for_each_player(wire, stack, clock):
    await solo_round(wire, stack, WIN, 400, user=CY)
    stack("T T 7 T T T")
    table = (await wire.slash(ADA, "table", bet="25")).message
    assert "Next bet: 10 credits for anyone" in table.text
    await press(wire, BO, table, "Deal me in")
    asked = await press(wire, CY, table, "Deal me in")
    assert list(asked.buttons) == ["Bet…", "Deal me in for 400", "Deal me in for 10"]
    await clock.advance(10)
    assert "Next bet: **player1** 25 · others 10" in table.text
    await press(wire, ADA, table, "Join next round")
    assert [(await wire.wallet(user))[1] for user in (ADA, BO, CY)] == [50, 10, 0]


async def test_a_message_that_lags_behind_its_table_stakes_nothing(wire, stack):
    table = (await wire.slash(ADA, "table")).message
    seen = table.snapshot()
    await set_setting(wire, "default_bet", 100)
    asked = await press(wire, BO, seen, "Deal me in")
    assert ("Deal me in for 100" in asked.buttons, await wire.wallet(BO)) == (True, (1000, 0))


async def test_an_old_private_button_stakes_what_it_says(wire, stack):
    solo = await solo_round(wire, stack, PUSH, 100, user=BO)
    table = (await wire.slash(ADA, "table")).message
    hundred = await press(wire, BO, table, "Deal me in")
    await wire.submit(await wire.click(BO, solo, "Change bet"), "7")
    assert "in for 100" in (await press(wire, BO, hundred, "Deal me in for 100")).text
    assert await wire.wallet(BO) == (900, 100)


async def test_a_spectators_plain_table_only_brings_it_back(wire, stack, clock):
    stack(WIN)
    await wire.slash(ADA, "table")
    await clock.advance(15)
    assert "Nothing new was staked" in (await wire.slash(BO, "table")).message.text
    await clock.advance(5)
    table = (await wire.slash(BO, "table")).message
    assert ("Hit" in table.buttons, await wire.wallet(BO)) == (True, (1000, 0))


async def test_a_result_and_a_bet_on_the_next_round_are_shown_apart(wire, stack, clock):
    stack(LOSE)
    table = (await wire.slash(ADA, "table", bet="25")).message
    await clock.advance(15)
    await press(wire, ADA, table, "Join next round")
    await press(wire, ADA, table, "Stand", wait=1)
    assert ("−25" in table.text, "Already in: **player1** 25" in table.text) == (True, True)
    assert await wire.wallet() == (950, 25)


@pytest.mark.parametrize("seconds", [0.12, 0.28])
@pytest.mark.parametrize(
    ("names", "first", "second", "shown"),
    [
        ("2 7 3 T 4 5", "Hit", "Hit", "**9**"),
        ("T A T 7", "Insure", "Hit", "**20**"),
        ("T A T 7", "Insure", "Surrender", "**20**"),
        ("T 7 6 T K", "Hit", "−", "Busted"),
        ("T 7 6 T K", "Hit", "Deal 100", "Busted"),
    ],
)
async def test_a_second_tap_at_a_solo_table_only_redraws(wire, stack, names, first, second, shown, seconds):
    stack(names)
    table = await wire.deal()
    await press(wire, ADA, table, first, wait=seconds)
    before = table.text, table.buttons
    tap = await wire.click(ADA, table, second)
    assert (tap.answer_type, (table.text, table.buttons), shown in table.text) == (7, before, True)
    await wire.clock.advance(0.31 - seconds)
    stack(WIN)
    await wire.click(ADA, table, second)
    assert (table.text, table.buttons) != before


async def test_a_second_tap_on_deal_makes_no_move(wire, stack):
    table = await solo_round(wire, stack, WIN, 100)
    stack("8 7 8 T")
    await press(wire, ADA, table, "Deal 100", wait=0.2)
    await press(wire, ADA, table, "Split")
    assert await wire.wallet() == (1000, 100)


@pytest.mark.parametrize(("names", "off"), [("8 6 8 T", {"Double", "Split"}), ("9 A 9 5", {"Insure"})])
async def test_only_moves_that_can_be_paid_for_are_on(wire, stack, names, off):
    await set_setting(wire, "starting_credits", 100)
    stack(names)
    table = await wire.deal()
    assert {button["label"] for row in table["components"] for button in row["components"] if button["disabled"]} == off


async def start_tournament(wire, **terms):
    lobby = (await wire.slash(ADA, "tournament", **terms)).message
    await press(wire, BO, lobby, "Join")
    await press(wire, ADA, lobby, "Start")


async def test_a_bet_of_chips_that_comes_too_late_stakes_no_credits(wire, stack, clock):
    stack("T T 7 T 6 T")
    await start_tournament(wire, buy_in="0", hands=1)
    await clock.advance(120)
    assert "Your tournament is over" in (await wire.slash(ADA, "bet", amount="200")).message.text
    assert await wire.wallet() == (1000, 0)
    await solo_round(wire, stack, WIN, 10)
    await clock.advance(600)
    for user in (ADA, BO):
        stack(WIN)
        await wire.slash(user, "bet", amount="200")
        assert (await wire.wallet(user))[1] == 200


async def test_a_bet_of_chips_is_never_lowered_to_all_in(wire, stack, clock):
    await start_tournament(wire, hands=5)
    for bet in ("100", "500"):
        stack("T T T 7 T 9")
        await wire.slash(ADA, "bet", amount=bet)
        await press(wire, BO, wire.table, "Deal me in", wait=32)
    asked = await press(wire, ADA, wire.table, "Deal me in")
    assert "Your bet is 500 and you have 400" in asked.text
    await press(wire, ADA, asked, "Deal me in for 10")
    stack("T T T 7 T 9")
    await press(wire, BO, wire.table, "Deal me in")
    assert_says(wire.table.text, "player1", "bet 10 ", "390")


async def test_an_old_lobbys_buttons_do_nothing_to_the_next_one(wire, clock):
    old = (await wire.slash(ADA, "tournament")).message
    await press(wire, BO, old, "Join")
    wire.fail("token_edit", *[(403, 50013)] * 5)
    wire.fail("channel_edit", *[(403, 50013)] * 5)
    await wire.slash(MODERATOR_ID, "mod close-table")
    await clock.advance(1)
    new = (await wire.slash(ADA, "tournament")).message
    await press(wire, BO, new, "Join")
    for label in ("Start", "Leave", "Join"):
        assert "That tournament is over" in (await press(wire, ADA, old, label)).text
    assert ("Start" in new.buttons, await wire.wallet()) == (True, (950, 50))


async def test_a_lobby_in_a_channel_since_disallowed_takes_nobody(wire):
    lobby = (await wire.slash(ADA, "tournament")).message
    await press(wire, BO, lobby, "Join")
    await set_setting(wire, "channels", (await wire.add_channel("cards")).id)
    for user, label in ((CY, "Join"), (ADA, "Start")):
        assert "Blackjack is played in" in (await press(wire, user, lobby, label)).text
    assert await wire.wallet(CY) == (1000, 0)


async def test_a_lobby_says_how_many_it_has_room_for(wire):
    assert "at most 250" in (await wire.slash(ADA, "tournament", buy_in="300")).message.text
    assert "1 of 3 seats" in (await wire.slash(ADA, "tournament", buy_in="150")).message.text
