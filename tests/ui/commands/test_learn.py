import pytest

from blackjack.odds.chart import CELL_CODES, merged_totals
from blackjack.pictures.charts import CELL_COLOURS


async def hint_for(club, stack, names, *moves):
    stack(names)
    await club.slash(club.ada, "blackjack", bet="100")
    for move in moves:
        await club.slash(club.ada, move)
        await club.clock.advance(4)
    return (await club.private(club.ada, "hint")).splitlines()


async def test_a_hint_names_its_hand_the_move_a_reason_and_each_moves_worth(club, stack):
    assert (await hint_for(club, stack, "TS TH 6S 9H"))[:6] == [
        "💡 Best move: Surrender",
        "## [TS][6S] 16 against [TH]",
        "Surrender loses half the bet, which is like winning 25% of the time. "
        "The next card busts you 61% of the time, and hitting wins 23.4%. Pushes count half.",
        "On average",
        "Surrender loses 50 credits",
        "Hit loses 53.21 credits",
    ]
    assert "Surrender loses 50 credits" in club.words(await club.press(club.ada, "Hint"))


@pytest.mark.parametrize(
    ("names", "move", "reason"),
    [
        (
            "T 6 4 9",
            "Stand",
            "busts: 42.3% of the time. The next card busts you 46% of the time, and hitting wins 34.9%",
        ),
        ("T 7 9 9", "Stand", "Standing wins 80.7% of the time. The next card busts you"),
        ("A 9 7 9", "Hit", "hitting wins 45.1% of the time. Standing wins 40.9% of the time."),
        ("6 6 5 9", "Double", "wins 67.3% of the time, with its gain or loss doubled. No card can bust you"),
        ("6 T 4 9", "Hit", "hitting wins 51.4% of the time. A double gets one card and wins 49.9%"),
        ("9 7 9 9", "Stand", "As two hands, these cards return +36."),
        ("8 6 8 9", "Split", "of the bet, and by standing −15.9%"),
        ("T 4 2 9", "Hit", "with most hands of this total, Stand is best"),
    ],
)
async def test_the_reason_comes_from_the_hands_own_chances(club, stack, names, move, reason):
    title, _, said, *_ = await hint_for(club, stack, names)
    assert title.endswith(move)
    assert reason in said


async def test_a_close_call_that_no_cards_tip_is_not_called_an_exception(club, stack):
    assert "tip" not in (await hint_for(club, stack, "5 2 4 9"))[2]


async def test_a_hint_names_a_better_move_that_cannot_be_staked(club, stack):
    await club.slash(club.ada, "account limit", loss="150")
    assert "Double is better still" in (await hint_for(club, stack, "6 6 5 9"))[2]


async def test_a_hint_after_a_split_says_which_hand(club, stack):
    lines = await hint_for(club, stack, "8S 6H 8H 9H TS AS", "split", "stand")
    assert lines[1:3] == ["Hand 2 of 2", "## [8H][AS] soft 19 against [6H]"]


async def test_a_hint_at_insurance(club, stack):
    assert (await hint_for(club, stack, "9S AH 7S KH"))[:6] == [
        "💡 Best move: No insurance",
        "## [9S][7S] 16 against [AH]",
        "The dealer has blackjack 31.2% of the time. Insurance would need one time in three to be worth its price.",
        "What insurance adds, on average",
        "No insurance: nothing won or lost",
        "Insure loses 3.17 credits",
    ]


async def test_a_blackjack_under_an_ace_is_weighed_against_even_money(club, stack):
    lines = await hint_for(club, stack, "AS AH KS 5H")
    assert lines[2].startswith("Even money is a sure 100 credits. Without it you win 150, unless")
    assert lines[4:6] == ["No insurance wins 103.90 credits", "Even money wins 100 credits"]


async def test_the_chart_is_three_pictures_with_a_colour_for_each_code(club):
    chart = (await club.slash(club.bo, "strategy")).response
    assert [file.filename for file in chart.attachments] == ["hard.png", "soft.png", "pairs.png"]
    assert len({CELL_COLOURS[code][0] for code in CELL_CODES}) == len(CELL_CODES)
    rows = {"7": ["H"], "8": ["H"], "9": ["D"], "10": ["H"], "17": ["S"], "18": ["S"]}
    assert merged_totals(rows) == {"7–8": ["H"], "9": ["D"], "10": ["H"], "17+": ["S"]}


async def test_the_rules(club):
    rules = await club.private(club.bo, "rules")
    assert all(part in rules for part in ("edge is 0.28%", "4 decks", "2 minutes for a move alone, and 30 seconds"))
    assert "players have the edge" in (await club.set(decks=1, seats=1))[0]
    rules = await club.private(club.bo, "rules")
    assert all(part in rules for part in ("1 deck,", "1 seat."))


async def test_help_follows_the_servers_settings(club):
    optional = ["Split", "Surrender", "Insure", "Hint", "/daily", "/give", "3:2", "private"]
    text = await club.private(club.ada, "help")
    assert [word for word in [*optional, "push", "seal", "5 to 500 credits"] if word not in text] == []
    assert ("/mod" in text, "/mod undo" in await club.private(club.mod, "help")) == (False, True)
    await club.set(max_hands=1, surrender="off", insurance="off", blackjack_pays="6:5", double_on="9-11")
    await club.set(hints="off", daily_credits=0, gifts="off", private_solo="on")
    text = await club.private(club.ada, "help")
    assert ([word for word in optional if word in text], "6:5" in text, "9-11" in text) == ([], True, True)


async def test_help_in_a_direct_message_leaves_out_what_needs_a_server(club):
    text = club.words(await club.ada.user.slash("help"))
    assert [command for command in ("/table", "/tournament", "/give", "/leaderboard") if command in text] == []
