"""The data that release 1.0.0 stored, loaded into a database of that release's schema.

`rows.json` lists each table's column names and then its rows. Binary columns hold ASCII, and are saved as text.
"""

import json
from pathlib import Path

import sqlalchemy
from alembic import command
from alembic.config import Config
from sqlalchemy.ext.asyncio import create_async_engine

from storage.migrate import SCRIPTS
from tests.support.players import server_id, user_id
from tests.support.standin import Message

FOLDER = Path(__file__).parents[1] / "released" / "1.0.0"
PROOFS = sorted((FOLDER / "proofs").glob("*.json"))
SAVED_AT = 1_803_902_679
"""Monday 1 March 2027, 12:04:39 UTC. The data begins two days earlier."""

A, B, C, D, E, F, G, H = (user_id(number) for number in range(1, 9))
IMPORTED = [user_id(number) for number in range(11, 17)]
"""They never played. The files gave them 1,100, 1,200 and so on."""

PLAYING = server_id(0)
"""In its second season, with four settings changed and 14 actions in the log.

A is on the first of two split hands. B has stood at the shared table, where C and D are still to act. E and F are
in the second of a tournament's three hands. G's solo table is idle, with a next bet of 40. H took a break and then
deleted the account.
"""

# Each of these servers holds what one fault of the release stored.
IMPORT_UNDONE = server_id(1)
"""A claimed a daily. The six IMPORTED were imported, and that was undone."""
ONLY_NAMED = server_id(2)
"""A claimed a daily. B and C never played: B was banned, and C was given 500, which was undone."""
JOINED_IN_UNDONE_SEASON = server_id(3)
"""A played. After a reset-all, B first appeared and played twice, winning the second. The reset was undone."""
STREAKS_IN_UNDONE_SEASON = server_id(4)
"""A and B each had two dailies in a row, 50 rescue credits and then two wins of 10, all by yesterday.

Today came a reset-all, after which A won a round and B claimed the daily. The reset was undone.
"""
BAN_UNDONE_AFTER_DELETION = server_id(5)
"""A played, was banned and deleted the account. The ban was undone."""
DEFAULT_PINNED = server_id(6)
"""`min_bet` went from its default to 20, which was undone."""
STREAK_OVER_MIDNIGHT = server_id(7)
"""A lost and then won four rounds yesterday, and won one today."""
LEADER_BANNED = server_id(8)
"""A won 500 in a round and B won 10. A was banned and reset."""
IMPORT_OF_NEW_IDS = server_id(9)
"""A had 1,100. An import gave A 2,000, and the first two IMPORTED their balances."""
LEFT_AND_DELETED = server_id(10)
"""A (player1) left a tournament in mid-hand, and deleted the account after that hand. B and C are yet to bet."""
BREAK_OVER_MONTH_END = server_id(11)
"""Seasons are monthly. A's hand of 100, dealt in February, was stood and won by a break taken in March."""
JUST_RESET = server_id(12)
"""A, B and C played, and none has come back since a reset-all."""


def saved_rows():
    """Each table's rows, as dictionaries."""
    tables = json.loads((FOLDER / "rows.json").read_text(encoding="utf-8"))
    return {name: [dict(zip(columns, row, strict=True)) for row in rows] for name, (columns, *rows) in tables.items()}


def saved_messages():
    """As Discord held them: `solo`, `shared`, `tournament` and `idle` in PLAYING, and `left_tournament`."""
    messages = json.loads((FOLDER / "messages.json").read_text(encoding="utf-8"))
    return {name: Message(payload) for name, payload in messages.items()}


async def load_released(url):
    """Fill an empty database, and leave it at revision 0001."""
    parsed = sqlalchemy.make_url(url)
    driver = "sqlite+aiosqlite" if parsed.get_backend_name() == "sqlite" else "postgresql+asyncpg"
    engine = create_async_engine(parsed.set(drivername=driver))
    try:
        async with engine.begin() as connection:
            await connection.run_sync(_build)
    finally:
        await engine.dispose()


def _build(connection):
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(config, "0001")
    schema = sqlalchemy.MetaData()
    schema.reflect(connection)
    for name, rows in saved_rows().items():
        table = schema.tables[name]
        binary = [column.name for column in table.columns if column.type.python_type is bytes]
        for row in rows:
            row.update({column: row[column].encode() for column in binary})
        if rows:
            connection.execute(table.insert(), rows)
