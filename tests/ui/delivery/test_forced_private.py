"""Discord makes every answer private for some members, such as those who may not send messages in the channel."""

from tests.support.payloads import MODERATOR_ID
from tests.support.players import balance, totals
from tests.support.wire import ADA, BO, CHANNEL, SERVER

LONG_HAND = "2 7 2 T 2 2 A A A A"


async def press(wire, user, message, label):
    [custom_id] = [id for text, id in message.buttons.items() if text.startswith(label)]
    click = await wire.click(user, message, custom_id)
    await wire.clock.advance(0.5)
    return click


async def test_a_solo_table_plays_in_one_message(wire, stack, clock):
    wire.discord.forces_private = True
    stack("T 2 5 3 4 4 4 4")
    stack(LONG_HAND)
    table = await wire.deal()
    clicks = [await press(wire, ADA, table, label) for label in ("Hit", "Stand")]
    assert wire.discord.counts["token_edit"] == 0
    await clock.advance(5)
    assert balance(table) == 1100
    clicks.append(await press(wire, ADA, table, "Deal"))
    assert [click.answer_type for click in clicks] == [7, 7, 7]
    assert (list(wire.discord.messages.values()), table.private, "Hit" in table.buttons) == ([table], True, True)


async def test_a_double_click_redraws_in_place(wire, stack):
    wire.discord.forces_private = True
    stack(LONG_HAND)
    table = await wire.deal()
    seen = table.snapshot()
    for _ in range(2):
        await wire.click(ADA, seen, "Hit")
    assert (len(wire.discord.messages), totals(table)) == (1, [6])


async def test_a_private_table_outlives_its_token_without_the_channel(wire, stack, clock):
    wire.discord.forces_private = True
    stack("A 6 K 9")
    stack("T 7 T T")
    table = await wire.deal()
    wire.discord.ahead_seconds = 3600
    await clock.advance(3600)
    await press(wire, ADA, table, "Deal")
    await clock.advance(130)
    assert balance(table) == 1250
    assert (len(wire.discord.messages), wire.discord.counts["bot_token"]) == (1, 0)


async def test_one_members_private_answer_does_not_take_a_shared_table_from_the_rest(wire, stack, clock):
    stack("T T 7 T 9 T")
    await wire.slash(MODERATOR_ID, "mod settings", setting="betting_seconds", value="35")
    public = (await wire.slash(ADA, "table", bet="10")).message
    await clock.advance(20)
    wire.discord.forces_private = True
    private = (await wire.slash(BO, "table", bet="20")).message
    await clock.advance(16)
    await press(wire, BO, private, "Stand")
    assert (public.text, totals(public), "Stand" in public.buttons) == (private.text, [20, 19], True)
    await press(wire, ADA, public, "Stand")
    await clock.advance(5)
    assert (public.text, "2 of 2 win" in private["embeds"][0]["title"]) == (private.text, True)
    assert wire.bot.servers.tables_of(SERVER).by_key[f"c{CHANNEL}"].message_id == int(public["id"])


async def test_friends_who_are_all_answered_privately_each_see_the_deal(wire, stack, clock):
    stack("T T 7 T 9 T")
    wire.discord.forces_private = True
    tables = [(await wire.slash(user, "table", bet="10")).message for user in (ADA, BO)]
    await clock.advance(16)
    assert ["Stand" in table.buttons for table in tables] == [True, True]


async def test_a_private_table_that_was_dismissed_is_not_edited_again(wire, stack, clock):
    wire.discord.forces_private = True
    stack("T 2 9 3 4 5 4")
    table = await wire.deal()
    await clock.advance(1)
    await wire.click(ADA, table, "Stand")
    del wire.discord.messages[table["id"]]
    await clock.advance(10)
    assert (wire.discord.counts["token_edit"], await wire.wallet()) == (1, (1100, 0))
