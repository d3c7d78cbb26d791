import json

import pytest

from blackjack.moderation import closing, members, new_season
from blackjack.privacy import breaks, deletion
from blackjack.privacy.export import export_own_data
from blackjack.privacy.refusals import CardsOut
from blackjack.reports import history, leaderboards
from blackjack.reports.leaderboards import BoardRequest, Period
from blackjack.text.amounts import read_amount
from blackjack.wallets import claims, gifts
from blackjack.wallets.refusals import (
    Banned,
    Broke,
    CannotReceive,
    DailyClaimed,
    GiftsOff,
    GiftToSelf,
    GiveCap,
    OnBreak,
    ReceiveCap,
    RescueNotGiven,
    RescueNotNeeded,
    RescueWait,
    Short,
    WayBack,
)
from storage.boards import Measure
from tests.support.world import ADA, BO, CY, DI, MOD, refused

DAY = 86_400


def give(world, sender, receiver, amount):
    return gifts.give(world.server, world.caller(sender), world.caller(receiver), read_amount(str(amount)))


def daily(world, user):
    return claims.daily(world.server, world.caller(user))


async def board(world, measure, period=Period.SEASON, page=1, user=0):
    found = await leaderboards.leaderboard(world.server, BoardRequest(Measure(measure), period, page), user)
    return [(place.rank, place.value / (1 if measure == "streak" else 100)) for place in found.rankings], found.own


async def test_credits_on_the_table_cannot_be_given_and_arrivals_are_kept(world, stack):
    await world.set_balance(ADA, 100)
    stack("T 7 T T")
    await world.solo(ADA, "all")
    with refused(Short):
        await give(world, ADA, BO, 50)
    await give(world, BO, ADA, "7.50")
    await daily(world, ADA)
    await world.play(ADA, "stand")
    assert await world.balance(ADA) == 307.5


async def test_gifts_are_capped_on_both_sides_and_are_never_winnings(world, clock):
    with refused(GiftToSelf):
        await give(world, ADA, ADA, 5)
    with refused(GiveCap):
        await give(world, ADA, BO, 501)
    await give(world, 1, ADA, 400)
    assert await give(world, 2, ADA, "all") == 10_000
    for spare in (3, 4, 5):
        with refused(ReceiveCap):
            await give(world, spare, ADA, 1)
    await clock.advance(DAY)
    await give(world, 3, ADA, 1)
    assert (await world.balance(ADA), await board(world, "net")) == (1501, ([], None))
    await world.set(gifts=False)
    with refused(GiftsOff):
        await give(world, 3, ADA, 1)


async def test_the_daily_renews_at_the_servers_hour_and_outlasts_a_restart(world, clock):
    await world.set(daily_hour=18)
    claim = await daily(world, ADA)
    await world.restart()
    with refused(DailyClaimed) as caught:
        await daily(world, ADA)
    assert caught.value.until == claim.next_at == clock.now() + 6 * 3600
    amounts = []
    for days in (0.25, 1, 1, 1, 1, 1, 2):
        await clock.advance(days * DAY)
        amounts.append((await daily(world, ADA)).amount // 100)
    assert amounts == [110, 120, 130, 140, 150, 150, 100]


async def test_rescue_credits_are_for_the_broke_and_cannot_be_passed_on(world, clock):
    with refused(RescueNotNeeded):
        await claims.rescue(world.server, world.caller(ADA))
    await world.set_balance(ADA, 2)
    with refused(Broke) as caught:
        await world.solo(ADA)
    assert caught.value.daily == caught.value.rescue == WayBack(opens_at=None)
    await claims.rescue(world.server, world.caller(ADA))
    await world.join(ADA, 50)
    await clock.advance(1)
    await closing.close_tables(world.tables, world.caller(MOD), 77, "")
    with refused(RescueNotGiven):
        await give(world, ADA, BO, 3)
    assert (await world.account(ADA)).net == 0
    await world.set_balance(ADA, 0)
    with refused(RescueWait):
        await claims.rescue(world.server, world.caller(ADA))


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


async def test_statistics_count_hands_skill_and_expectation(world, stack):
    for names, moves in (("A 7 K T", ""), ("T 7 7 T", "stand"), ("T 6 T T 5", "hit")):
        stack(names)
        await world.solo(ADA, 100)
        await world.play(ADA, moves)
    a = await world.account(ADA)
    assert (a.hands, a.wins, a.pushes, a.naturals, a.net, a.decisions, a.best_moves) == (
        3,
        1,
        1,
        1,
        5000,
        2,
        1,
    )
    # Three rounds at the house edge, and hitting 20 against a 6, which gives away 1.55 bets.
    assert a.expected / 10**6 == pytest.approx(-0.84 - 155.4, abs=0.3)


async def test_neither_a_reset_nor_a_deletion_lifts_a_break(world, clock):
    await breaks.take_break(world.tables, world.caller(ADA), DAY)
    await breaks.take_break(world.tables, world.caller(ADA), 1)
    await members.reset(world.tables, world.caller(MOD), world.caller(ADA), "")
    await deletion.delete(world.tables, ADA)
    await new_season.reset_all(world.tables, world.caller(MOD), "", await new_season.totals(world.tables))
    await clock.advance(DAY - 1)
    for attempt in (world.solo(ADA), daily(world, ADA)):
        with refused(OnBreak):
            await attempt
    await clock.advance(1)
    assert (await daily(world, ADA)).balance == 110_000


async def test_deletion_leaves_only_a_hash_and_gains_nothing(world, stack):
    user = 987654321987654321
    await daily(world, user)
    await members.adjust(world.server, world.caller(MOD), world.caller(user), read_amount("5"), "a prize")
    await members.adjust(world.server, world.caller(user), world.caller(DI), read_amount("5"), "")
    stack("A 7 K T")
    await world.solo(user)
    stack("T T 7 9 9 T")
    await world.shared_round(user, BO)
    with refused(CardsOut):
        await deletion.delete(world.tables, user)
    await world.clock.advance(30)
    await deletion.delete(world.tables, user)

    with refused(DailyClaimed):
        await daily(world, user)
    with refused(CannotReceive):
        await give(world, CY, user, 5)
    await members.set_banned(world.tables, world.caller(MOD), world.caller(user), True, "")
    with refused(Banned):
        await world.solo(user)
    assert await world.balance(user) == 0
    assert str(user) not in await world.everything_stored()
    assert "a prize" in await world.everything_stored()
    assert (await history.past_round(world.server, 2, BO)).user_ids == [0, BO]


async def test_an_export_has_every_entry_and_ones_own_cards(world, stack):
    stack("AS 7S KS TS")
    await world.solo(ADA, 100)
    [data] = [json.loads(part) async for part in export_own_data(world.tables, ADA)]
    assert [(entry["reason"], entry["balance"]) for entry in data["entries"]] == [
        ("opening", 100_000),
        ("bet", 90_000),
        ("payout", 115_000),
    ]
    assert (data["entries"][-1]["hands"], data["account"]["user_id"]) == (["AS KS"], str(ADA))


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
    assert [place for page in pages for place in page] == sorted(expected)
    ranks = [(await board(world, "credits", Period.ALL_TIME, page=9, user=user))[1].rank for user in credits]
    assert ranks == [rank for rank, _ in expected]
