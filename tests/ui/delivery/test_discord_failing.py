"""The bot over the wire, on a fake clock, against a Discord that fails."""

import asyncio

import pytest

from blackjack.app import wind_down
from tests.support import payloads
from tests.support.payloads import MODERATOR_ID
from tests.support.players import balance, totals
from tests.support.process import until
from tests.support.wire import ADA, BO, CHANNEL, SERVER

LONG_HAND = "2 7 2 T 2 2 A A A A"


@pytest.mark.parametrize("fault", [(404, 10062), (403, 50013), (400, 50035)])
async def test_a_hand_whose_first_message_fails_stays_reachable(wire, stack, fault):
    stack("T 7 T T")
    wire.fail("callback", fault)
    assert await wire.deal() is None
    await wire.click(ADA, await wire.deal(), "Stand")
    assert await wire.wallet() == (1100, 0)


async def test_a_late_answer_is_redrawn_by_the_earlier_token(wire, stack):
    stack(LONG_HAND)
    table = await wire.deal()
    wire.fail("callback", (404, 10062))
    await wire.click(ADA, table, "Hit")
    assert totals(table) == [6]
    assert wire.discord.counts["bot_token"] == 0


async def test_an_answer_acknowledged_twice_is_edited_instead(wire, stack):
    stack(LONG_HAND)
    table = await wire.deal()
    wire.fail("callback", (400, 40060))
    await wire.click(ADA, table, "Hit")
    assert totals(table) == [6]


async def test_a_stale_click_redraws_and_does_not_act(wire, stack):
    stack(LONG_HAND)
    table = await wire.deal()
    seen = table.snapshot()
    for _ in range(2):
        click = await wire.click(ADA, seen, "Hit")
    assert (click.answer_type, totals(table)) == (7, [6])


@pytest.mark.parametrize("command", ["hit", "blackjack"])
async def test_the_next_command_brings_back_a_deleted_table(wire, stack, command):
    stack(LONG_HAND)
    del wire.discord.messages[(await wire.deal())["id"]]
    await wire.slash(ADA, command)
    [table] = [message for message in wire.discord.messages.values() if message.buttons]
    await wire.click(ADA, table, "Stand")
    assert (table.private, await wire.wallet()) == (False, (900, 0))


async def test_lost_permissions_settle_the_round_and_are_not_tried_again(wire, stack, clock):
    stack("T 2 9 3 4 5 4")
    table = await wire.deal()
    wire.fail("token_edit", *[(401, 50027)] * 9)
    wire.fail("channel_edit", *[(403, 50013)] * 9)
    await clock.advance(200)
    assert await wire.wallet() == (1100, 0)
    assert (wire.discord.counts["token_edit"], wire.discord.counts["channel_edit"]) == (1, 1)
    await wire.click(ADA, table, "Stand")
    assert balance(table) == 1100


@pytest.mark.parametrize("fault", [(404, 10003), (400, 50083), (403, 160005)])
async def test_a_channel_that_is_gone_settles_and_closes_its_table(wire, stack, clock, fault):
    stack("T 7 T T")
    await wire.slash(ADA, "table", bet="100")
    wire.fail("token_edit", fault)
    await clock.advance(15)
    assert await wire.wallet() == (1100, 0)
    assert (wire.bot.servers.tables_of(SERVER).in_play(), wire.discord.counts["requests"]) == (
        [],
        2,
    )


@pytest.mark.parametrize(
    ("event", "data"),
    [("GUILD_DELETE", {"id": str(SERVER)}), ("CHANNEL_DELETE", payloads.channel(CHANNEL, SERVER))],
)
async def test_removal_settles_every_hand(wire, stack, event, data):
    stack("T 7 T T")
    await wire.deal()
    await wire.discord.dispatch(SERVER, event, data)
    await until(lambda: not any(table.state.round_is_unpaid for table in wire.bot.servers.every_table()))
    assert await wire.wallet() == (1100, 0)


