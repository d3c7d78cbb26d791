from blackjack.core.member import Member
from blackjack.reports import history
from blackjack.tables.actions import seats
from blackjack.text.words import words_in
from blackjack.ui.screens.history import history_screen
from blackjack.ui.screens.style import Look
from tests.support.world import ADA, BO, cards


async def play(club, stack, names, moves="", bet=20):
    stack(names)
    await club.slash(club.ada, "blackjack", bet=str(bet))
    for move in moves.split():
        await club.slash(club.ada, move)
        await club.clock.advance(4)
    await club.clock.advance(4)


async def lines_of(club, **options):
    text = await club.private(club.ada, "history", **options)
    return [line for line in text.splitlines()[1:] if not line.startswith("-#")]


async def test_each_round_and_each_other_change_is_one_line(club, stack):
    await play(club, stack, "TS TH 7S KH", "stand")
    await play(club, stack, "AS 7H KS TH")
    await club.slash(club.ada, "daily")
    await play(club, stack, "TS TH KS KH", "stand")
    await play(club, stack, "TS TH 6S KH 9S", "hit")
    await play(club, stack, "TS TH 6S KH", "surrender")
    await play(club, stack, "8S TH 8H 9H AS 3S TD", "split stand double")
    assert await lines_of(club) == [
        "`#6` 🏆 [8S][AS] · [8H][3S][TD] won 40 → 1,120",
        "`#5` 🏳️ [TS][6S] lost 10 → 1,080",
        "`#4` 💥 [TS][6S][9S] lost 20 → 1,090",
        "`#3` 🤝 [TS][KS] push → 1,110",
        "Daily +100 → 1,110",
        "`#2` ✨ [AS][KS] won 30 → 1,010",
        "`#1` ❌ [TS][7S] lost 20 → 980",
        "Starting balance +1,000 → 1,000",
    ]
    assert "History of Ada" in await club.private(club.mod, "mod history", member=club.ada)


async def test_an_open_round_shows_its_stake_and_no_card(club, stack):
    await play(club, stack, "TS TH 7S KH")
    await club.slash(club.ada, "daily")
    assert await lines_of(club) == [
        "⏳ 20 credits on the table, still counted in the balance.",
        "Daily +100 → 1,100",
        "Starting balance +1,000 → 1,000",
    ]


async def test_a_result_is_told_only_once_the_dealers_cards_are_shown(club, stack):
    await play(club, stack, "TS 2H KS 3H 4H TH")
    await club.slash(club.ada, "stand")
    await club.slash(club.ada, "daily")
    assert (await lines_of(club))[:2] == [
        "⏳ 20 credits on the table, still counted in the balance.",
        "Daily +100 → 1,100",
    ]
    assert "Seed" not in await club.private(club.ada, "verify")
    await club.clock.advance(4)
    assert (await lines_of(club))[:2] == ["Daily +100 → 1,120", "`#1` 🏆 [TS][KS] won 20 → 1,020"]


async def test_a_bet_that_came_back_is_no_win(club):
    await club.slash(club.ada, "table", bet="20")
    await club.slash(club.ada, "leave")
    assert (await lines_of(club))[0] == "Stake of 20 returned → 1,000"


async def test_a_page_past_the_end_says_so_and_leads_to_the_last(club):
    assert await lines_of(club) == ["Nothing has happened yet."]
    await club.slash(club.ada, "daily")
    assert await lines_of(club, page=2) == ["The history has only 1 page."]
    for _ in range(history.ENTRIES_PER_PAGE):
        await club.slash(club.ada, "give", member=club.bo, amount="1")
    beyond = await club.slash(club.ada, "history", page=9)
    assert "only 2 pages" in club.words(beyond)
    last = club.words(await club.press(club.ada, "Previous", beyond))
    assert ("Starting balance" in last, last.endswith("Page 2 of 2")) == (True, True)


async def test_each_balance_follows_from_the_last_on_every_page_whatever_is_at_stake(world, stack):
    for _ in range(25):
        stack("T 7 T T")
        await world.solo(ADA, 10)
        await world.give(BO, ADA, 1)
        await world.play(ADA, "stand")
    await world.join(ADA, 50)
    pages = [await history.page_of_lines(world.server, ADA, page) for page in range(1, 5)]
    worth = 0
    for change in reversed([change for page in pages for change in page.changes]):
        worth += change.line.net
        assert change.worth == worth
    assert (worth, pages[0].pages, pages[0].held) == (127_500, 4, 5000)


async def test_a_tournaments_hands_are_in_chips_and_its_result_in_credits(world, stack, clock):
    stack("TS TH 7S KS 6H TD")
    await world.lobby(ADA, BO)
    await seats.start_tournament(world.tables, world.caller(ADA))
    await clock.advance(600)
    page = await history.page_of_lines(world.server, BO, 1)
    screen = history_screen(Look(words_in(), cards), page, Member(BO, "Bo"), BO)
    assert screen["embed"].description.splitlines()[1:3] == [
        "Tournament result **−100** → 900",
        "`#1` ❌ TH 6H **−10** chips",
    ]
