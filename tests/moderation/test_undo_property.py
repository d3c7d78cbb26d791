"""After any history, an action that is undone at once leaves everything as it was."""

import random
from collections import Counter

import pytest

from blackjack.moderation import new_season
from blackjack.wallets import seasons
from tests.support.crowd import Crowd, let_time_pass, watched
from tests.support.judge import USERS, every_board, read_board
from tests.support.world import SERVER, World

UNDOABLE = ["reset", "adjust", "ban", "setting", "reset_all", "import_balances"]
KEPT = (
    *("worth", "rescued", "banned", "break_until", "daily_at", "daily_streak", "rescue_at"),
    *("net", "streak", "season_streak", "week_streak", "day_streak"),
)


async def everything(tables, viewer):
    """What the bot itself says, with no help from the model."""
    server = tables.server
    accounts = await server.dry_run(USERS, lambda book: [book.open_account(user) for user in USERS])
    standing, totals = await seasons.counted(server), await new_season.totals(tables)
    return {
        **{(account.user_id, name): getattr(account, name) for account in accounts for name in KEPT},
        **{board: await read_board(server, *board, viewer) for board in every_board(len(standing))},
        "season": (len(standing), standing[-1].ends_at),
        "members": (totals.members, totals.credits),
        "settings": (server.settings, server.overrides),
    }


async def live_a_little(world, crowd, chance, turns):
    for _ in range(turns):
        await crowd.act(play_share=0.4)
        await let_time_pass(world.clock, chance)
    if crowd.judge.books.month_is_over:
        await crowd.upkeep()


async def act_and_undo(crowd, kind):
    """Returns whether the undo had to be exact. The judge compares each reported total with the model's."""
    member, tables = crowd.someone(), crowd.judge.tables
    before, results = await everything(crowd.tables, member.user_id), tables.results
    if not await getattr(crowd, kind)(member):
        return False
    assert await crowd.undo_action(None), "the latest action could not be undone"
    await crowd.judge.check_wallets()
    if tables.results != results:
        # The action ended a round or a tournament, which no undo brings back. The model says what is right.
        await crowd.judge.check_everything()
        return False
    assert await everything(crowd.tables, member.user_id) == before
    return True


@pytest.mark.parametrize("kind", UNDOABLE)
async def test_an_action_that_is_undone_at_once_leaves_no_trace(sqlite_url, clock, kind):
    world, chance = World(sqlite_url, clock), random.Random(kind)
    crowd, exact = Crowd(world, SERVER, kind, Counter()), 0
    with watched({SERVER: crowd}):
        async with world:
            await live_a_little(world, crowd, chance, turns=30)
            while exact < 2:
                await live_a_little(world, crowd, chance, turns=10)
                exact += await act_and_undo(crowd, kind)
            await world.assert_books_balance()
