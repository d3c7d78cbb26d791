import asyncio
from contextlib import nullcontext

import pytest

from blackjack.core.member import Caller
from blackjack.core.refusals import BadSetting, NoSetting, ServerBusy
from blackjack.lifecycle.upkeep import Upkeep
from blackjack.moderation import bulk, imports, members, new_season, sheets, undo
from blackjack.moderation.refusals import AlreadyUndone, EarlierSeason, NothingToUndo, TakesTooMuch, UndoOfDeleted
from blackjack.moderation.sheets import Balance
from blackjack.privacy import deletion
from blackjack.reports import leaderboards
from blackjack.reports.leaderboards import BoardRequest, Period
from blackjack.text.amounts import read_amount
from blackjack.wallets import claims
from storage.boards import Measure
from tests.support.process import until
from tests.support.world import ADA, BO, CY, DI, MOD, refused

MODERATOR = Caller(MOD, "mod")


async def reset(world, everyone):
    if everyone:
        return await new_season.reset_all(world.tables, MODERATOR, "", await new_season.totals(world.tables))
    return await members.reset(world.tables, MODERATOR, world.caller(ADA), "why")


async def take_back(world, number=None):
    return await undo.undo(world.tables, MODERATOR, (await undo.find(world.server, number)).number, "")


async def board(world, measure=Measure.CREDITS, season=None):
    found = await leaderboards.leaderboard(world.server, BoardRequest(measure, Period.SEASON, 1, season), 0)
    return [(place.user_id, place.value // 100) for place in found.rankings]


@pytest.mark.parametrize("everyone", [False, True])
async def test_undoing_a_reset_keeps_what_happened_since(world, stack, everyone):
    await world.set_balance(ADA, 8000)
    await world.set_balance(BO, 50)
    action = await reset(world, everyone)
    stack("T 7 T T")
    await world.solo(ADA, 200)
    await world.play(ADA, "stand")
    assert [await world.balance(user) for user in (ADA, BO)] == [1200, 1000 if everyone else 50]
    await take_back(world)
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
    await take_back(world)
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
    await take_back(world)
    assert await world.balance(ADA) == 8000


async def test_nothing_goes_below_zero(world):
    with refused(TakesTooMuch):
        await members.adjust(world.server, MODERATOR, world.caller(ADA), read_amount("-1,100"), "")
    grant = await world.set_balance(ADA, 1500)
    await world.set_balance(ADA, 20)
    assert (grant.before, grant.after) == (100_000, 150_000)
    assert (await take_back(world, grant.number)).action.shortfall == 48_000
    assert await world.balance(ADA) == 0


@pytest.mark.parametrize("everyone", [False, True])
async def test_undo_never_revives_a_deleted_account(world, everyone):
    await world.set_balance(ADA, 8000)
    await reset(world, everyone)
    await deletion.delete(world.tables, ADA)
    with nullcontext() if everyone else refused(UndoOfDeleted):
        await take_back(world)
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


async def test_bans_and_settings_can_be_undone(world):
    await world.set(min_bet=25)
    await members.set_banned(world.tables, MODERATOR, world.caller(ADA), True, "")
    await take_back(world)
    await take_back(world)
    await world.join(ADA, 5)
    with refused(NothingToUndo):
        await take_back(world)


async def test_settings_are_checked_as_the_config_is_and_are_kept(world):
    for change in (
        {"decks": 9},
        {"min_bet": 501},
        {"blackjack_pays": "7:5"},
        {"default_bet": 1},
        {"nope": 1},
    ):
        with pytest.raises((BadSetting, NoSetting)):
            await world.set(**change)
    await world.set(min_bet="25", currency="gems")
    await world.restart()
    assert (world.server.settings.table.default_bet, world.server.settings.economy.currency) == (25, "gems")
    await world.set(min_bet=None)
    assert world.server.settings.table == world.runtime.defaults.table


@pytest.mark.parametrize("bad", ['"from_the_future": 1', '"decks": "many"'])
async def test_one_stored_setting_that_is_not_valid_leaves_the_others(world, caplog, bad):
    await world.server.commit((), lambda book: book.save_settings(f'{{"min_bet": 25, {bad}, "channels": [7]}}'))
    await world.restart()
    assert world.server.overrides == {"min_bet": 25, "channels": (7,)}
    assert bad.split('"')[1] in caplog.text


async def test_a_monthly_season_lets_an_open_round_finish_then_announces_once(world, stack, clock):
    finales = []

    async def announce(finale):
        finales.append((finale.number, [(place.user_id, place.value) for place in finale.rankings]))

    await world.set(monthly_seasons=True, solo_turn_seconds=600)
    await clock.advance(21.5 * 86_400 - 30)
    Upkeep(world.servers, announce, 0, 90).start()
    stack("5 7 6 T K")
    await world.solo(ADA, 100)
    await clock.advance(120)
    assert (finales, await board(world)) == ([], [])
    await world.play(ADA, "double")
    await clock.advance(180)
    assert (finales, await world.balance(ADA)) == ([(1, [(ADA, 120_000)])], 1000)


async def test_an_export_comes_back_as_an_import_and_is_safe_in_a_spreadsheet(world):
    names = {123456789012345000: '=HYPERLINK("x")', 223456789012345678: "a;@b", 323456789012345678: "Zoë"}
    for user, name in names.items():
        await members.adjust(world.server, MODERATOR, Caller(user, name), read_amount("0.07"), "")
    [data] = [part async for part in await imports.export_balances(world.server)]
    assert data.decode("utf-8-sig").splitlines()[1:] == [
        "'323456789012345678,Zoë,1000.07",
        "'223456789012345678,a;'@b,1000.07",
        '\'123456789012345000,"\'=HYPERLINK(""x"")",1000.07',
    ]
    assert {(row.user_id, row.amount) for row in sheets.read(data).balances} == {(user, 100_007) for user in names}


async def test_an_import_cut_short_by_a_stop_is_finished_and_can_be_undone(world, clock):
    await world.set_balance(CY, 77)
    await world.join(ADA, 100)
    rows = [Balance(user, 500, "") for user in range(1, 5 * bulk.STEP_ROWS) if user != CY]
    importing = asyncio.create_task(imports.import_balances(world.tables, MODERATOR, "", rows))
    while not await world.runtime.queries.account(world.server.id, 1):
        await asyncio.sleep(0)
    importing.cancel()
    await world.restart()
    with refused(ServerBusy):
        await world.solo(BO)
    await bulk.resume(world.tables)
    assert (await new_season.totals(world.tables)).credits == 500 * len(rows) + 7700
    await take_back(world)
    assert (await new_season.totals(world.tables)).credits == 100_000 + 7700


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
    await claims.rescue(world.server, world.caller(ADA))
    await reset(world, everyone)
    assert (await world.account(ADA)).rescued == 0


async def test_a_season_that_a_moderator_ends_is_not_announced(world, clock):
    await world.reset_all()
    assert await world.runtime.queries.seasons_due(clock.now()) == []


async def test_an_undo_may_make_the_bet_limits_meet(world):
    await world.set(min_bet=50)
    lowered = await world.set(min_bet=10)
    await world.set(max_bet=50)
    await world.undo(lowered)
    assert world.server.settings.table.limits.lowest == 5000


async def test_an_account_deleted_while_an_import_waits_is_skipped_and_the_rest_are_set(world):
    deleted = 3 * bulk.STEP_ROWS + 1
    await world.set_balance(deleted, 70)
    importing = asyncio.create_task(world.import_balances(dict.fromkeys(range(1, deleted + 2), 5)))
    while not await world.runtime.queries.account(world.server.id, 1):
        await asyncio.sleep(0)
    importing.cancel()
    await world.restart()
    await deletion.delete(world.tables, deleted)
    await bulk.resume(world.tables)
    assert [await world.balance(user) for user in (deleted, deleted + 1)] == [0, 5]
