from blackjack.reports import history
from blackjack.reports.refusals import NoRound
from storage.maintenance.purge import purge_old_rows
from tests.support.world import ADA, BO, CHANNEL, refused


async def test_pruning_keeps_the_books_the_statistics_and_open_tables(world, stack, clock):
    stack("A 7 K T")
    await world.solo(ADA, 100)
    await world.join(BO)
    await purge_old_rows(world.runtime.database, clock.now() + 1, keep_rounds_days=0)
    with refused(NoRound):
        await history.past_round(world.server, None, ADA)
    await world.restart()
    assert ((await world.account(ADA)).net, list(world.tables.by_key)) == (15_000, [f"c{CHANNEL}"])
