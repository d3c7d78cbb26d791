"""Rows as values. Fields stand in the order of their table's columns."""

from msgspec import Struct

DAY_SECONDS = 86_400
LARGEST_INTEGER = 2**63 - 1
OPEN = 2**62
"""The `active_at` of a table that must be resumed after a restart."""

ALL_TIME, DAY, WEEK = 0, -1, -2
"""Spans of the standings. A positive span is a season."""


OPENING, NEW_SEASON, PAYOUT, IMPORT = "opening", "season", "payout", "import"
"""The reasons of entries that the books themselves go by."""


class Day(Struct, frozen=True):
    """A server's day. Its number is that of the date on which it began."""

    number: int
    yesterday_at: int
    starts_at: int
    ends_at: int

    def period(self, span: int) -> int:
        if span == DAY:
            return self.number
        return week_of(self.number) if span == WEEK else 0


def week_of(day: int) -> int:
    # Day 0 was a Thursday, and weeks start on Monday.
    return (day + 3) // 7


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
    day: int = 0
    """With the three times below, the Day of the last change."""
    yesterday_at: int = 0
    day_starts_at: int = 0
    day_ends_at: int = 0


class Terms(Struct, frozen=True):
    """A server, with the settings that its books depend on."""

    server_id: int
    starting_balance: int
    day_starts_hour: int = 0

    def day_start(self, day: int) -> int:
        return day * DAY_SECONDS + self.day_starts_hour * 3600

    def today(self, server: ServerRow, now: float) -> Day:
        """A day ends when it was said to end, whatever becomes of the hour. The next one takes up the difference."""
        number = int(now - self.day_start(0)) // DAY_SECONDS
        if now < server.day_starts_at - DAY_SECONDS:
            # The stored day comes from a clock that was far ahead.
            return Day(number, self.day_start(number - 1), self.day_start(number), self.day_start(number + 1))
        if now < server.day_ends_at:
            return Day(server.day, server.yesterday_at, server.day_starts_at, server.day_ends_at)
        if number <= server.day + 1:
            return Day(server.day + 1, server.day_starts_at, server.day_ends_at, self.day_start(server.day + 2))
        yesterday_at = server.day_ends_at if number == server.day + 2 else self.day_start(number - 1)
        return Day(number, yesterday_at, self.day_start(number), self.day_start(number + 1))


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
    """Rounds won in a row, up to now."""
    decisions: int = 0
    best_moves: int = 0
    expected: int = 0
    """Expected winnings in millionths of a credit."""
    season_streak: int = 0
    """How much of the streak was won in this season; the next two count the week and the day of the last win."""
    week_streak: int = 0
    day_streak: int = 0
    won_on_day: int = 0
    left_tournament_at: int = 0
    """When the last tournament ended for this player, or 0 once they have bet credits since."""

    @property
    def worth(self) -> int:
        return self.balance + self.held


class Tombstone(Struct, frozen=True):
    """All that stays of a deleted account: its limits, under a keyed hash of the user's id."""

    digest: int
    server_id: int
    season: int
    banned: bool
    break_until: int
    daily_at: int
    rescue_at: int
    gift_day: int
    given: int
    received: int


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
    reversal: bytes | None = None
    """An encoded Reversal, if a moderator can undo this entry."""


class Reversal(Struct, frozen=True, omit_defaults=True):
    """What the undoing of an entry needs besides its amount."""

    day: int = 0
    rescued: int = 0
    """The rescue marks that the entry took off."""
    season_streak: int = 0
    """The streak that a new season cut short."""


class Standing(Struct, frozen=True):
    user_id: int
    server_id: int
    span: int
    period: int
    season: int
    credits: int
    net: int | None
    """None until a round is played."""
    changes: int
    """How often the credits changed in this period, less what was undone. At 0 the member is not on the board."""
    first_entry: int | None
    """Where this period begins among the account's entries, if that is known."""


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
    starting_balance: int | None = None
    """What wallets restart at. None follows the server's setting."""

    def restarts_at(self, terms: Terms) -> int:
        return terms.starting_balance if self.starting_balance is None else self.starting_balance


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
    target_digest: int | None = None
    """Whom a ban or unban concerns, by the hash that outlasts the deletion of their account."""
    restores: str | None = None
    """The server's own value of a setting before this change, as JSON. None if it was the host's default."""
    shortfall: int = 0
    """What an undo could not take back, as it was already spent."""
    short_balances: int = 0


class ImportRow(Struct, frozen=True):
    server_id: int
    action: int
    user_id: int
    balance: int
    name: str
