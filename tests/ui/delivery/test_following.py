"""Messages beside a table that end with what they are about: the answer to a move by command, and a reminder."""

import pytest

from tests.support.payloads import MODERATOR_ID
from tests.support.players import totals
from tests.support.standin import DROPPED
from tests.support.wire import ADA, BO

pytestmark = pytest.mark.usefixtures("no_warnings")


def title(message):
    return message["embeds"][0].get("title", "")


def reminders(wire):
    return [message for message in wire.public() if not message["embeds"]]


async def two_friends(wire, stack, cards):
    stack(cards)
    table = (await wire.slash(ADA, "table")).message
    await wire.slash(BO, "table")
    await wire.clock.advance(15)
    return table


async def test_the_answer_to_stand_follows_the_hand_to_its_result_and_then_stops(wire, stack, clock):
    table = await two_friends(wire, stack, "T T 2 T 9 3 4 4 4")
    answer = (await wire.slash(ADA, "stand")).message
    assert (answer.private, totals(answer), title(answer)) == (True, [20], "")
    await wire.click(BO, table, "Stand")
    await clock.advance(5)
    assert "+10" in title(answer)
    frames = []
    wire.discord.on_frame = frames.append
    for user in (ADA, BO):
        await wire.slash(user, "table")
    await clock.advance(60)
    assert (bool(frames), any(frame is answer for frame in frames), wire.exists(answer)) == (True, False, True)


async def test_the_answer_to_split_gets_its_cards_and_gives_way_to_the_next_answer(wire, stack, clock):
    stack("8 7 8 T T T")
    await wire.deal()
    split = (await wire.slash(ADA, "split")).message
    await clock.advance(2)
    assert totals(split)[0] == 18
    await wire.slash(ADA, "stand")
    await clock.advance(2)
    last = (await wire.slash(ADA, "stand")).message
    await clock.advance(5)
    assert [message for message in wire.discord.messages.values() if message.private] == [last]
    assert (totals(last), "+200" in title(last)) == ([18, 18], True)


async def test_an_answers_last_frame_is_tried_again(wire, stack, clock, caplog):
    stack("T 2 9 T 5")
    await wire.deal()
    answer = (await wire.slash(ADA, "stand")).message
    # One is for the public table.
    wire.fail("token_edit", DROPPED, DROPPED)
    await clock.advance(5)
    assert "+100" in title(answer)
    caplog.clear()


async def test_an_answer_is_not_edited_by_a_token_that_has_expired(wire, stack, clock):
    await wire.slash(MODERATOR_ID, "mod settings", setting="turn_seconds", value="1200")
    table = await two_friends(wire, stack, "T T 7 T 9 T")
    await wire.slash(ADA, "stand")
    await clock.advance(1210)
    assert ("2 of 2 win" in title(table), wire.discord.counts[401], reminders(wire)) == (True, 0, [])


@pytest.mark.parametrize("move", ["Hit", "Stand", None])
async def test_a_reminder_is_deleted_when_its_wait_ends(wire, stack, clock, move):
    table = await two_friends(wire, stack, "T 2 7 T 3 T 2")
    await wire.click(ADA, table, "Stand")
    await clock.advance(21)
    [reminder] = reminders(wire)
    assert (f"<@{BO}>" in reminder.text, f"<@{ADA}>" in reminder.text) == (True, False)
    await (wire.click(BO, table, move) if move else clock.advance(9.5))
    assert (reminders(wire), wire.discord.counts["bot_token"]) == ([], 0)


async def test_a_reminder_of_two_stands_until_both_have_moved(wire, stack, clock):
    table = await two_friends(wire, stack, "T T 7 T 9 T")
    await clock.advance(21)
    await wire.click(ADA, table, "Stand")
    assert len(reminders(wire)) == 1
    await wire.slash(BO, "leave")
    assert reminders(wire) == []


async def test_a_reminder_of_insurance_does_not_stand_for_the_turn_after_it(wire, stack, clock):
    table = await two_friends(wire, stack, "T T A T 9 6")
    await clock.advance(21)
    assert len(reminders(wire)) == 1
    await clock.advance(10)
    assert ("Stand" in table.buttons, reminders(wire)) == (True, [])
