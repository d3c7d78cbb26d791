import warnings

import pytest

from blackjack.learning.skill import Skill, skill_of
from blackjack.reports.balances import balance_by_hand
from blackjack.text.words import words_in
from blackjack.ui.screens.statistics import statistics_screen
from blackjack.worker import jobs
from storage.rows import Account
from tests.support import wire as on_wire
from tests.support.world import ADA


async def test_statistics_put_skill_and_luck_in_plain_words(club, stack):
    fresh = await club.slash(club.ada, "stats")
    assert club.words(fresh) == "### Ada · 1,000 credits\nNo hands played for credits yet."
    assert club.buttons(fresh.response.message) == ["All feats"]
    for _ in range(2):
        stack("AS 7S 7H TH")
        await club.slash(club.ada, "blackjack")
        await club.press(club.ada, "Stand")
    stats = await club.slash(club.bo, "stats", member=club.ada)
    assert club.words(stats).splitlines() == [
        "### Ada · 1,020 credits",
        "📈 Up 20 credits at the tables",
        "🃏 2 hands · 0 blackjacks",
        "🏆 2 won · 0 pushed · 0 lost",
        "🎯 Skill: too early to tell",
        "Knew the best move in 100% of 2 decisions.",
        "🍀 Luck: too early to tell",
        "The cards gave 20 credits more than the same play gets on average.",
    ]
    assert ((await club.file(stats)).startswith(b"\x89PNG"), club.buttons(stats.response.message)) == (
        True,
        ["All feats"],
    )


@pytest.mark.parametrize(("net", "verdict"), [(500, "good so far"), (-500, "bad so far"), (0, "average")])
def test_luck_gets_its_verdict_after_twenty_hands(net, verdict):
    screen = statistics_screen(words_in(), "Ada", Account(1, 1, 1, hands=20, net=net), None, may_share=False)
    assert screen["embed"].fields[1].name.endswith(verdict)


async def test_share_posts_once_even_if_it_is_pressed_twice(wire, stack, clock):
    stack("A 7 K T")
    await wire.deal()
    await clock.advance(4)
    stats = (await wire.slash(on_wire.ADA, "stats")).message
    seen = stats.snapshot()
    first, second = [await wire.click(on_wire.ADA, seen, "Share") for _ in range(2)]
    [posted] = first.followups
    assert (posted.private, posted.text, len(posted["files"])) == (False, stats.text, 1)
    assert (second.followups, list(stats.buttons), list(posted.buttons)) == ([], ["All feats"], ["All feats"])


@pytest.mark.parametrize(
    ("best", "decisions", "skill"),
    [(19, 19, "unknown"), (14, 20, "learning"), (15, 20, "solid"), (18, 20, "sharp"), (97, 100, "expert")],
)
def test_skill_goes_by_the_share_of_best_moves(best, decisions, skill):
    assert skill_of(Account(1, 1, 1, decisions=decisions, best_moves=best)) is Skill(skill)


async def test_the_chart_counts_split_hands_and_leaves_out_an_open_stake(world, stack):
    await world.win(stack, ADA)
    stack("8 7 8 T T T")
    await world.solo(ADA, 10)
    await world.play(ADA, "split stand stand")
    await world.lose(stack, ADA)
    await world.join(ADA, 50)
    points = await balance_by_hand(world.server, await world.account(ADA))
    assert points == [(0, 100_000), (1, 101_000), (3, 103_000), (4, 102_000)]


@pytest.mark.parametrize("points", [[(0, 1000), (1, 1000)], [(0, 0), (1, 0.5)], [(99_000, 1e16), (99_450, 0)]])
def test_any_chart_is_drawn_without_a_warning(points):
    with warnings.catch_warnings(action="error"):
        assert jobs.draw_balances(points, "Balance").startswith(b"\x89PNG")
