"""The tables. Amounts are integer hundredths and times are Unix seconds. A change here needs a migration.

The columns of a table that has a row class in `rows` stand in the order of that class's fields.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Index,
    LargeBinary,
    MetaData,
    PrimaryKeyConstraint,
    Table,
    Text,
    text,
)
from sqlalchemy.types import TypeEngine

metadata = MetaData()


def _columns(kind: type[TypeEngine[Any]], names: str, nullable: bool = False) -> list[Column[Any]]:
    return [Column(name, kind, nullable=nullable, autoincrement=False) for name in names.split()]


def _ints(names: str, nullable: bool = False) -> list[Column[Any]]:
    return _columns(BigInteger, names, nullable)


def _index_where(name: str, condition: str, *columns: Any) -> Index:
    return Index(name, *columns, sqlite_where=text(condition), postgresql_where=text(condition))


meta = Table("meta", metadata, *_columns(Text, "key value"), PrimaryKeyConstraint("key"))

servers = Table(
    "servers",
    metadata,
    *_ints("server_id season rounds actions job job_cursor batch day yesterday_at day_starts_at day_ends_at"),
    PrimaryKeyConstraint("server_id"),
)

settings = Table(
    "settings", metadata, *_ints("server_id"), *_columns(Text, "overrides"), PrimaryKeyConstraint("server_id")
)

seasons = Table(
    "seasons",
    metadata,
    *_ints("server_id season started_at ends_at"),
    *_columns(Boolean, "undone announce"),
    *_ints("starting_balance", nullable=True),
    PrimaryKeyConstraint("server_id", "season"),
)

_LIMITS = "break_until daily_at rescue_at gift_day given received"
_LATER_LIMITS = """
    rescues loss_limit old_loss_limit old_loss_limit_until hands_limit old_hands_limit old_hands_limit_until
    played_on_day day_net day_rounds challenge_day
"""

accounts = Table(
    "accounts",
    metadata,
    *_ints("user_id server_id season"),
    *_columns(Boolean, "banned"),
    *_ints(_LIMITS),
    *_columns(Text, "name"),
    *_ints("balance held"),
    *_columns(Text, "table_key", nullable=True),
    *_ints("entries rescued reserved last_bet daily_streak"),
    *_ints("hands wins pushes naturals net streak decisions best_moves expected"),
    *_ints("season_streak week_streak day_streak won_on_day left_tournament_at"),
    *_columns(Boolean, "plays_privately"),
    *_ints(_LATER_LIMITS),
    *_ints("feats best_run tournament_hands tournaments_won mistakes"),
    *_columns(Text, "challenge_moves"),
    *_columns(Boolean, "shared_challenge"),
    PrimaryKeyConstraint("user_id", "server_id"),
    CheckConstraint("balance >= 0 AND held >= 0", name="accounts_not_negative"),
    _index_where("accounts_staked", "table_key IS NOT NULL", "server_id", "table_key"),
    _index_where("accounts_banned", "banned", "server_id", "user_id"),
    sqlite_with_rowid=False,
)

tombstones = Table(
    "tombstones",
    metadata,
    *_ints("digest server_id season"),
    *_columns(Boolean, "banned"),
    *_ints(_LIMITS),
    *_ints(_LATER_LIMITS),
    PrimaryKeyConstraint("digest", "server_id"),
    sqlite_with_rowid=False,
)

entries = Table(
    "entries",
    metadata,
    *_ints("user_id server_id sequence at"),
    *_columns(Text, "reason key"),
    *_ints("amount held balance"),
    *_ints("round", nullable=True),
    *_columns(LargeBinary, "reversal", nullable=True),
    PrimaryKeyConstraint("user_id", "server_id", "sequence"),
    Index("entries_key", "user_id", "server_id", "key", unique=True),
    sqlite_with_rowid=False,
)

_BOARD = ("server_id", "span", "period")

standings = Table(
    "standings",
    metadata,
    *_ints("user_id server_id span period season credits"),
    *_ints("net", nullable=True),
    *_ints("changes"),
    *_ints("first_entry", nullable=True),
    *_ints("decisions best_moves"),
    *_ints("skill challenge", nullable=True),
    PrimaryKeyConstraint("user_id", "server_id", "span"),
    Index("standings_credits", *_BOARD, "season", "credits", "user_id", "changes"),
    _index_where("standings_net", "net IS NOT NULL", *_BOARD, "net", "user_id"),
    _index_where("standings_skill", "skill IS NOT NULL", *_BOARD, "skill", "user_id"),
    _index_where("standings_challenge", "challenge IS NOT NULL", *_BOARD, "challenge", "user_id"),
    sqlite_with_rowid=False,
)

# Apart from the standings, since most rounds change none of these, and so need not touch their indexes.
bests = Table(
    "bests",
    metadata,
    *_ints("user_id server_id span period biggest streak"),
    PrimaryKeyConstraint("user_id", "server_id", "span"),
    Index("bests_biggest", *_BOARD, "biggest", "user_id"),
    Index("bests_streak", *_BOARD, "streak", "user_id"),
    sqlite_with_rowid=False,
)

mistakes = Table(
    "mistakes",
    metadata,
    *_ints("user_id server_id slot at round"),
    *_columns(Text, "spot move"),
    *_ints("bet"),
    *_columns(LargeBinary, "situation"),
    PrimaryKeyConstraint("user_id", "server_id", "slot"),
    Index("mistakes_at", "at"),
)

lessons = Table(
    "lessons",
    metadata,
    *_ints("user_id server_id"),
    *_columns(Text, "spot"),
    *_ints("at owed"),
    PrimaryKeyConstraint("user_id", "server_id", "spot"),
    Index("lessons_at", "at"),
    sqlite_with_rowid=False,
)

challenges = Table(
    "challenges",
    metadata,
    *_ints("server_id day at"),
    *_columns(LargeBinary, "situations"),
    PrimaryKeyConstraint("server_id", "day"),
    Index("challenges_at", "at"),
)

tables = Table(
    "tables",
    metadata,
    *_ints("server_id"),
    *_columns(Text, "key"),
    *_ints("channel_id active_at"),
    *_columns(LargeBinary, "state"),
    PrimaryKeyConstraint("server_id", "key"),
    Index("tables_active", "active_at"),
)

rounds = Table(
    "rounds",
    metadata,
    *_ints("server_id number at"),
    *_columns(Text, "players"),
    *_columns(LargeBinary, "record"),
    PrimaryKeyConstraint("server_id", "number"),
    Index("rounds_at", "at"),
)

actions = Table(
    "actions",
    metadata,
    *_ints("server_id number at season"),
    *_columns(Text, "kind"),
    *_ints("moderator_id"),
    *_columns(Text, "moderator_name"),
    *_ints("target_id"),
    *_columns(Text, "target_name reason subject"),
    *_ints("before after", nullable=True),
    *_columns(Text, "old new", nullable=True),
    *_ints("undoes undone_by"),
    *_ints("target_digest", nullable=True),
    *_columns(Text, "restores", nullable=True),
    *_ints("shortfall short_balances"),
    PrimaryKeyConstraint("server_id", "number"),
)

imports = Table(
    "imports",
    metadata,
    *_ints("server_id action user_id balance"),
    *_columns(Text, "name"),
    PrimaryKeyConstraint("server_id", "action", "user_id"),
    sqlite_with_rowid=False,
)
