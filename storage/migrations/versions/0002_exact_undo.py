"""Adds what an exact undo and private play need, and repairs what release 1.0.0 stored wrongly."""

import sqlalchemy as sa
from alembic import op

from storage.migrations import repair_accounts, repair_servers

revision = "0002"
down_revision = "0001"

_LIMITS = (
    "rescues",
    *("loss_limit", "old_loss_limit", "old_loss_limit_until"),
    *("hands_limit", "old_hands_limit", "old_hands_limit_until"),
    *("played_on_day", "day_net", "day_rounds"),
)
_COUNTERS = {
    "servers": ("day", "yesterday_at", "day_starts_at", "day_ends_at"),
    "accounts": ("season_streak", "week_streak", "day_streak", "won_on_day", "left_tournament_at", *_LIMITS),
    "tombstones": _LIMITS,
}


def upgrade() -> None:
    for table, names in _COUNTERS.items():
        for name in names:
            op.add_column(table, _number(name, default=0))
    op.add_column("accounts", sa.Column("plays_privately", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("seasons", sa.Column("starting_balance", sa.BigInteger()))
    op.add_column("entries", sa.Column("reversal", sa.LargeBinary()))
    op.add_column("standings", _number("changes", default=1))
    op.add_column("standings", sa.Column("first_entry", sa.BigInteger()))
    op.add_column("actions", sa.Column("target_digest", sa.BigInteger()))
    op.add_column("actions", sa.Column("restores", sa.Text()))
    op.add_column("actions", _number("shortfall", default=0))
    op.add_column("actions", _number("short_balances", default=0))
    op.drop_index("standings_credits", table_name="standings")

    repair_servers.run(op.get_bind())
    repair_accounts.run(op.get_bind())

    board = ["server_id", "span", "period", "season", "credits", "user_id", "changes"]
    op.create_index("standings_credits", "standings", board)
    banned = sa.text("banned")
    op.create_index(
        "accounts_banned", "accounts", ["server_id", "user_id"], sqlite_where=banned, postgresql_where=banned
    )


def _number(name: str, default: int) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), nullable=False, server_default=str(default))
