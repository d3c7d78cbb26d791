"""Adds what an exact undo, private play, own limits and learning need, and repairs what 1.0.0 stored wrongly."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from storage.migrations import repair_accounts, repair_servers

revision = "0002"
down_revision = "0001"

_LIMITS = (
    "rescues",
    *("loss_limit", "old_loss_limit", "old_loss_limit_until"),
    *("hands_limit", "old_hands_limit", "old_hands_limit_until"),
    *("played_on_day", "day_net", "day_rounds", "challenge_day"),
)
_COUNTERS = {
    "servers": ("day", "yesterday_at", "day_starts_at", "day_ends_at"),
    "accounts": (
        *("season_streak", "week_streak", "day_streak", "won_on_day", "left_tournament_at"),
        *_LIMITS,
        *("feats", "best_run", "tournament_hands", "tournaments_won", "mistakes"),
    ),
    "standings": ("decisions", "best_moves"),
    "tombstones": _LIMITS,
}


def upgrade() -> None:
    for table, names in _COUNTERS.items():
        for name in names:
            op.add_column(table, _number(name, default=0))
    for name in ("plays_privately", "shared_challenge"):
        op.add_column("accounts", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("accounts", sa.Column("challenge_moves", sa.Text(), nullable=False, server_default=""))
    op.add_column("seasons", sa.Column("starting_balance", sa.BigInteger()))
    op.add_column("entries", sa.Column("reversal", sa.LargeBinary()))
    op.add_column("standings", _number("changes", default=1))
    for name in ("first_entry", "skill", "challenge"):
        op.add_column("standings", sa.Column(name, sa.BigInteger()))
    op.add_column("actions", sa.Column("target_digest", sa.BigInteger()))
    op.add_column("actions", sa.Column("restores", sa.Text()))
    op.add_column("actions", _number("shortfall", default=0))
    op.add_column("actions", _number("short_balances", default=0))
    op.drop_index("standings_credits", table_name="standings")

    repair_servers.run(op.get_bind())
    repair_accounts.run(op.get_bind())

    board = ["server_id", "span", "period"]
    op.create_index("standings_credits", "standings", [*board, "season", "credits", "user_id", "changes"])
    for name in ("skill", "challenge"):
        _index_where(f"standings_{name}", "standings", [*board, name, "user_id"], f"{name} IS NOT NULL")
    _index_where("accounts_banned", "accounts", ["server_id", "user_id"], "banned")
    _create_learning_tables()


def _create_learning_tables() -> None:
    op.create_table(
        "mistakes",
        *_columns(sa.BigInteger(), "user_id", "server_id", "slot", "at", "round"),
        *_columns(sa.Text(), "spot", "move"),
        *_columns(sa.BigInteger(), "bet"),
        *_columns(sa.LargeBinary(), "situation"),
        sa.PrimaryKeyConstraint("user_id", "server_id", "slot"),
    )
    op.create_table(
        "lessons",
        *_columns(sa.BigInteger(), "user_id", "server_id"),
        *_columns(sa.Text(), "spot"),
        *_columns(sa.BigInteger(), "at", "owed"),
        sa.PrimaryKeyConstraint("user_id", "server_id", "spot"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "challenges",
        *_columns(sa.BigInteger(), "server_id", "day", "at"),
        *_columns(sa.LargeBinary(), "situations"),
        sa.PrimaryKeyConstraint("server_id", "day"),
    )
    for table in ("mistakes", "lessons", "challenges"):
        op.create_index(f"{table}_at", table, ["at"])


def _columns(kind: sa.types.TypeEngine[Any], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, autoincrement=False) for name in names]


def _index_where(name: str, table: str, columns: list[str], condition: str) -> None:
    op.create_index(name, table, columns, sqlite_where=sa.text(condition), postgresql_where=sa.text(condition))


def _number(name: str, default: int) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), nullable=False, server_default=str(default))
