from blackjack.reports.leaderboards import PastSeasons
from blackjack.text.words import words_in
from blackjack.ui.screens.boards import past_seasons_screen
from blackjack.wallets.seasons import MOST_WINNERS, Winners
from storage.boards import Ranking
from tests.support.wire import ADA
from tests.support.wording import assert_says

CHOICES = ["Credits", "Profit", "Big win", "Streak", "Skill", "Challenge", "Today", "Week", "Season", "All time"]


async def raise_by(club, amounts):
    for name, amount in amounts.items():
        await club.slash(club.mod, "mod adjust", member=club.member(name), amount=str(amount))


def chosen(club):
    return [button.label for row in club.table.components for button in row.children if button.style.name == "primary"]


async def test_a_board_of_one_page_has_medals_and_marks_the_callers_row(club):
    await raise_by(club, {"Flo": 300, "Di": 200, "Ed": 200, "Maximiliana von Hohenzollern": 150})
    await club.slash(club.ada, "daily")
    assert club.words(await club.slash(club.ada, "leaderboard")).splitlines() == [
        "Richest this season",
        "🥇 1,300 Flo",
        "🥈 1,200 Ed",
        "🥈 1,200 Di",
        "` 4` 1,150 Maximiliana von H…",
        "` 5` 1,100 Ada ← you",
        "-# Ranked by credits, stakes included.",
    ]
    assert (club.buttons(), chosen(club)) == (CHOICES, ["Credits", "Season"])


async def test_the_leaderboard_pages_and_shows_each_reader_their_rank(club):
    await raise_by(club, {f"m{number}": 5 for number in range(11)})
    await club.slash(club.mod, "mod adjust", member=club.ada, amount="-1")
    board = await club.slash(club.ada, "leaderboard")
    assert (board.ephemeral, club.buttons()) == (False, [*CHOICES, "(Previous)", "Next"])
    assert "⋮\n`12` 999 Ada ← you" in club.words(board)
    for label in ("Next", "Today"):
        copy = await club.press(club.bo, label)
        assert (copy.ephemeral, "not on this board" in club.words(copy)) == (True, True)
    assert chosen(club) == ["Credits", "Season"]
    await club.press(club.ada, "Next")
    assert "m0\n`12` 999 Ada ← you" in club.words(club.table)
    assert club.table.embeds[0].footer.text == "Page 2"
    assert "ends before this page" in club.words(await club.slash(club.ada, "leaderboard", page=3))


async def test_each_choice_of_measure_and_period_shows_its_own_board(club, stack, clock):
    async def play(names, bet):
        stack(names)
        await club.slash(club.ada, "blackjack", bet=str(bet))
        await club.press(club.ada, "Stand")

    await play("T 7 T T", 200)
    await club.confirmed(club.mod, "mod reset-all")
    for days_later, bet in ((0, 100), (7, 30), (1, 20)):
        clock.step(days_later * 86_400)
        await play("T 7 T T", bet)
    await play("T T 7 T", 5)
    periods = {"today": "Today", "week": "Week", "season": "Season", "all": "All time"}
    for by, label, values in (
        ("credits", "Credits", ["1,145"] * 4),
        ("net", "Profit", ["+15", "+45", "+145", "+345"]),
        ("biggest", "Big win", ["+20", "+30", "+100", "+200"]),
        ("streak", "Streak", [f"{wins} in a row" for wins in (1, 2, 3, 4)]),
    ):
        for (period, when), value in zip(periods.items(), values, strict=True):
            typed = club.words(await club.slash(club.ada, "leaderboard", by=by, period=period))
            assert typed.splitlines()[1] == f"🥇 {value} Ada ← you"
            await club.slash(club.ada, "leaderboard")
            await club.press(club.ada, label)
            await club.press(club.ada, when)
            assert (club.words(club.table), chosen(club)) == (typed, [label, when])
    await club.slash(club.ada, "leaderboard", season=1)
    await club.press(club.ada, "Profit")
    assert club.words(club.table).startswith("Most profit in season 1\n🥇 +200 Ada")
    assert chosen(club) == ["Profit"]


async def test_past_seasons_list_all_joint_winners(club):
    await raise_by(club, dict.fromkeys("ABCDE", 50) | {"F": 10})
    await club.confirmed(club.mod, "mod reset-all")
    await club.slash(club.ada, "leaderboard")
    await club.press(club.ada, "Past seasons")
    assert club.words(club.table) == "Winners of past seasons\nSeason 1\n🥇 1,050 credits · E, D, C, B and A"
    await club.press(club.ada, "This season")
    assert club.words(club.table).startswith("Richest this season")
    assert "end before this page" in club.words(await club.slash(club.ada, "leaderboard", period="past", page=2))


async def test_the_fullest_page_of_past_seasons_fits_and_says_where_the_rest_are():
    rankings = [Ranking(1, user, ":\\" * 16, 10**18) for user in range(MOST_WINNERS)]
    page = PastSeasons(1, dict.fromkeys((3, 2, 1), Winners(rankings, has_more_tied=True)), has_more=True)
    text = past_seasons_screen(words_in(currency="*" * 60), page, ADA)["embed"].description
    assert (len(text) <= 4096, text.count("lists them all")) == (True, 3)


async def test_a_monthly_season_announces_its_top_ten_with_all_who_share_a_place(club, stack, clock):
    stack("A 6 K 9")
    await club.slash(club.ada, "blackjack")
    await raise_by(club, dict.fromkeys("BCDEFGHIJKL", 5))
    await club.set(monthly_seasons="on")
    assert "Season 1 ends <t:" in club.words(await club.slash(club.ada, "leaderboard"))
    clock.time += 22 * 86_400
    await clock.advance(61)
    assert club.words(club.channel.last_message).splitlines()[:3] == [
        "Season 1 is over",
        "🥇 1,015 credits · Ada",
        "🥈 1,005 credits · L, K, J, I, H, G, F, E, D, C and B",
    ]


async def test_buttons_of_the_last_release_still_work(wire):
    await wire.slash(ADA, "daily")
    for command, old_id, shown in (
        ("leaderboard", f"board:{ADA}:credits:week:0:1", "1,100"),
        ("leaderboard", f"board:{ADA}:net:past:0:1", "No season has ended"),
        ("leaderboard", f"board:{ADA}:credits:past:1:1", "1,100"),
        ("history", f"history:{ADA}:1", "Daily"),
    ):
        message = (await wire.slash(ADA, command)).message
        message["components"] = [{"type": 1, "components": [{"type": 2, "style": 2, "custom_id": old_id}]}]
        assert shown in (await wire.click(ADA, message, old_id)).message.text


async def test_the_skill_board_states_its_minimum_and_how_far_the_reader_is(club, stack):
    stack("T 6 3 T 2")
    await club.slash(club.ada, "blackjack")
    await club.press(club.ada, "Stand", wait=4)
    board = club.words(await club.slash(club.ada, "leaderboard", by="skill"))
    assert_says(board, "Most skilful this season", "Nobody", "1 of the 50 decisions", "It takes 50")
