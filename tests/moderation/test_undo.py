import asyncio

import pytest

from blackjack.core.refusals import BadSetting
from blackjack.moderation import imports, members, new_season, sheets
from blackjack.moderation.refusals import (
    NothingToUndo,
    Overtaken,
)
from blackjack.moderation.sheets import Balance
from blackjack.privacy import deletion
from blackjack.tables.actions import seats
from blackjack.text.amounts import read_amount
from blackjack.wallets import claims, gifts
from blackjack.wallets.refusals import (
    RescueNotGiven,
    WalletFull,
)
from storage.book import MAX_BALANCE
from tests.support.world import ADA, BO, CY, DI, MOD, World, refused


async def grant(world, how, credits):
    """Raise Ada from 0, in one of the ways that a moderator can."""
    await world.set(starting_credits=credits)
    return await {
        "adjust": lambda: world.set_balance(ADA, credits),
        "reset": lambda: world.reset(ADA),
        "import": lambda: world.import_balances({ADA: credits}),
        "reset-all": world.reset_all,
    }[how]()


@pytest.mark.parametrize("how", ["adjust", "reset", "import", "reset-all"])
@pytest.mark.parametrize("where", ["solo", "next round", "tournament"])
async def test_credits_at_stake_are_withdrawn_for_an_undo(world, stack, how, where):
    await world.set_balance(ADA, 0)
    action = await grant(world, how, 200)
    stack("T 7 T T")
    await {
        "solo": lambda: world.solo(ADA, 200),
        "next round": lambda: world.join(ADA, 200),
        "tournament": lambda: world.enter(ADA, "200"),
    }[where]()
    undone = await world.undo(action)
    account = await world.account(ADA)
    assert (account.balance, account.held, undone.shortfall) == (0, 0, 0)


async def test_a_hand_goes_on_if_the_balance_covers_the_undo(world, stack):
    action = await world.set_balance(ADA, 1500)
    stack("T 7 T T")
    await world.solo(ADA, 500)
    await world.undo(action)
    await world.play(ADA, "stand")
    assert await world.balance(ADA) == 1500


async def test_the_shortfall_of_many_is_added_up_and_logged(world, stack):
    for user in (ADA, BO, CY):
        await world.set_balance(user, 0)
    action = await world.import_balances({ADA: 100, BO: 100, CY: 100})
    await world.lose(stack, ADA, 30)
    await world.lose(stack, BO, 100)
    undone = await world.undo(action)
    assert (undone.shortfall, undone.short_balances) == (13_000, 2)
    assert await world.runtime.queries.action(world.server.id, undone.number) == undone


async def test_being_named_in_an_action_puts_nobody_on_a_board(world, stack):
    await world.win(stack, ADA)
    before = await world.boards()
    await world.undo(await world.import_balances(dict.fromkeys(range(1, 7), 5000)))
    await world.undo(await world.set_balance(BO, 1500))
    await world.reset(CY)
    await world.ban(DI)
    await world.ban(DI, banned=False)
    assert await world.boards() == before


async def test_an_undone_season_is_as_if_it_had_never_begun(world, stack):
    await world.set_balance(ADA, 0)
    await world.rescue(ADA)
    await world.win(stack, ADA)
    await world.win(stack, ADA)
    await world.reset_all()
    await world.win(stack, ADA, 20)
    await world.win(stack, BO, 30)
    assert await world.board("streak") == {ADA: 1, BO: 1}
    await world.undo()
    for period in ("today", "week", "season", "all"):
        assert await world.board("credits", period) == {ADA: 90, BO: 1030}
        assert await world.board("net", period) == {ADA: 40, BO: 30}
        assert await world.board("streak", period) == {ADA: 3, BO: 1}
    assert (await world.account(ADA)).rescued == 5000
    await world.win(stack, ADA)
    assert await world.board("streak") == {ADA: 4, BO: 1}


async def test_undoing_a_reset_brings_back_the_rescue_marks(world):
    await world.set_balance(ADA, 0)
    await world.rescue(ADA)
    await world.undo(await world.reset(ADA))
    with refused(RescueNotGiven):
        await gifts.give(world.server, world.caller(ADA), world.caller(BO), read_amount("50"))


