import asyncio
import random
from contextlib import aclosing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from storage import book, rows, schema
from storage.backends.base import Shards
from storage.database import Database, backend_for
from storage.errors import DuplicateError, InUseError, LedgerError, StorageError
from storage.ledger import Ledger
from storage.maintenance import audit, transfer
from storage.queries import Queries
from storage.rows import Terms

TERMS, ALL = Terms(5, 1000), Shards()


async def connect(url, claim=ALL):
    return aclosing(await Database.open(backend_for(url, Path()), claim))


@pytest.fixture
async def database(url):
    async with await connect(url) as opened:
        yield opened


@pytest.fixture
def ledger(database, clock):
    return Ledger(database, clock.now)


def credit(ledger, user, amount, key):
    return ledger.run(TERMS, [user], lambda book: book.post(book.open_account(user), "test", key, amount))


def balance(ledger, user):
    return ledger.dry_run(TERMS, [user], lambda book: book.open_account(user).balance)


async def test_the_migrations_build_the_schema(database):
    differences = await database.read(lambda c: compare_metadata(MigrationContext.configure(c), schema.metadata))
    assert differences == []


@pytest.mark.parametrize(
    ("row", "table"),
    [
        (rows.ServerRow, "servers"),
        (rows.Account, "accounts"),
        (rows.SettingsRow, "settings"),
        (rows.Tombstone, "tombstones"),
        (rows.Entry, "entries"),
        (rows.Standing, "standings"),
        (rows.Best, "bests"),
        (rows.Season, "seasons"),
        (rows.TableRow, "tables"),
        (rows.RoundRow, "rounds"),
        (rows.Action, "actions"),
        (rows.ImportRow, "imports"),
    ],
)
def test_rows_stand_in_column_order(row, table):
    assert list(row.__struct_fields__) == schema.metadata.tables[table].c.keys()


async def test_looking_stores_nothing(ledger, database):
    assert await balance(ledger, 1) == 1000
    assert await Queries(database).account(5, 1) is None


async def test_a_retry_changes_nothing(ledger):
    await credit(ledger, 1, 50, "once")
    with pytest.raises(DuplicateError):
        await credit(ledger, 1, 50, "once")
    assert await balance(ledger, 1) == 1050


async def test_waiting_changes_share_one_commit(ledger):
    commits = []
    ledger.on_commit = commits.append
    await asyncio.gather(*(credit(ledger, user % 7, 1, str(user)) for user in range(210)))
    assert len(commits) == 1
    assert await balance(ledger, 3) == 1030


async def test_refused_and_broken_items_leave_their_neighbours_alone(ledger, database):
    def half_done(book):
        book.post(book.open_account(2), "test", "lost", 5)
        raise ZeroDivisionError

    def unstorable(book):
        book.open_account(2).last_bet = 2**70

    results = await asyncio.gather(
        credit(ledger, 1, 1, "a"),
        credit(ledger, 1, -5000, "b"),
        credit(ledger, 1, 4 * book.MAX_BALANCE, "c"),
        ledger.run(TERMS, [2], half_done),
        ledger.run(TERMS, [2], unstorable),
        credit(ledger, 1, 1, "a"),
        credit(ledger, 1, 10, "d"),
        return_exceptions=True,
    )
    assert [result is None for result in results] == [True, False, False, False, False, False, True]
    assert [await balance(ledger, user) for user in (1, 2)] == [1011, 1000]
    assert (await audit.check_books(database)).problems == []


async def test_a_stake_is_held_at_one_table_and_ends_once(ledger):
    def run(act):
        return ledger.run(TERMS, [1], lambda book: act(book, book.open_account(1)))

    await run(lambda book, account: book.hold(account, "here", "bet", "1", 400))
    with pytest.raises(LedgerError):
        await run(lambda book, account: book.hold(account, "there", "bet", "2", 1))
    await run(lambda book, account: book.release(account, "here", "payout", "3", 400, 800))
    with pytest.raises(LedgerError):
        await run(lambda book, account: book.release(account, "here", "payout", "4", 400, 800))
    assert await balance(ledger, 1) == 1400


async def test_opposing_transfers_from_two_writers_lose_nothing(url, ledger, database, clock):
    async def transfers(writer, name):
        chance = random.Random(name)
        for number in range(40):
            one, other = chance.sample(range(3), 2)

            def move(book, one=one, other=other, key=f"{name}{number}"):
                book.post(book.open_account(one), "test", key, -7)
                book.post(book.open_account(other), "test", key, 7)

            await writer.run(TERMS, [one, other], move)

    async with await connect(url, None) as second:
        await asyncio.gather(transfers(ledger, "a"), transfers(Ledger(second, clock.now), "b"))
    found = await audit.check_books(database)
    assert (found.problems, found.entries) == ([], 163)
    assert sum([await balance(ledger, user) for user in range(3)]) == 3000


@pytest.mark.parametrize("went_through", [True, False])
async def test_a_commit_that_loses_its_answer_is_resolved(ledger, database, went_through):
    await credit(ledger, 1, 0, "open")
    dialect = database.backend.writer.sync_engine.dialect
    commit = dialect.do_commit

    def lose_answer(connection):
        dialect.do_commit = commit
        if went_through:
            commit(connection)
        error = ConnectionResetError()
        error.sqlite_errorcode = 10
        raise error

    dialect.do_commit = lose_answer
    [result] = await asyncio.gather(credit(ledger, 1, 50, "doubtful"), return_exceptions=True)
    assert (result is None, await balance(ledger, 1)) == (went_through, 1000 + 50 * went_through)
    await credit(ledger, 1, 1, "after")


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE accounts SET balance = balance + 1",
        "DELETE FROM entries WHERE sequence = 2",
        "DELETE FROM accounts",
    ],
)
async def test_the_audit_finds_damage(ledger, database, damage):
    await credit(ledger, 1, 50, "a")
    await database.write(lambda connection: connection.execute(text(damage)))
    assert (await audit.check_books(database)).problems == [
        "The account of user 1 in server 5 does not match its entries."
    ]


async def test_a_second_bot_is_refused_until_the_first_stops(url):
    async with await connect(url):
        with pytest.raises(InUseError, match="Another copy"):
            await connect(url)
    async with await connect(url) as database:
        assert not database.is_new


async def test_a_newer_database_is_refused(url):
    async with await connect(url) as database:
        await database.write(lambda c: c.execute(text("UPDATE alembic_version SET version_num = '9999'")))
    with pytest.raises(StorageError, match="newer release"):
        await connect(url)


async def test_a_copy_is_whole_and_needs_an_empty_target(ledger, database, tmp_path, clock):
    await asyncio.gather(*(credit(ledger, user, user, "a") for user in range(20)))
    await ledger.run(TERMS, [3], lambda book: book.erase(3), alone=True)
    async with await connect(f"sqlite:///{tmp_path}/copy.db") as target:
        await transfer.copy(database, target, lambda *_: None)
        with pytest.raises(StorageError, match="already holds data"):
            await transfer.copy(database, target, lambda *_: None)
    async with await connect(f"sqlite:///{tmp_path}/copy.db") as target:
        assert await audit.check_books(target) == await audit.check_books(database)
        assert [await balance(Ledger(target, clock.now), user) for user in (3, 19)] == [0, 1019]
