from tests.support.wording import assert_says


async def test_a_new_feat_is_in_the_result_and_then_in_the_statistics(club, stack):
    stack("7 9 7 T 7")
    await club.slash(club.ada, "blackjack")
    await club.press(club.ada, "Hit", wait=4)
    assert_says(club.words(club.table), "21 beats 19", "New feat: Three sevens", "7, 7 and 7", "Balance")
    stats = await club.slash(club.bo, "stats", member=club.ada)
    assert "Feats: 1 of 12\nThree sevens" in club.words(stats)
    listed = await club.press(club.bo, "All feats", stats)
    assert listed.ephemeral
    assert_says(club.words(listed), "1 of 12", "🏅 Three sevens", "▫️ Cool head", "Stand on 16 or less")


async def test_friends_who_earn_the_same_feat_share_a_line_that_outlasts_the_next_bet(club, stack):
    stack("T T T 6 4 5 T T T")
    for member in (club.ada, club.bo, club.cy):
        await club.slash(member, "table")
    await club.clock.advance(15)
    for member in (club.ada, club.bo, club.cy):
        await club.press(member, "Stand", wait=2)
    assert "New feat for Ada and Bo: Cool head" in club.words(club.table)
    await club.press(club.cy, "Deal me in")
    assert_says(club.words(club.table), "Place your bets", "New feat for Ada and Bo: Cool head")


async def test_the_podium_has_the_champions_feat(club, stack):
    stack("T T 7 T 7 T")
    await club.slash(club.ada, "tournament", hands=1)
    await club.press(club.bo, "Join")
    await club.press(club.ada, "Start")
    await club.clock.advance(70)
    assert_says(club.words(club.table), "Final standings", "New feat for Ada: Champion")
    assert "Tournaments: 1 won · 1 hand" in await club.private(club.ada, "stats")
