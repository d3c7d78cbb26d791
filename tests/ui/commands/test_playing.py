import json
import re

import pytest

from blackjack.engine.proof import alterations, read_proof
from tests.support.wording import assert_says


async def test_a_solo_round_with_a_split(club, stack, clock):
    stack("8S 6D 8H TC 3D KH 9C 4S")
    before = len(club.env.http_requests)
    await club.slash(club.ada, "blackjack", bet="25")
    assert_says(club.words(club.table), "shows 6", "[6D][back]", "Ada has 16", "[8S][8H]", "Bet 25", "975", "2 minutes")
    assert club.buttons() == ["Hit", "Stand", "Double", "Split", "Surrender", "Hint"]

    await club.press(club.ada, "Split")
    assert_says(club.words(club.table), "👉 Hand 1", "[8S]\n", "Hand 2", "[8H]\n")
    assert club.buttons() == ["(Hit)", "(Stand)", "(Double)", "(Split)", "(Surrender)", "(Hint)"]
    await clock.advance(0.4)
    await club.press(club.ada, "Double", wait=1)
    await club.press(club.ada, "Stand")
    assert_says(club.words(club.table), "Dealer has 16", "[6D][TC]\n", "925 credits")
    assert "+50" not in club.words(club.table)

    await clock.advance(0.4)
    assert_says(club.words(club.table), "Dealer has 20", "Hand 1 has 21", "+50", "Hand 2 has 17", "~~bet 25~~", "−25")
    assert club.buttons() == ["−", "+", "Change bet", "Deal 25"]
    # Four clicks and three timed cards, none with the bot's token.
    assert [request.path.split("/")[1] for request in club.env.http_requests[before:]].count("interactions") == 4
    assert [request.path.split("/")[1] for request in club.env.http_requests[before:]].count("webhooks") == 3
    assert len(club.env.http_requests) - before == 7
    assert await club.balance(club.ada) == "1,025"


async def test_the_bet_goes_up_and_down_and_deals_again(club, stack):
    for _ in range(2):
        stack("A 6 K 9")
    await club.slash(club.ada, "blackjack", bet="5")
    assert await club.balance(club.ada) == "1,007.50"
    assert "no further" in club.words(await club.press(club.ada, "−"))
    await club.press(club.ada, "+")
    await club.press(club.ada, "+")
    assert "Deal 15" in club.buttons()
    for bad in ("0", "-50", " ", "abc", "10.5", "nan", "1e400"):
        answer = await club.ada.submit_modal(await club.press(club.ada, "Change bet"), {"bet": bad})
        assert answer.ephemeral
        assert "5 to 500" in club.words(answer)
        assert "5 to 500" in await club.private(club.bo, "blackjack", bet=bad)
    await club.ada.submit_modal(await club.press(club.ada, "Change bet"), {"bet": "0.2K"})
    await club.clock.advance(3000)
    await club.press(club.ada, "Deal 200")
    assert "Blackjack! +300" in club.words(club.table)


async def test_the_spot_where_hit_was_stakes_nothing_after_a_bust(club, stack):
    stack("T 6 6 T K")
    await club.slash(club.ada, "blackjack")
    await club.press(club.ada, "Hit")
    assert "Busted (26)" in club.words(club.table)
    await club.press(club.ada, club.buttons()[0])
    assert await club.balance(club.ada) == "990"


async def test_slash_moves_answer_privately_and_edit_the_table(club, stack):
    assert "no hand in play" in await club.private(club.ada, "hit")
    stack("2S AS 3S 8S 4S KS")
    await club.slash(club.ada, "blackjack", bet="100")
    assert club.buttons() == ["Insure", "No insurance", "Hint"]
    assert "insurance offer first" in await club.private(club.ada, "hit")
    await club.private(club.ada, "insurance")
    assert_says(await club.private(club.ada, "hit"), "has 9", "bet 100")
    assert_says(club.words(club.table), "[2S][3S][4S]", "Insurance lost", "−50")
    for move in ("double", "split", "surrender"):
        assert f"You can {move} only" in await club.private(club.ada, move)
    await club.private(club.ada, "hit")
    assert_says(await club.private(club.ada, "stand"), "Push", "Ada has 19")


async def test_blackjack_brings_an_open_hand_back(club, stack):
    stack("TS 7S 2S TH")
    first_id = (await club.slash(club.ada, "blackjack")).response.id
    assert "someone else's table" in club.words(await club.press(club.bo, "Stand"))
    second = await club.slash(club.ada, "blackjack", bet="500")
    await club.clock.advance(5)
    assert first_id not in [message.id for message in club.channel.history()]
    assert club.table.id == second.response.id
    assert_says(club.words(second), "has 12", "[TS][2S]", "Bet 10")
    [note] = second.followups
    assert (note.ephemeral, "500 was not staked" in note.content) == (True, True)


async def test_the_old_buttons_work_after_a_restart(club, stack):
    stack("T 7 T T")
    await club.slash(club.ada, "blackjack", bet="100")
    await club.env.restart_bot(await club.new_bot())
    await club.press(club.ada, "Stand")
    assert "Balance 1,100 credits" in club.words(club.table)
    assert sum(request.method == "PUT" for request in club.env.http_requests) == 1