async def test_a_table_outlives_its_tokens(wire, stack, clock):
    await wire.slash(MODERATOR_ID, "mod settings", setting="solo_turn_seconds", value="1200")
    stack(LONG_HAND)
    table = await wire.deal()
    for _ in range(3):
        await clock.advance(1000)
        await wire.click(ADA, table, "Hit")
    assert wire.discord.counts["bot_token"] == 0
    await clock.advance(1201)
    assert balance(table) == 1100
    assert (wire.discord.counts["channel_edit"], wire.discord.counts[401]) == (1, 0)


async def test_a_slash_move_after_the_token_expired_posts_a_fresh_table(wire, stack, clock):
    await wire.slash(MODERATOR_ID, "mod settings", setting="solo_turn_seconds", value="1200")
    stack(LONG_HAND)
    old = await wire.deal()
    await clock.advance(1000)
    fresh = (await wire.slash(ADA, "hit")).message
    assert (old.buttons, fresh.private, "Hit" in fresh.buttons) == ({}, False, True)


async def test_a_message_near_an_hour_old_is_posted_afresh(wire, stack):
    stack(LONG_HAND)
    old = await wire.deal()
    wire.discord.ahead_seconds = 56 * 60
    fresh = (await wire.click(ADA, old, "Hit")).message
    await wire.clock.advance(2)
    assert (wire.public(), wire.exists(old), totals(fresh)) == ([fresh], False, [6])


async def test_clicks_are_answered_while_an_edit_hangs_and_the_newest_frame_wins(wire, stack, clock):
    stack(LONG_HAND)
    table, release = await wire.deal(), asyncio.Event()
    clock.patience = 0.05
    wire.fail("token_edit", (429, 0), release)
    await wire.slash(ADA, "hit")
    await until(lambda: wire.discord.counts["token_edit"] == 2)
    clicks = [await wire.click(ADA, table, "Hit") for _ in range(5)]
    assert [click.answer_type for click in clicks] == [7] * 5
    newest = table.text
    release.set()
    clock.patience = None
    await clock.advance()
    # The refused try, the one that hung, its repair, and one of the private answer to /hit.
    assert (table.text, wire.discord.counts["token_edit"]) == (newest, 4)


async def test_timers_and_payouts_never_wait_for_a_request(wire, stack, clock):
    stack("T 2 9 3 4 5 4")
    await wire.deal()
    clock.patience = 0.1
    wire.fail("token_edit", asyncio.Event())
    await clock.advance(130)
    [table] = wire.discord.messages.values()
    assert (balance(table), await wire.wallet()) == (1100, (1100, 0))


async def test_a_server_error_is_retried(wire, stack, clock):
    stack("T 7 T T")
    table = await wire.deal()
    wire.fail("token_edit", (404, 10015))
    wire.fail("channel_edit", (503, 0), (503, 0))
    await clock.advance(130)
    assert (balance(table), wire.discord.counts["channel_edit"]) == (1100, 3)


async def test_a_frame_that_discord_refuses_is_not_sent_again(wire, stack, clock):
    stack("T 7 T T")
    await wire.deal()
    wire.fail("token_edit", (400, 50035))
    await clock.advance(170)
    assert wire.discord.counts["token_edit"] == 1


async def test_the_old_message_throttle_posts_a_fresh_table_at_the_next_click(wire, stack):
    stack(LONG_HAND)
    old = await wire.deal()
    wire.fail("token_edit", (400, 30046))
    await wire.slash(ADA, "hit")
    assert (await wire.click(ADA, old, "Hit")).answer_type == 4


async def test_automod_gets_the_table_without_names(wire, stack):
    stack(LONG_HAND)
    wire.fail("callback", (400, 200000))
    table = await wire.deal()
    assert ("Seat 1" in table.text, "player" in table.text) == (True, False)


async def test_a_click_on_the_last_message_counts_after_a_friend_moved_the_table(wire, stack, clock):
    stack("T T 7 T T T")
    stack("T T 7 2 2 T")
    old = (await wire.slash(BO, "table")).message
    await wire.slash(ADA, "table")
    await clock.advance(50)
    seen = old.snapshot()
    for user in (ADA, BO, BO):
        await wire.click(user, seen, "Deal me in")
    await clock.advance(2)
    [live] = wire.public()
    assert (totals(live), "2 of 2 win" in live.text, wire.exists(old)) == ([12, 12], True, False)
    assert await wire.wallet(BO) == (1000, 10)


