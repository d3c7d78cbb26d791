"""Rows as values. Fields stand in the order of their table's columns."""

import hmac
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from storage.spans import Day, Span

DAY_SECONDS = 86_400
LARGEST_INTEGER = 2**63 - 1
OPEN = 2**62
"""The `active_at` of a table that must be resumed after a restart."""

FEWEST_DECISIONS = 50
"""It takes this many in a period to be on its board of skill."""

OPENING, NEW_SEASON, PAYOUT, IMPORT = "opening", "season", "payout", "import"
"""The reasons for an entry that storage itself tells apart. The game has more."""


class ServerRow(Struct):
    """A server's counters. The ledger locks this row before it changes anything else of that server."""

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
    """This and the three times below are the Day on which the last change was made."""
    yesterday_at: int = 0
    day_starts_at: int = 0
    day_ends_at: int = 0


class SettingsRow(Struct, frozen=True):
    """The settings in which a server differs from the host's defaults."""

    server_id: int
    overrides: str
    """As JSON."""


class Terms(Struct, frozen=True):
    """A server, with the settings that its books depend on."""

    server_id: int
    starting_balance: int
    day_starts_hour: int = 0

    def day_start(self, day: int) -> int:
        return day * DAY_SECONDS + self.day_starts_hour * 3600

    def today(self, stored: ServerRow, now: float) -> Day:
        """If the hour at which days start is changed, today still ends on time, and tomorrow is longer or shorter."""
        number = int(now - self.day_start(0)) // DAY_SECONDS
        if now < stored.day_starts_at - DAY_SECONDS:
            # The stored day comes from a clock that was far ahead.
            return Day(number, self.day_start(number - 1), self.day_start(number), self.day_start(number + 1))
        if now < stored.day_ends_at:
            return Day(stored.day, stored.yesterday_at, stored.day_starts_at, stored.day_ends_at)
        if number <= stored.day + 1:
            return Day(stored.day + 1, stored.day_starts_at, stored.day_ends_at, self.day_start(stored.day + 2))
        yesterday_at = stored.day_ends_at if number == stored.day + 2 else self.day_start(number - 1)
        return Day(number, yesterday_at, self.day_start(number), self.day_start(number + 1))


class Account(Struct):
    """One member's wallet, limits and lifetime statistics in one server."""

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
    """How much of the streak was won in this season."""
    week_streak: int = 0
    """How much of it was won in the week of the last win."""
    day_streak: int = 0
    """How much of it was won on the day of the last win."""
    won_on_day: int = 0
    left_tournament_at: int = 0
    """When the last tournament ended for this player, or 0 once they have bet credits since."""
    plays_privately: bool = False
    """Whether their solo table is shown to them alone."""
    rescues: int = 0
    """How many were taken on the day of `rescue_at`."""
    loss_limit: int = 0
    """The most that they choose to lose in a day, or 0 for no limit."""
    old_loss_limit: int = 0
    """A tighter one, which still holds until the time below."""
    old_loss_limit_until: int = 0
    hands_limit: int = 0
    """This and the next two are the same for the rounds that they play in a day."""
    old_hands_limit: int = 0
    old_hands_limit_until: int = 0
    played_on_day: int = 0
    day_net: int = 0
    """What they won or lost on that day, tournaments included."""
    day_rounds: int = 0
    challenge_day: int = 0
    """The day of the last challenge that they began."""
    feats: int = 0
    """One bit for each."""
    best_run: int = 0
    """Best moves in a row, up to now."""
    tournament_hands: int = 0
    tournaments_won: int = 0
    mistakes: int = 0
    """How many were ever stored. It gives the next one its slot."""
    challenge_moves: str = ""
    """Their answers to that challenge, with spaces between."""
    shared_challenge: bool = False

    @property
    def worth(self) -> int:
        return self.balance + self.held


