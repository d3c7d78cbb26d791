from blackjack.reports import leaderboards
from blackjack.reports.leaderboards import BoardRequest, Period
from storage.boards import Measure
from tests.support.world import ADA, DAY


async def board(world, measure, period=Period.SEASON, page=1, user=0):
    found = await leaderboards.leaderboard(world.server, BoardRequest(Measure(measure), period, page), user)
    return [
        (ranking.rank, ranking.value / (1 if measure == "streak" else 100)) for ranking in found.rankings
    ], found.own


async def test_ties_share_a_rank_on_every_page(world):
    for user, credits in enumerate([900, 900, 700, *[500] * 9, 100], 1):
        await world.set_balance(user, credits)
    first, own = await board(world, "credits", user=13)
    assert (first[:4], own.rank) == ([(1, 900), (1, 900), (3, 700), (4, 500)], 13)
    second, own = await board(world, "credits", page=2, user=1)
    assert (second, own.rank) == ([(4, 500), (4, 500), (13, 100)], 1)


async def test_each_period_has_its_own_totals(world, stack, clock):
    for days, bet, names in ((0, 100, "T 7 T T"), (7, 30, "T 7 T T"), (0, 20, "T 7 T T"), (1, 10, "T T 7 T")):
        await clock.advance(days * DAY)
        stack(names)
        await world.solo(ADA, bet)
        await world.play(ADA, "stand")
    expected = {"net": [-10, 40, 140, 140], "biggest": [None, 30, 100, 100], "streak": [None, 2, 3, 3]}
    for measure, values in (expected | {"credits": [1140] * 4}).items():
        boards = [(await board(world, measure, period))[0] for period in Period]
        assert boards == [[(1, value)] if value else [] for value in values]


async def test_ranks_hold_on_every_page_with_dormant_and_banned_members(world):
    await world.import_balances(dict.fromkeys(range(1, 36), 7))
    await world.reset_all()
    credits = dict.fromkeys(range(1, 36), 1000) | {user: 900 + 50 * (user % 5) for user in range(1, 36, 2)}
    await world.import_balances({user: credits[user] for user in range(1, 36, 2)})
    for user in (3, 4, 5):
        await world.ban(user)
        del credits[user]
    expected = [(1 + sum(other > own for other in credits.values()), own) for own in credits.values()]
    pages = [(await board(world, "credits", Period.ALL_TIME, page=page))[0] for page in range(1, 6)]
    assert [ranking for page in pages for ranking in page] == sorted(expected)
    ranks = [(await board(world, "credits", Period.ALL_TIME, page=9, user=user))[1].rank for user in credits]
    assert ranks == [rank for rank, _ in expected]
