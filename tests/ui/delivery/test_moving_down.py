"""A table keeps to one public message, which moves down the channel without leaving others behind."""

import asyncio

import pytest

from tests.support.payloads import MODERATOR_ID
from tests.support.players import balance, totals, user_id
from tests.support.process import until
from tests.support.wire import ADA, BO, CHANNEL, CY, SERVER

pytestmark = pytest.mark.usefixtures("no_warnings")

FRIENDS = [user_id(number) for number in range(1, 8)]
SEVEN_STAND = "T T T T T T T 7 9 9 9 9 9 9 9 T"
TWO_STAND = "T T 7 T 9 T"
LONG_HAND = "2 7 2 T 2 2 A A A A"


async def change(wire, **settings):
    for setting, value in settings.items():
        await wire.slash(MODERATOR_ID, "mod settings", setting=setting, value=str(value))


async def all_at_once(wire, sendings):
    served = wire.served
    interactions = [await sending for sending in sendings]
    await until(lambda: wire.served == served + len(interactions))
    await wire.clock.advance()
    return interactions


async def stand(wire, *users):
    for user in users:
        await wire.click(user, wire.public()[-1], "Stand")
    await wire.clock.advance(3)


async def after_a_round(wire, stack):
    """ADA and BO have played, and the table is free to move."""
    stack(TWO_STAND)
    table = (await wire.slash(ADA, "table")).message
    await wire.click(BO, table, "Deal me in")
    await wire.clock.advance(20)
    await stand(wire, ADA, BO)
    return table


def link_to(message):
    return f"https://discord.com/channels/{SERVER}/{CHANNEL}/{message['id']}>"


@pytest.mark.parametrize("at_once", [False, True])
async def test_seven_friends_who_type_table_for_three_rounds_leave_one_message(wire, stack, clock, at_once):
    for _ in range(3):
        stack(SEVEN_STAND)
        if at_once:
            asked = await all_at_once(wire, [wire.discord.slash(user, SERVER, CHANNEL, "table") for user in FRIENDS])
        else:
            asked = [await wire.slash(user, "table") for user in FRIENDS]
        [posted] = [answer.message for answer in asked if not answer.message.private]
        assert sum(link_to(posted) in answer.message.text for answer in asked) == 6
        await clock.advance(18)
        assert (wire.public(), totals(posted)) == ([posted], [19] * 7)
        await stand(wire, *FRIENDS)
    assert [await wire.wallet(user) for user in FRIENDS] == [(1030, 0)] * 7
    assert (wire.public(), wire.discord.counts["bot_token"]) == ([posted], 0)


async def test_a_table_moves_down_at_most_once_in_20_seconds(wire, clock):
    await change(wire, betting_seconds=100)
    first = (await wire.slash(ADA, "table")).message
    await clock.advance(19.5)
    pointer = (await wire.slash(BO, "table", bet="25")).message
    assert (pointer.private, link_to(first) in pointer.text, await wire.wallet(BO)) == (True, True, (975, 25))
    assert "25" in first.text
    await clock.advance(1)
    second = (await wire.slash(CY, "table")).message
    assert link_to(second) in (await wire.slash(ADA, "table")).message.text
    await clock.advance(2)
    assert wire.public() == [second]


async def test_the_new_message_is_up_before_the_old_one_is_deleted_by_its_token(wire, stack, clock):
    old = await after_a_round(wire, stack)
    new = (await wire.slash(ADA, "table")).message
    assert wire.public() == [old, new]
    await clock.advance(2)
    assert (wire.public(), wire.discord.counts["token_delete"], wire.discord.counts["bot_token"]) == ([new], 1, 0)


async def test_the_old_message_stays_the_table_if_the_new_one_fails(wire, stack, clock, caplog):
    old = await after_a_round(wire, stack)
    wire.fail("callback", (404, 10062))
    await wire.slash(ADA, "table", bet="25")
    await clock.advance(5)
    assert (wire.public(), "in for 25" in old.text) == ([old], True)
    caplog.clear()


@pytest.mark.parametrize("fault", [None, (401, 50027), (400, 0)])
async def test_an_old_message_that_its_token_cannot_delete_is_stripped(wire, clock, caplog, fault):
    await change(wire, betting_seconds=600, turn_seconds=3600)
    old = (await wire.slash(ADA, "tournament")).message
    await wire.click(BO, old, "Join")
    await wire.click(ADA, old, "Start")
    await clock.advance(20 if fault else 901)
    if fault:
        wire.fail("token_delete", fault)
    new = (await wire.slash(ADA, "tournament")).message
    await clock.advance(3)
    assert (wire.public(), old["embeds"], old.buttons, "moved" in old.text) == ([old, new], [], {}, True)
    assert (wire.discord.counts["token_delete"], wire.discord.counts["channel_edit"]) == (bool(fault), 1)
    caplog.clear()


async def test_clicks_on_a_message_that_is_about_to_go_count_and_are_answered(wire, stack, clock):
    old = await after_a_round(wire, stack)
    stack("T T T 7 9 9 9 T")
    press = old.buttons["Deal me in"]
    clicks = await all_at_once(wire, [wire.discord.click(user, SERVER, old, press) for user in (ADA, CY)])
    await clock.advance(1.5)
    clicks.append(await wire.click(BO, old, press))
    await clock.advance(1)
    [new] = wire.public()
    assert (sorted(click.answer_type for click in clicks), totals(new)) == ([4, 6, 6], [19, 19, 19])


async def test_a_click_on_a_solo_message_that_is_about_to_go_leaves_the_table_a_message(wire, stack, clock):
    stack(LONG_HAND)
    old = await wire.deal()
    new = (await wire.slash(ADA, "blackjack")).message
    await wire.click(ADA, old, "Hit")
    await clock.advance(5)
    assert (wire.public(), totals(new)) == ([new], [6])