@pytest.mark.parametrize("came_back", [False, True])
async def test_a_ban_and_an_unban_can_be_undone_after_the_account_is_deleted(world, came_back):
    await world.set_balance(ADA, 5)
    ban = await world.ban(ADA)
    unban = await world.ban(ADA, banned=False)
    await deletion.delete(world.tables, ADA)
    if came_back:
        await world.daily(ADA)
    await world.undo(unban)
    assert (await world.account(ADA)).banned
    await world.undo(ban)
    assert not (await world.account(ADA)).banned


async def test_a_deleted_members_daily_and_their_ban_share_a_batch(world):
    await world.set_balance(ADA, 5)
    await deletion.delete(world.tables, ADA)
    await asyncio.gather(world.ban(ADA), world.daily(ADA), return_exceptions=True)
    assert (await world.account(ADA)).banned


OVERTAKEN = {
    "a setting": lambda w: [w.set(min_bet=20), w.set(min_bet=50)],
    "the other limit": lambda w: [w.set(max_bet=1000), w.set(min_bet=600)],
    "a ban": lambda w: [w.ban(ADA), w.ban(ADA, banned=False), w.ban(ADA)],
    "an adjustment by a reset": lambda w: [w.set_balance(ADA, 1500), w.reset(ADA)],
    "an adjustment by an import": lambda w: [w.set_balance(ADA, 1500), w.import_balances({ADA: 700})],
    "an import by a reset": lambda w: [w.import_balances({ADA: 700, BO: 5}), w.reset(ADA)],
    "an import by an import": lambda w: [w.import_balances({ADA: 700, BO: 5}), w.import_balances({BO: 9, CY: 9})],
    "a season by an import": lambda w: [w.reset_all(), w.import_balances({ADA: 700})],
}


@pytest.mark.parametrize("case", OVERTAKEN)
async def test_an_undo_that_would_wipe_a_later_action_names_it(world, case):
    before = await world.boards(), world.server.settings
    actions = [await action for action in OVERTAKEN[case](world)]
    with refused(Overtaken) as caught:
        await world.undo(actions[0])
    assert caught.value.later == actions[-1].number
    for action in reversed(actions):
        await world.undo(action)
    assert (await world.boards(), world.server.settings) == before


async def test_actions_on_other_things_do_not_stand_in_the_way(world):
    actions = [
        await world.set(min_bet=20),
        await world.ban(DI),
        await world.import_balances({ADA: 700}),
        await world.set_balance(CY, 5),
    ]
    await world.set(max_bet=100)
    await world.ban(BO)
    await world.reset(BO)
    await world.import_balances({DI: 9})
    await world.set_balance(ADA, 750)
    for action in actions:
        await world.undo(action)
    assert await world.board() == {ADA: 1050, DI: 9}
    assert (world.server.settings.table.min_bet, world.server.settings.table.max_bet) == (5, 100)


async def test_an_undone_setting_follows_the_host_again(url, clock, inline_worker):
    async with World(url, clock) as world:
        await world.set(max_bet=500)
        await world.undo(await world.set(min_bet=20))
        await world.undo(await world.set(max_bet=None))
    async with World(url, clock, min_bet=7, max_bet=900) as world:
        assert (world.server.settings.table.min_bet, world.server.settings.table.max_bet) == (7, 500)


async def test_an_import_reports_the_totals_that_it_really_changed(world, stack):
    await world.win(stack, ADA, 100)
    await world.win(stack, DI)
    rows = [Balance(user, 200_000, "") for user in (ADA, BO, DI)]
    assert (await imports.preview_import(world.server, rows))[1] == 211_000
    await world.win(stack, ADA, 50)
    await deletion.delete(world.tables, DI)
    action = (await imports.import_balances(world.tables, world.caller(MOD), "", rows)).action
    assert (action.subject, action.old, action.new) == ("2", "115000", "400000")
    assert await world.runtime.queries.action(world.server.id, action.number) == action
    assert await world.runtime.queries.imported_for(world.server.id, DI) == []


async def test_a_new_season_reports_the_totals_at_confirm(world, stack):
    await world.win(stack, ADA, 100)
    previewed = await new_season.totals(world.tables)
    await world.win(stack, BO, 50)
    await world.join(CY, 30)
    claim = world.daily(ADA)
    confirm = new_season.reset_all(world.tables, world.caller(MOD), "", previewed)
    claimed, action = await asyncio.gather(claim, confirm, return_exceptions=True)
    # The daily races the reset, and is either counted or refused.
    before = "325000" if isinstance(claimed, claims.Claim) else "315000"
    assert (action.subject, action.old, action.new) == ("3", before, "300000")