async def test_three_friends_share_a_table(club, stack, clock):
    stack("AS QC TS KD 7H 9D 5H 7C KH")
    await club.slash(club.ada, "table", bet="25")
    await club.press(club.bo, "Deal me in")
    assert "already in" in club.words(await club.press(club.bo, "Deal me in"))
    assert "in for 50" in await club.private(club.cy, "bet", amount="50")
    await clock.advance(15)
    await club.press(club.cy, "Hit")
    await club.press(club.bo, "Stand")
    assert "not in this round" in club.words(await club.press(club.mod, "Stand"))
    await club.press(club.mod, "Join next round")
    hands = "👉 Ada has soft 18", "bet 25", "[AS][7H]", "✅ Bo has 19", "bet 10", "[QC][9D]", "Cy", "Busted (25)"
    assert_says(club.words(club.table), *hands, "Ada to play", "Already in: Mod 10")

    await clock.advance(20)
    reminder = club.channel.last_message
    assert ([user.id for user in reminder.mentions], reminder.flags.ephemeral) == ([club.ada.id], False)
    await clock.advance(10)
    results = club.table
    assert club.channel.last_message.id == results.id
    assert_says(club.words(results), "2 of 3 win", "Ada", "+25", "Bo", "+10", "Cy", "−50")
    balances = [await club.balance(member) for member in (club.ada, club.bo, club.cy)]
    assert balances == ["1,025", "1,010", "950"]
    assert not re.search(r"(?i)balance|1,025|1,010|\b950\b", club.words(results))
    assert club.buttons() == ["Bet…", "Leave", "Deal me in"]

    await club.bo.submit_modal(await club.press(club.bo, "Bet…"), {"bet": "40"})
    await clock.advance(0.4)
    assert await club.balance(club.bo) == "970"
    assert_says(club.words(club.table), "Last round", "2 of 3 win", "Bo is in for 40", "last: +10")
    for member in (club.ada, club.bo, club.cy, club.mod):
        await club.press(member, "Leave")
    assert (club.buttons(), await club.balance(club.bo)) == ([], "1,010")


async def test_seven_players_with_four_long_hands_fit(club, stack, clock):
    await club.set(decks=8, deal_delay_seconds=0, turn_seconds=600)
    pairs = "5555555"
    stack(" ".join([*pairs, "T", *pairs, "9", *("55" + "234AK" * 4) * 7]), decks=8)
    members = [club.member("_*" * 15 + f"🂡{number}") for number in range(7)]
    for member in members:
        await club.slash(member, "table", bet="100")
    await clock.advance(15)
    table = next(club.bot.servers.every_table())
    for seat, member in enumerate(members):
        for _ in range(30):
            if not (legal := table.round.legal(seat)):
                break
            hand = table.round.seats[seat].hands[table.round.seats[seat].active]
            move = "Split" if "split" in legal and hand.total == 10 else "Hit" if hand.total < 17 else "Stand"
            await club.press(member, move)
    assert club.words(club.table).count("💥") == 28
    assert "Round 1" in await club.private(club.mod, "mod round", number=1)


async def test_a_round_can_be_verified_against_the_seal_shown_before_it(club, clock):
    await club.slash(club.ada, "blackjack")
    assert "not on record" in await club.private(club.ada, "verify", round=2)
    await clock.advance(300)
    seal = re.search(r"seal\s(\w+)", club.words(club.table))[1]
    await club.press(club.ada, "Deal 10", wait=300)
    data = await club.file(await club.slash(club.ada, "verify"))
    proof = read_proof(data)
    assert (proof.round, proof.commitment[:32], alterations(proof)) == (2, seal, [])
    assert json.loads(data)["public"].isdigit()


async def test_a_tournament_keeps_bets_secret_and_pays_the_winner(club, stack, clock):
    stack("T T 7 T 6 T")
    await club.slash(club.ada, "tournament", buy_in="100", hands=1)
    assert club.buttons() == ["Join", "Leave", "(Start)"]
    await club.press(club.bo, "Join")
    await club.press(club.bo, "Start")
    assert "You bet 437 chips" in await club.private(club.ada, "bet", amount="437")
    assert_says(club.words(club.table), "✅ Ada", "👉 Bo", "Place your bet")
    assert "437" not in club.table.embeds[0].description.partition("<t:")[0]
    assert "stays in the pot" in club.words(await club.press(club.bo, "Leave"))
    await club.press(club.bo, "Deal me in")
    assert "Hint" not in club.buttons()
    await clock.advance(36)
    assert_says(club.words(club.table), "🥇 Ada", "1,437 chips", "wins 200", "🥈 Bo", "990 chips")
    assert (club.buttons(), await club.balance(club.ada)) == (["Rematch"], "1,100")


async def test_direct_messages_have_their_own_wallet(club, stack):
    stack("A 6 K 9")
    user = club.ada.user
    await user.slash("blackjack", bet="100")
    assert "1,150 credits" in club.words(await user.slash("balance"))
    assert await club.balance(club.ada) == "1,000"
    assert not {"table", "give", "leaderboard", "mod reset"} & set(user.available_commands())
    assert "not on record" in club.words(await club.bo.user.slash("verify", round=1))


@pytest.mark.parametrize(("typed", "offers"), [("", "5 10 25 50 100 250 500"), ("2", "2 25 250")])
async def test_bets_autocomplete(club, typed, offers):
    choices = await club.ada.autocomplete(club.channel, "blackjack", "bet", typed)
    assert [choice["value"] for choice in choices] == offers.split()
