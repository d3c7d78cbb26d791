"""Fills a database with one server of a million accounts and ten million entries, whose books balance."""

import os
import random
import shutil
import sqlite3
import time
from contextlib import aclosing, closing

from msgspec.json import encode

from blackjack.engine.rules import Rules
from blackjack.learning.review import MISTAKES_KEPT
from blackjack.odds.situations import deal_situation
from blackjack.odds.spots import all_spots
from blackjack.worker import jobs
from storage import schema
from storage.backends.base import Shards
from storage.backends.sqlite import Sqlite
from storage.database import Database
from storage.rows import ServerRow, Terms
from storage.spans import DAY, WEEK
from tests.support.players import server_id, user_id

ACCOUNTS = 1_000_000
SERVER = server_id(0)
VETERAN = user_id(0)
"""Has 100,000 entries, and is last on every board. Everyone else has ten."""

original = None
"""Where the database is built, to be copied for each run."""


def spread(count):
    """Users from all over the server's indexes."""
    return [user_id(1 + number * (ACCOUNTS - 1) // count) for number in range(count)]


async def install(folder):
    """Put a copy in a bot's folder. The original is built once."""
    if not original.exists():
        async with aclosing(await Database.open(Sqlite(original), Shards())):
            pass
        _fill(original)
    (folder / "data").mkdir(parents=True)
    shutil.copy(original, folder / "data/blackjack.db")
    if hasattr(os, "sync"):
        os.sync()


def _fill(path):
    now = int(time.time())
    today = Terms(SERVER, 0).today(ServerRow(SERVER), now)
    spans = ", ".join(f"({span}, {today.period(span)})" for span in (WEEK, DAY, 0, 1))
    balance, net = "100000000 + gain * (count - 1)", "gain * (count - 1)"
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:

        def insert(table, source, **values):
            values |= {"user_id": "id", "server_id": str(SERVER), "season": "1"}
            names = ", ".join(column.name for column in table.c)
            columns = ", ".join(values.get(column.name, "0") for column in table.c)
            connection.execute(f"INSERT INTO {table.name} ({names}) SELECT {columns} FROM {source}")

        connection.executescript(f"""
            PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000;
            CREATE TEMP TABLE numbers (n INTEGER PRIMARY KEY);
            WITH RECURSIVE up(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up WHERE n < {ACCOUNTS - 1})
                INSERT INTO numbers SELECT n FROM up;
            CREATE TEMP TABLE people AS SELECT {VETERAN} + n AS id, iif(n, 10, 100000) AS count,
                iif(n, 20000 + abs(random()) % 50000, 1) AS gain FROM numbers;
            CREATE TEMP TABLE spans (span, period);
            INSERT INTO spans VALUES {spans};
        """)
        insert(schema.servers, "(SELECT 1)")
        name = "'member' || (id % 1000000)"
        insert(
            schema.accounts,
            "people",
            name=name,
            table_key="NULL",
            challenge_moves="''",
            entries="count",
            hands="count - 1",
            net=net,
            balance=balance,
        )
        insert(
            schema.entries,
            "people CROSS JOIN numbers WHERE n < count",
            sequence="n + 1",
            at=f"{now} - 60 * (count - n)",
            reason="iif(n, 'payout', 'opening')",
            key="'old:' || n",
            amount="iif(n, gain, 100000000)",
            balance="100000000 + gain * n",
            round="NULL",
            reversal="NULL",
        )
        results = {
            "credits": balance,
            "net": net,
            "changes": "count",
            "first_entry": "1",
            "decisions": "1000",
            "best_moves": "gain % 1000",
            "skill": "gain % 1000",
            "challenge": "gain % 1001",
            "biggest": "gain",
            "streak": "1 + gain / 2 % 9",
        }
        for table in (schema.standings, schema.bests):
            insert(table, "people CROSS JOIN spans", span="span", period="period", **results)
        _fill_learning(connection, insert, now)


def _fill_learning(connection, insert, now):
    """The veteran has a full ring of mistakes and has met every spot. Everyone else has one of each."""
    odds, chance, spots = jobs.analyse(Rules()), random.Random(1), all_spots()
    dealt = [deal_situation(odds, spot, chance) for spot in chance.sample(spots, len(spots))]
    rows = [(n, one.spot.key, max(one.values, key=one.cost_of).value, encode(one)) for n, one in enumerate(dealt)]
    connection.execute("CREATE TEMP TABLE slips (n INTEGER PRIMARY KEY, spot, move, situation)")
    connection.executemany("INSERT INTO slips VALUES (?, ?, ?, ?)", rows)
    for table, most in ((schema.mistakes, MISTAKES_KEPT), (schema.lessons, len(spots))):
        source = f"people CROSS JOIN slips WHERE n < iif(id = {VETERAN}, {most}, 1)"
        columns = {name: name for name in ("spot", "move", "situation")}
        insert(table, source, slot="n", at=str(now), round="n", bet="1000", owed="n % 4", **columns)