@pytest.mark.parametrize("pause", [5, 120])
async def test_a_finished_solo_round_stays_as_it_is_under_the_next(wire, stack, clock, pause):
    """After a minute, the table has left memory."""
    stack("T 7 T T")
    stack(LONG_HAND)
    old = await wire.deal()
    await wire.click(ADA, old, "Stand")
    await clock.advance(pause)
    new = await wire.deal()
    await clock.advance(5)
    assert (wire.public(), balance(old), wire.discord.counts["bot_token"]) == ([old, new], 1100, 0)


async def test_a_bet_from_another_channel_does_not_take_a_shared_table_there(wire, stack, clock):
    table, elsewhere = await after_a_round(wire, stack), await wire.add_channel("elsewhere")
    daily = (await wire.handled(wire.discord.slash(ADA, SERVER, elsewhere.id, "daily"))).message
    await wire.click(ADA, daily, "Play")
    answer = (await wire.click(ADA, daily, "Deal me in for 10")).message
    await clock.advance(3)
    assert (wire.public(), "in for 10" in table.text, link_to(table) in answer.text) == ([table], True, True)


async def test_play_costs_a_request_for_each_click_and_timed_card_and_a_delete_for_each_move(wire, stack, clock):
    old = await after_a_round(wire, stack)
    stack("T T 2 2 9 3 5 4 4 4")
    counts = wire.discord.counts
    counts.clear()
    table = (await wire.click(ADA, old, "Deal me in")).message
    for user, label in ((BO, "Deal me in"), (ADA, "Hit"), (BO, "Stand"), (ADA, "Stand")):
        await clock.advance(1)
        await wire.click(user, table, label)
    await clock.advance(30)
    assert "Deal me in" in table.buttons
    assert (counts["callback"], counts["token_edit"], counts["token_delete"], counts["requests"]) == (5, 3, 1, 9)


@pytest.mark.parametrize("players", [(ADA,), (ADA, BO)])
async def test_the_last_round_stays_as_a_line_also_when_the_deal_is_at_once(wire, stack, clock, players):
    table = await after_a_round(wire, stack)
    stack(TWO_STAND)
    for user in players:
        await wire.slash(user, "table")
    await clock.advance(2)
    [line] = [line for line in wire.public()[0].text.splitlines() if "Last round" in line]
    assert ("2 of 2 win" in line, wire.exists(table)) == (True, False)


async def running_tournament(wire, hands):
    lobby = (await wire.slash(ADA, "tournament", hands=hands)).message
    await wire.click(BO, lobby, "Join")
    await wire.click(ADA, lobby, "Start")
    await wire.clock.advance(1)
    return lobby


async def play_a_hand(wire, stack):
    stack(TWO_STAND)
    for user in (ADA, BO):
        await wire.click(user, wire.public()[-1], "Deal me in")
    await wire.clock.advance(19)
    await stand(wire, ADA, BO)


async def test_a_tournament_moves_down_between_hands(wire, stack):
    shown = [await running_tournament(wire, hands=5)]
    for _ in range(3):
        await play_a_hand(wire, stack)
        [table] = wire.public()
        shown.append(table)
    assert len({message["id"] for message in shown}) == 3


async def test_a_chip_bet_by_form_brings_the_table_down_and_is_told_in_private(wire, clock):
    before = await running_tournament(wire, hands=2)
    await clock.advance(21)
    answer = await wire.submit(await wire.click(ADA, before, "Bet…"), "137")
    await clock.advance(3)
    [table], [told] = wire.public(), answer.followups
    assert (table["id"] > before["id"], "137" in table.text) == (True, False)
    assert (told.private, "137 chips" in told.text) == (True, True)


@pytest.mark.parametrize("message_is", ["fresh", "past its token", "deleted"])
async def test_a_typed_chip_bet_is_never_answered_in_public(wire, clock, caplog, message_is):
    await change(wire, turn_seconds=3600)
    table = await running_tournament(wire, hands=2)
    await clock.advance(901 if message_is == "past its token" else 25)
    if message_is == "deleted":
        del wire.discord.messages[table["id"]]
    answer = await wire.slash(ADA, "bet", amount="137")
    await clock.advance(5)
    assert (answer.message.private, "137" in answer.message.text, answer.followups) == (True, True, [])
    assert (wire.public(), "137" in table.text) == ([] if message_is == "deleted" else [table], False)
    caplog.clear()


@pytest.mark.parametrize("pause", [5, 1000])
async def test_a_rematch_leaves_the_podium_standing(wire, stack, clock, pause):
    await running_tournament(wire, hands=1)
    await play_a_hand(wire, stack)
    await clock.advance(pause)
    [podium] = wire.public()
    shown, press = podium.text, podium.buttons["Rematch"]
    await all_at_once(wire, [wire.discord.click(user, SERVER, podium, press) for user in (ADA, BO)])
    await clock.advance(5)
    [first, lobby] = wire.public()
    assert (first["id"], first.text, "🥇" in shown) == (podium["id"], shown, True)
    assert ("Start" in lobby.buttons, wire.discord.counts["bot_token"]) == (True, 0)


async def test_a_pointer_waits_for_the_message_that_it_links_to(wire):
    release = asyncio.Event()
    wire.fail("callback", release)
    first = await wire.discord.slash(ADA, SERVER, CHANNEL, "table")
    await until(lambda: wire.discord.counts["callback"])
    second = await wire.discord.slash(BO, SERVER, CHANNEL, "table")
    await until(lambda: wire.bot.servers.tables_of(SERVER).of_player(BO))
    release.set()
    await until(lambda: wire.served == 2)
    assert (wire.public(), link_to(first.message) in second.message.text) == ([first.message], True)