def user_digest(secret: bytes, server_id: int, user_id: int) -> int:
    """A keyed hash that stands for a member once their id is erased."""
    return int.from_bytes(hmac.digest(secret, f"{server_id}:{user_id}".encode(), "sha256")[:8], signed=True)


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
    rescues: int
    loss_limit: int
    old_loss_limit: int
    old_loss_limit_until: int
    hands_limit: int
    old_hands_limit: int
    old_hands_limit_until: int
    played_on_day: int
    day_net: int
    day_rounds: int
    challenge_day: int

    @classmethod
    def of(cls, account: Account, digest: int, season: int) -> "Tombstone":
        return cls(digest, account.server_id, season, **_limits_of(account))

    def reopened(self, user_id: int) -> Account:
        """An empty account that is still under these limits."""
        return Account(user_id, self.server_id, self.season, **_limits_of(self))


def _limits_of(row: Account | Tombstone) -> dict[str, Any]:
    """A tombstone's limits are the fields of an account that have the same names."""
    names = set(Tombstone.__struct_fields__) - {"digest", "server_id", "season"}
    return {name: getattr(row, name) for name in names}


class Entry(Struct, frozen=True):
    """One change of an account's balance or stake. Its key is unique to the account."""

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
    """A member's credits, winnings and skill over one span, as the leaderboards rank them."""

    user_id: int
    server_id: int
    span: Span
    period: int
    season: int
    credits: int
    net: int | None
    """None until a round is played."""
    changes: int
    """How often the credits changed in this period, less what was undone. At 0 the member is not on the board."""
    first_entry: int | None
    """Where this period begins among the account's entries, if that is known."""
    decisions: int = 0
    best_moves: int = 0
    skill: int | None = None
    """The share of best moves in thousandths, rounded down. The database works it out, from FEWEST_DECISIONS on."""
    challenge: int | None = None
    """Points in the daily challenge, or None before the first answer."""


class Best(Struct, frozen=True):
    """A member's biggest win and longest streak over one span."""

    user_id: int
    server_id: int
    span: Span
    period: int
    biggest: int
    streak: int


class Mistake(Struct, frozen=True):
    """A move at a table that was not the best. An account has a ring of slots for its latest."""

    user_id: int
    server_id: int
    slot: int
    at: int
    round: int
    spot: str
    move: str
    bet: int
    situation: bytes
    """Encoded by the game."""


class Lesson(Struct, frozen=True):
    """How far a member is with one kind of decision. One that they have not met has no row."""

    user_id: int
    server_id: int
    spot: str
    at: int
    owed: int
    """The right answers that it still takes to have learnt it."""


class ChallengeRow(Struct, frozen=True):
    """A server's challenge of one day. The first that is stored stands."""

    server_id: int
    day: int
    at: int
    situations: bytes
    """Encoded by the game."""


class Season(Struct, frozen=True):
    """One season of a server. An undone season keeps its row, so that its number is not used again."""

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
    """A table's latest state, encoded by the game."""

    server_id: int
    key: str
    channel_id: int
    active_at: int
    state: bytes


class RoundRow(Struct, frozen=True):
    """A finished round, encoded by the game, and who played it."""

    server_id: int
    number: int
    at: int
    players: str
    """The ids of the users in seat order, as `players_text` writes them. A deleted user is 0."""
    record: bytes

    @property
    def user_ids(self) -> list[int]:
        return [int(user_id) for user_id in self.players.strip(",").split(",")]


def players_text(user_ids: Iterable[int]) -> str:
    """Every id has a comma on both sides, as in ",12,34,", so that SQL can find and replace one whole id."""
    return f",{','.join(map(str, user_ids))},"


class Action(Struct, frozen=True):
    """One line of the moderators' log, with what it takes to undo it."""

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
    """The balance that an import gives to one member."""

    server_id: int
    action: int
    user_id: int
    balance: int
    name: str


Row = (
    ServerRow
    | SettingsRow
    | Season
    | Account
    | Tombstone
    | Entry
    | Standing
    | Best
    | Mistake
    | Lesson
    | ChallengeRow
    | TableRow
    | RoundRow
    | Action
    | ImportRow
)
"""Anything that the ledger can write."""
