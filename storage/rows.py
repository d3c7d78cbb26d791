"""Rows as values. Fields stand in the order of their table's columns."""

from msgspec import Struct

DAY_SECONDS = 86_400
OPEN = 2**62
"""The `active_at` of a table that must be resumed after a restart."""

ALL_TIME, DAY, WEEK = 0, -1, -2
"""Spans of the standings. A positive span is a season."""


class Terms(Struct, frozen=True):
    """A server, with the settings that its books depend on."""

    server_id: int
    starting_balance: int
    day_starts_hour: int = 0

    def day(self, at: float) -> int:
        return int(at - self.day_starts_hour * 3600) // DAY_SECONDS

    def day_start(self, day: int) -> int:
        return day * DAY_SECONDS + self.day_starts_hour * 3600

    def period(self, span: int, at: float) -> int:
        if span == DAY:
            return self.day(at)
        # Day 0 was a Thursday, and weeks start on Monday.
        return (self.day(at) + 3) // 7 if span == WEEK else 0


class ServerRow(Struct):
    server_id: int
    season: int = 1
    rounds: int = 0
    actions: int = 0
    job: int = 0
    """The action that is being applied in steps, or 0."""
    job_cursor: int = 0
    batch: int = 0
    """Marks the last batch, to tell whether a commit that lost its connection went through."""


class Account(Struct):
    user_id: int
    server_id: int
    season: int
    banned: bool = False
    break_until: int = 0
    daily_at: int = 0
    rescue_at: int = 0
    gift_day: int = 0
    given: int = 0
    received: int = 0
    # A tombstone keeps the fields above this line, with a keyed hash in place of the user.
    name: str = ""
    balance: int = 0
    held: int = 0
    table_key: str | None = None
    entries: int = 0
    rescued: int = 0
    """Rescue credits still in the balance, which cannot be given away."""
    reserved: int = 0
    """The largest prize that a running tournament could pay, kept free under the gift cap."""
    last_bet: int = 0
    daily_streak: int = 0
    hands: int = 0
    wins: int = 0
    pushes: int = 0
    naturals: int = 0
    net: int = 0
    streak: int = 0
    decisions: int = 0
    best_moves: int = 0
    expected: int = 0
    """Expected winnings in millionths of a credit."""


class Entry(Struct, frozen=True):
    user_id: int
    server_id: int
    sequence: int
    at: int
    reason: str
    key: str
    amount: int
    held: int
    """The change in what the account has at stake."""
    balance: int
    round: int | None


class Standing(Struct, frozen=True):
    user_id: int
    server_id: int
    span: int
    period: int
    season: int
    credits: int
    net: int | None
    """None until a round is played."""


class Best(Struct, frozen=True):
    user_id: int
    server_id: int
    span: int
    period: int
    biggest: int
    streak: int


class Season(Struct, frozen=True):
    server_id: int
    season: int
    started_at: int
    ends_at: int = 0
    undone: bool = False
    announce: bool = False
    """The winners of the season before this one are still to be announced."""


class TableRow(Struct, frozen=True):
    server_id: int
    key: str
    channel_id: int
    active_at: int
    state: bytes


class RoundRow(Struct, frozen=True):
    server_id: int
    number: int
    at: int
    players: str
    """User ids in seat order, each between commas. A deleted user is 0."""
    record: bytes


class Action(Struct, frozen=True):
    server_id: int
    number: int
    at: int
    season: int
    kind: str
    moderator_id: int
    moderator_name: str
    target_id: int = 0
    target_name: str = ""
    reason: str = ""
    subject: str = ""
    before: int | None = None
    after: int | None = None
    old: str | None = None
    new: str | None = None
    undoes: int = 0
    undone_by: int = 0


class ImportRow(Struct, frozen=True):
    server_id: int
    action: int
    user_id: int
    balance: int
    name: str