async def test_a_slow_answer_does_not_leave_buttons_on_a_message_that_the_table_left(wire, clock):
    await wire.slash(MODERATOR_ID, "mod settings", setting="betting_seconds", value="60")
    old, release = (await wire.slash(ADA, "table")).message, asyncio.Event()
    await clock.advance(20)
    wire.fail("token_delete", (403, 50013))
    wire.fail("channel_edit", (403, 50013))
    wire.fail("callback", release)
    await wire.discord.click(BO, SERVER, old, old.buttons["Deal me in"])
    await until(lambda: wire.discord.counts["callback"] == 3)
    fresh = (await wire.slash(ADA, "table")).message
    clock.patience = 0.05
    await clock.advance(2)
    clock.patience = None
    release.set()
    await until(lambda: wire.served == 4)
    await clock.advance()
    assert (old.buttons, fresh.text.count("in for 10")) == ({}, 2)


async def test_a_double_click_on_an_old_deal_button_stakes_once(wire, stack, clock):
    for _ in range(3):
        stack("A 6 K 9")
    old = await wire.deal()
    wire.discord.ahead_seconds = 3600
    await clock.advance(3600)
    for _ in range(2):
        await wire.click(ADA, old, "Deal 100")
    assert await wire.wallet() == (1300, 0)


async def test_a_new_tournament_leaves_the_last_ones_message_alone(wire, clock):
    old = (await wire.slash(ADA, "tournament")).message
    await clock.advance(61)
    await wire.slash(ADA, "tournament")
    await clock.advance(5)
    assert (wire.exists(old), "called off" in old["embeds"][0]["title"]) == (True, True)


async def test_a_gift_that_automod_hides_is_still_answered(wire):
    wire.fail("callback", (400, 200000))
    answer = (await wire.slash(ADA, "give", member=payloads.User(BO), amount="5")).message
    assert ("AutoMod" in answer.text, await wire.wallet(BO)) == (True, (1005, 0))


async def test_nothing_is_sent_after_a_stop(wire, stack, clock):
    stack("T 2 9 3 4 5 4")
    table = await wire.deal()
    await wire.click(ADA, table, "Stand")
    wire.fail("token_edit", (500, 0))
    await wind_down(wire.bot)
    requests = wire.discord.counts["requests"]
    await clock.advance(60)
    assert (wire.discord.counts["requests"], await wire.wallet()) == (requests, (1100, 0))


async def test_confirm_works_once_and_only_for_who_asked(wire):
    preview = (await wire.slash(MODERATOR_ID, "mod reset-all")).message.snapshot()
    answers = [(await wire.click(user, preview, "Confirm")).message.text for user in (ADA, MODERATOR_ID, MODERATOR_ID)]
    assert [("Only the person" in a, "New season" in a, "used up" in a).index(True) for a in answers] == [
        0,
        1,
        2,
    ]


async def test_a_lost_database_is_refused_in_plain_words(wire, stack, tmp_path, caplog):
    stack(LONG_HAND)
    table = await wire.deal()
    moved = (tmp_path / "blackjack.db").rename(tmp_path / "gone")
    refusal = (await wire.click(ADA, table, "Hit")).message
    assert (refusal.private, "did not happen" in refusal.text) == (True, True)
    moved.rename(tmp_path / "blackjack.db")
    await wire.click(ADA, table, "Hit")
    assert totals(table) == [6]
    caplog.clear()


async def test_a_reconnect_restarts_the_timers_and_does_not_sync_again(wire, stack, clock):
    stack(LONG_HAND)
    table = await wire.deal()
    await clock.advance(100)
    await wire.discord.shards[0].send_json({"op": 7, "d": None})
    await until(lambda: wire.discord.counts["token_edit"])
    await clock.advance(119)
    assert "Hit" in table.buttons
    await clock.advance(10)
    assert "Hit" not in table.buttons
    assert (wire.discord.counts["sync"], wire.discord.counts["identify"]) == (0, 0)
