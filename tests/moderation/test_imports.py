import asyncio

from blackjack.core.member import Caller
from blackjack.core.refusals import ServerBusy
from blackjack.moderation import bulk, imports, members, new_season, sheets
from blackjack.moderation.sheets import Balance
from blackjack.privacy import deletion
from blackjack.text.amounts import read_amount
from tests.support.world import ADA, BO, CY, MOD, refused


async def test_an_imports_preview_leaves_out_only_deleted_accounts(world):
    for user in (ADA, BO):
        await world.set_balance(user, 70)
    await deletion.delete(world.tables, BO)
    rows = [Balance(user, 500, "") for user in (ADA, BO, CY)]
    assert await imports.preview_import(world.server, rows) == ([rows[0], rows[2]], 7000)


async def test_an_import_withdraws_only_the_hands_of_those_it_lists(world, stack):
    stack("T T 7 T T T")
    await world.shared_round(ADA, BO, bet=100)
    await world.import_balances({ADA: 77})
    await world.play(BO, "stand")
    assert [await world.balance(user) for user in (ADA, BO)] == [77, 1100]


async def test_an_export_comes_back_as_an_import_and_is_safe_in_a_spreadsheet(world):
    names = {123456789012345000: '=HYPERLINK("x")', 223456789012345678: "a;@b", 323456789012345678: "Zoë"}
    for user, name in names.items():
        await members.adjust(world.server, world.caller(MOD), Caller(user, name), read_amount("0.07"), "")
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
    importing = asyncio.create_task(imports.import_balances(world.tables, world.caller(MOD), "", rows))
    while not await world.runtime.queries.account(world.server.id, 1):
        await asyncio.sleep(0)
    importing.cancel()
    await world.restart()
    with refused(ServerBusy):
        await world.solo(BO)
    await bulk.resume(world.tables)
    assert (await new_season.totals(world.tables)).credits == 500 * len(rows) + 7700
    await world.undo()
    assert (await new_season.totals(world.tables)).credits == 100_000 + 7700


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
