"""The upgrade puts right what each fault of release 1.0.0 had stored."""

import pytest

from blackjack.moderation import undo
from blackjack.wallets.accounts import account_of
from tests.support import released
from tests.support.fakes import FakeClock
from tests.support.released import IMPORTED, A, B, C
from tests.support.world import MOD, World

PERIODS = ("today", "week", "season", "all")


@pytest.fixture
async def world(url, inline_worker):
    await released.load_released(url)
    async with World(url, FakeClock(released.SAVED_AT + 60)) as opened:
        yield opened
        await opened.assert_books_balance()


async def listed(world, server):
    return [set(await world.board("credits", period, server=server)) for period in PERIODS]


async def account(world, server, user):
    return await account_of(world.servers.get(server), user)


async def test_no_balance_changes(world):
    for row in released.saved_rows()["accounts"]:
        stored = await world.runtime.queries.account(row["server_id"], row["user_id"])
        assert (stored.balance, stored.held, stored.entries) == (row["balance"], row["held"], row["entries"])


async def test_boards(world):
    assert await listed(world, released.IMPORT_UNDONE) == [{A}] * 4
    assert await listed(world, released.ONLY_NAMED) == [{A}] * 4
    assert await listed(world, released.JOINED_IN_UNDONE_SEASON) == [{A, B}] * 4
    assert set(await world.board("biggest", server=released.LEADER_BANNED)) == {B}
    assert await world.board("credits", "all", server=released.JUST_RESET) == {A: 1000, B: 1000, C: 1000}
    streaks = [await world.board("streak", period, server=released.STREAK_OVER_MIDNIGHT) for period in PERIODS]
    assert streaks == [{A: 1}, {A: 1}, {A: 5}, {A: 5}]


async def test_a_result_moves_to_the_season_in_which_it_was_dealt(world):
    server = released.BREAK_OVER_MONTH_END
    past = [await world.board(measure, season=1, server=server) for measure in ("credits", "net", "biggest")]
    assert past == [{A: 1090, B: 990}, {A: 90, B: -10}, {A: 100}]
    assert [await world.board(measure, server=server) for measure in ("net", "biggest")] == [{}, {}]


async def test_streaks_and_rescue_marks_of_an_undone_season(world):
    server = released.STREAKS_IN_UNDONE_SEASON
    accounts = [await account(world, server, user) for user in (A, B)]
    assert [(each.streak, each.season_streak, each.rescued) for each in accounts] == [(4, 4, 5000), (2, 2, 5000)]
    assert await world.board("streak", server=server) == {A: 4, B: 2}


async def test_bans_settings_totals_and_names(world):
    assert not (await account(world, released.BAN_UNDONE_AFTER_DELETION, A)).banned
    assert (await account(world, released.LEADER_BANNED, A)).banned
    assert world.servers.get(released.DEFAULT_PINNED).overrides == {}
    imported = await world.runtime.queries.latest_action(released.IMPORT_OF_NEW_IDS, ["import"])
    assert (imported.old, imported.new) == ("110000", "430000")
    [table] = world.servers.tables_of(released.LEFT_AND_DELETED).by_key.values()
    assert [seated.name for seated in table.state.holders] == ["", "player2", "player3"]


async def test_old_actions_can_still_be_undone(world):
    async def undo_latest(server):
        tables = world.servers.tables_of(server)
        await undo.undo(tables, world.caller(MOD), (await undo.find(tables.server, None)).number, "")

    assert await listed(world, released.IMPORT_OF_NEW_IDS) == [{A, *IMPORTED[:2]}] * 4
    await undo_latest(released.IMPORT_OF_NEW_IDS)
    assert await listed(world, released.IMPORT_OF_NEW_IDS) == [{A}] * 4
    await undo_latest(released.LEADER_BANNED)
    await undo_latest(released.LEADER_BANNED)
    assert await world.board(server=released.LEADER_BANNED) == {A: 1510, B: 1025}
    await undo_latest(released.JUST_RESET)
    assert await listed(world, released.JUST_RESET) == [{A, B, C}] * 4
