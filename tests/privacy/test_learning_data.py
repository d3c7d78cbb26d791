"""What learning stores is exported, copied, pruned and erased like everything else."""

import json
from contextlib import aclosing

import pytest
from sqlalchemy import func, select

from blackjack.learning.challenge import Challenges
from blackjack.privacy import deletion, limits
from blackjack.privacy.export import export_own_data
from storage import schema
from storage.backends.base import Shards
from storage.backends.sqlite import Sqlite
from storage.database import Database
from storage.maintenance import transfer
from storage.maintenance.purge import purge_old_rows, purge_server
from tests.support.world import DAY, SERVER

USER = 987654321987654321
TABLES = (schema.challenges, schema.mistakes, schema.lessons)


@pytest.fixture(autouse=True)
async def learner(world, stack):
    await limits.set_limits(world.tables, world.caller(USER), None, hands=20)
    stack("7S 6S 7H T 7D")
    await world.solo(USER)
    await world.play(USER, "hit")
    attempt = await Challenges().attempt(world.server, USER)
    await Challenges().answer(world.server, world.caller(USER), attempt.day, 0, attempt.situations[0].best)


async def counts(database):
    return await database.read(lambda c: [c.scalar(select(func.count()).select_from(table)) for table in TABLES])


async def test_the_export(world):
    [data] = [json.loads(part) async for part in export_own_data(world.tables, USER)]
    account, [mistake], [lesson] = data["account"], data["mistakes"], data["practice"]
    assert (account["feats"], account["hands_limit"], bool(account["challenge_moves"])) == (["three_sevens"], 20, True)
    assert (mistake["move"], mistake["situation"]["cards"], mistake["situation"]["upcard"]) == ("hit", "7S 7H", "6S")
    assert (lesson["spot"], lesson["owed"]) == ("pair-7-6", 3)
    assert {(row["decisions"], row["challenge"]) for row in data["leaderboards"] if "skill" in row} == {(1, 100)}


async def test_a_deletion_and_the_erasure_of_a_server(world):
    await deletion.delete(world.tables, USER)
    assert await counts(world.runtime.database) == [1, 0, 0]
    assert str(USER) not in await world.everything_stored()
    assert (await world.account(USER)).feats == 0
    await purge_server(world.runtime.database, SERVER)
    assert await counts(world.runtime.database) == [0, 0, 0]


async def test_a_copy(world, tmp_path):
    async with aclosing(await Database.open(Sqlite(tmp_path / "copy.db"), Shards())) as target:
        await transfer.copy(world.runtime.database, target, lambda _copied, _total: None)
        assert await counts(target) == [1, 1, 1]


async def test_pruning(world):
    for days, left in ((2, [1, 1, 1]), (4, [0, 1, 1]), (91, [0, 0, 1]), (366, [0, 0, 0])):
        await purge_old_rows(world.runtime.database, world.clock.now() + days * DAY, keep_rounds_days=90)
        assert await counts(world.runtime.database) == left