async def test_just_after_a_new_season_every_member_has_the_starting_credits(world, stack):
    users = [10**17 + number for number in range(1, 5)]
    for user in users:
        await world.lose(stack, user)
    await world.reset_all()
    await world.set(starting_credits=5)
    await world.win(stack, users[0])
    await world.lose(stack, users[1])
    expected = dict(zip(users, [1010, 990, 1000, 1000], strict=True))
    assert await world.board("credits", "all") == expected
    assert list((await world.board("credits", "all")).values()) == [1010, 1000, 1000, 990]
    [data] = [part async for part in await imports.export_balances(world.server)]
    assert {row.user_id: row.amount / 100 for row in sheets.read(data).balances} == expected
    totals = await new_season.totals(world.tables)
    assert (totals.members, totals.credits, await world.balance(users[2])) == (4, 400_000, 1000)


async def test_a_banned_member_is_off_every_board_but_still_exported(world, stack):
    await world.win(stack, ADA, 500)
    await world.win(stack, BO)
    before = await world.boards()
    ban = await world.ban(ADA)
    of_credits = [
        board for (measure, _), board in (await world.boards()).items() if measure not in ("skill", "challenge")
    ]
    assert [list(board) for board in of_credits] == [[BO]] * 16
    assert (await new_season.totals(world.tables)).members == 2
    await world.undo(ban)
    assert await world.boards() == before


async def test_no_ceiling_freezes_a_table(world, stack):
    await world.set(max_bet=10**9)
    await world.import_balances({ADA: MAX_BALANCE // 100 - 10**11, BO: MAX_BALANCE // 100})
    with refused(WalletFull):
        await world.solo(BO)

    def nearly_overflow(book):
        book.open_account(ADA).expected = 1 - 2**63

    await world.server.commit([ADA], nearly_overflow)
    await world.win(stack, ADA, 10**9)
    assert (await world.account(ADA)).balance == MAX_BALANCE - 99 * 10**11


async def test_a_deletion_empties_a_wallet_that_was_not_used_this_season(world, stack):
    await world.lose(stack, ADA)
    await world.reset_all()
    await deletion.delete(world.tables, ADA)
    assert await world.balance(ADA) == 0
    await world.reset_all()
    assert await world.balance(ADA) == 1000


@pytest.mark.parametrize("how", ["reset", "import"])
async def test_an_action_on_a_deleted_account_does_not_keep_a_season_from_being_undone(world, stack, how):
    await world.win(stack, BO)
    season = await world.reset_all()
    await (world.reset(ADA) if how == "reset" else world.import_balances({ADA: 5}))
    await deletion.delete(world.tables, ADA)
    await world.undo(season)
    assert await world.board() == {BO: 1010}


async def test_an_undo_does_not_cross_a_limit_that_another_undo_brought_back(world):
    raised = await world.set(max_bet=1000)
    await world.set(min_bet=600)
    lowered = await world.set(min_bet=5)
    await world.undo(raised)
    with pytest.raises(BadSetting):
        await world.undo(lowered)
    assert (world.server.settings.table.min_bet, world.server.settings.table.max_bet) == (5, 500)


async def test_a_ban_and_its_undo_cost_an_entrant_no_buy_in(world):
    for user in (ADA, BO):
        await world.enter(user, "250")
    await seats.start_tournament(world.tables, world.caller(ADA))
    await world.undo(await world.ban(ADA))
    assert [await world.balance(user) for user in (ADA, BO)] == [1000, 1000]


@pytest.mark.parametrize("period", ["today", "week", "season", "all"])
async def test_undoing_one_of_two_changes_leaves_a_member_on_the_board(world, period):
    await world.daily(ADA)
    await world.undo(await world.set_balance(ADA, 70))
    assert await world.board(period=period) == {ADA: 1100}


async def test_bans_and_settings_can_be_undone(world):
    await world.set(min_bet=25)
    await members.set_banned(world.tables, world.caller(MOD), world.caller(ADA), True, "")
    await world.undo()
    await world.undo()
    await world.join(ADA, 5)
    with refused(NothingToUndo):
        await world.undo()


async def test_an_undo_may_make_the_bet_limits_meet(world):
    await world.set(min_bet=50)
    lowered = await world.set(min_bet=10)
    await world.set(max_bet=50)
    await world.undo(lowered)
    assert world.server.settings.table.limits.lowest == 5000
