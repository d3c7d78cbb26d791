import asyncio
from contextlib import nullcontext

import pytest

from blackjack.core.refusals import ServerBusy
from blackjack.moderation import members, new_season, undo
from blackjack.moderation.refusals import AlreadyUndone, EarlierSeason, UndoOfDeleted
from blackjack.privacy import deletion
from blackjack.reports import leaderboards
from blackjack.reports.leaderboards import BoardRequest, Period
from storage.boards import Measure
from tests.support.process import until
from tests.support.world import ADA, BO, CY, DI, MOD, refused


async def test_nothing_begins_while_a_reset_takes_in_every_table(world):
    acting = asyncio.create_task(world.reset_all())
    while not (world.server.paused or acting.done()):
        await asyncio.sleep(0)
    attempts = [world.join(ADA), world.lobby(BO), world.daily(CY)]
    results = await asyncio.gather(*attempts, world.give(DI, ADA, 5), return_exceptions=True)
    assert [type(result) for result in results] == [ServerBusy] * 4
    await acting
    await world.join(ADA, 100)
    assert await world.balance(ADA) == 900


async def reset(world, everyone):
    if everyone:
        return await new_season.reset_all(world.tables, world.caller(MOD), "", await new_season.totals(world.tables))
    return await members.reset(world.tables, world.caller(MOD), world.caller(ADA), "a reason")


async def take_back(world, number=None):
    return await undo.undo(world.tables, world.caller(MOD), (await undo.find(world.server, number)).number, "")


async def board(world, measure=Measure.CREDITS, season=None):
    found = await leaderboards.leaderboard(world.server, BoardRequest(measure, Period.SEASON, 1, season), 0)
    return [(ranking.user_id, ranking.value // 100) for ranking in found.rankings]


@pytest.mark.parametrize("everyone", [False, True])
async def test_undoing_a_reset_keeps_what_happened_since(world, stack, everyone):
    await world.set_balance(ADA, 8000)
    await world.set_balance(BO, 50)
    action = await reset(world, everyone)
    stack("T 7 T T")
    await world.solo(ADA, 200)
    await world.play(ADA, "stand")
    assert [await world.balance(user) for user in (ADA, BO)] == [1200, 1000 if everyone else 50]
    await world.undo()
    assert (await board(world), await board(world, Measure.NET)) == ([(ADA, 8200), (BO, 50)], [(ADA, 200)])
    with refused(AlreadyUndone):
        await take_back(world, action.number)


@pytest.mark.parametrize("everyone", [False, True])
async def test_a_reset_withdraws_an_open_hand(world, stack, clock, everyone):
    await world.set_balance(ADA, 8000)
    stack("T T 7 T T T")
    await world.shared_round(ADA, BO, bet=500)
    await world.play(ADA, "stand")
    await reset(world, everyone)
    await clock.advance(100)
    assert [await world.balance(user) for user in (ADA, BO)] == [1000, 1000 if everyone else 1500]
    await world.undo()
    assert await world.balance(ADA) == 8000


@pytest.mark.parametrize("everyone", [False, True])
async def test_a_bet_that_is_not_yet_stored_when_a_reset_begins_is_withdrawn_or_refused(world, everyone):
    await world.set_balance(ADA, 8000)
    # While this transaction is open, the ledger can store nothing.
    async with world.runtime.database.transaction():
        betting = asyncio.create_task(world.join(ADA, 500))
        resetting = asyncio.create_task(reset(world, everyone))
        await until(lambda: world.server.paused if everyone else world.server.moderating.locked())
    with refused(ServerBusy) if everyone else nullcontext():
        await betting
    await resetting
    account = await world.account(ADA)
    assert (account.balance, account.held) == (100_000, 0)
    await world.undo()
    assert await world.balance(ADA) == 8000


@pytest.mark.parametrize("everyone", [False, True])
async def test_undo_never_revives_a_deleted_account(world, everyone):
    await world.set_balance(ADA, 8000)
    await reset(world, everyone)
    await deletion.delete(world.tables, ADA)
    with nullcontext() if everyone else refused(UndoOfDeleted):
        await world.undo()
    assert (await world.runtime.queries.account(world.server.id, ADA), await world.balance(ADA)) == (
        None,
        0,
    )


async def test_seasons_unwind_in_order(world):
    grant = await world.set_balance(ADA, 8000)
    first, _ = await reset(world, True), await reset(world, True)
    await world.set_balance(ADA, 1005)
    assert await board(world, season=1) == [(ADA, 8000)]
    for earlier in (grant, first):
        with refused(EarlierSeason):
            await take_back(world, earlier.number)
    balances = []
    for number in (first.number + 1, first.number, grant.number):
        await take_back(world, number)
        balances.append(await world.balance(ADA))
    assert balances == [1005, 8005, 1005]


async def test_a_stake_is_withdrawn_once_and_only_while_it_is_out(world, stack):
    stack("T T T 7 T T T T")
    table = await world.shared_round(ADA, BO, CY, bet=100)
    await world.leave(CY)
    await world.ban(CY)
    await world.join(DI, 100)
    for user in (ADA, ADA, DI):
        await world.reset(user)
    await world.play(BO, "stand")
    assert (await world.reset(BO)).before == 110_000
    assert [await world.balance(user) for user in (ADA, BO, CY, DI)] == [1000, 1000, 1100, 1000]
    assert table.state.record.nets == (0, 10_000, 10_000)


@pytest.mark.parametrize("standing", [ADA, BO])
async def test_a_new_season_withdraws_a_hand_that_has_stood_and_does_not_settle_it(world, stack, standing):
    stack("T T 7 T T T")
    await world.shared_round(ADA, BO, bet=100)
    await world.play(standing, "stand")
    await world.reset_all()
    assert await world.board(season=1) == {ADA: 1000, BO: 1000}


@pytest.mark.parametrize("everyone", [False, True])
async def test_the_starting_credits_after_a_reset_are_not_rescue_credits(world, everyone):
    await world.set_balance(ADA, 0)
    await world.rescue(ADA)
    await reset(world, everyone)
    assert (await world.account(ADA)).rescued == 0


async def test_a_season_that_a_moderator_ends_is_not_announced(world, clock):
    await world.reset_all()
    assert await world.runtime.queries.seasons_due(clock.now()) == []
