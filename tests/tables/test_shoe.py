import shutil

from blackjack.reports import history
from blackjack.reports.refusals import NoRound
from tests.support.world import ADA, BO, CY, World, refused


async def test_a_lasting_shoe_runs_down_and_is_shuffled(world, clock):
    await world.set(shuffle_every_round=False, deal_delay_seconds=0)
    sizes = []
    for _ in range(45):
        table = await world.solo(ADA, 5)
        sizes.append(len(table.state.record.deal.cards))
        await clock.advance(300)
    assert sizes[0] == 208 > sizes[1] > sizes[2]
    assert 52 <= min(sizes) < 65
    assert 208 in sizes[1:]
    await world.set(shuffle_every_round=True)
    assert len((await world.solo(ADA, 5)).state.record.deal.cards) == 208


async def test_the_seed_is_sealed_before_the_bet_and_never_used_again(world, stack, clock):
    stack("T 7 9 T")
    table = await world.solo(ADA)
    sealed = table.state.seed
    with refused(NoRound):
        await history.past_round(world.server, 1, ADA)
    await clock.advance(1000)
    assert world.tables.by_key == {}
    record = (table := await world.solo(ADA)).state.record
    assert (record.deal.seed, record.deal.public) == (sealed, "2")
    assert table.state.seed != sealed


async def test_no_seed_deals_again_after_a_backup_is_put_back(sqlite_url, clock, inline_worker, stack, tmp_path):
    database, backup = tmp_path / "blackjack.db", tmp_path / "copy.db"
    async with World(sqlite_url, clock) as world:
        await world.win(stack, ADA)
        stack("T 7 T T")
        await world.solo(BO, 100)
        await world.join(CY)
        states = [table.state for table in world.tables.by_key.values()]
        known = {state.seed for state in states} | {state.record.deal.seed for state in states if state.record}
    await clock.advance(1000)
    shutil.copy(database, backup)
    async with World(sqlite_url, clock) as world:
        assert world.tables.of_player(BO).state.record.deal.seed in known
        await world.play(BO, "stand")
    shutil.copy(backup, database)
    async with World(sqlite_url, clock) as world:
        assert await world.balance(BO) == 1000
        tables = [await world.solo(ADA), await world.solo(BO), await world.shared_round(CY)]
        assert not known & {table.state.record.deal.seed for table in tables}
        await world.assert_books_balance()
