"""The only code that changes a balance. It is pure: the ledger loads rows, and writes what a Book gathers.

- Every change of a balance is an entry, with a key that is unique to the account.
- A stake is held at one table, then released exactly once.
- An account opens, and joins a new season, on first use. A new season therefore writes one row. An account
  with a stake out stays in its season until the stake is released.
"""

from collections.abc import Iterable
from copy import copy

import msgspec
from msgspec.structs import replace
from sqlalchemy import Executable

from storage import erasure, tally
from storage.errors import LedgerError
from storage.rows import (
    IMPORT,
    NEW_SEASON,
    OPENING,
    Account,
    Action,
    Best,
    ChallengeRow,
    Entry,
    ImportRow,
    Lesson,
    Mistake,
    Reversal,
    RoundRow,
    Row,
    Season,
    SettingsRow,
    Standing,
    TableRow,
    Terms,
    Tombstone,
    user_digest,
)
from storage.spans import season_span
from storage.tally import Tally
from storage.working_set import WorkingSet

MAX_BALANCE = 10**18
"""The most that a wallet may hold. Callers keep to it."""
_MAX_STORED = 4 * MAX_BALANCE
"""Short of 2**63, where SQLite's integers turn into floats."""

ACTION_KEY = "action:"
SEASON_KEY = "season:"
LATE_KEY = "late:"
"""Begins the key of an entry that takes a late refund back to the season that it belongs to."""


def season_key(season: int) -> str:
    return f"{SEASON_KEY}{season}"


def reversal_of(entry: Entry) -> Reversal:
    return msgspec.json.decode(entry.reversal, type=Reversal) if entry.reversal else Reversal()


def _shows_on_boards(reason: str, amount: int) -> bool:
    """An import makes a member even of someone whose balance it leaves at the starting credits."""
    return reason == IMPORT or (amount != 0 and reason != NEW_SEASON)


class Book:
    """One ledger item's changes. They reach the working set only by `close`, so a refused item leaves no trace."""

    def __init__(self, working: WorkingSet, terms: Terms, now: float) -> None:
        self.server_row = server_row = copy(working.server_row)
        self.terms = terms
        self.now = now
        self.today = today = terms.today(server_row, now)
        server_row.day = today.number
        server_row.yesterday_at = today.yesterday_at
        server_row.day_starts_at = today.starts_at
        server_row.day_ends_at = today.ends_at
        self.rows: list[Row] = []
        """What is to be written, besides the accounts and the server's row."""
        self.statements: list[Executable] = []
        """What is to be run once the rows of the whole batch are written."""
        self._working = working
        self._seasons = working.seasons
        self._tombstones = working.tombstones
        self._accounts: dict[int, Account] = {}
        self._tallies: dict[int, Tally] = {}
        self._erased: set[int] = set()

    # Accounts

    def is_erased(self, user_id: int) -> bool:
        return user_id not in self._accounts and user_id in self._tombstones

    def find(self, user_id: int) -> Account | None:
        """The account as it stands, to be read. Unlike `open_account`, this changes nothing."""
        if user_id in self._erased:
            return None
        return self._accounts.get(user_id) or self._working.accounts[user_id]

    def account_in(self, season: int, user_id: int) -> Account:
        """An account that this item has opened, left in its season although a newer one may have begun."""
        account = self._accounts[user_id]
        if account.season != season:
            raise LedgerError(f"the account has left season {season}")
        return account

    def holds_at(self, table_key: str, user_ids: Iterable[int]) -> dict[int, int]:
        """What is held at one table, for those of the users who have a stake there."""
        accounts = filter(None, map(self.find, user_ids))
        return {account.user_id: account.held for account in accounts if account.table_key == table_key}

    def open_account(self, user_id: int, name: str = "") -> Account:
        """The account, opened and brought into the current season if need be. Changes to it are stored."""
        account = self._accounts.get(user_id)
        if account is None:
            stored = self._working.accounts[user_id]
            account = self._accounts[user_id] = copy(stored) if stored else self._open(user_id)
        if name:
            account.name = name
        if account.season < self.server_row.season and account.table_key is None:
            self._restart(account)
        elif account.season > self.server_row.season:
            # The season that it had joined was undone.
            account.season = self.server_row.season
            self._tally(account)
        return account

    def balances(self) -> dict[int, int]:
        """The balance of each account that this item has used, by user."""
        return {user_id: account.balance for user_id, account in self._accounts.items()}

    def new_feats(self, user_id: int) -> int:
        """The bits that this item has added."""
        account, stored = self._accounts.get(user_id), self._working.accounts[user_id]
        return (account.feats if account else 0) & ~(stored.feats if stored else 0)

    def digest(self, user_id: int) -> int:
        return user_digest(self._working.secret, self.server_row.server_id, user_id)

    def set_banned(self, user_id: int, name: str, banned: bool) -> bool:
        """Returns whether the user was banned before. A deleted account stays deleted."""
        if self.is_erased(user_id):
            tombstone = self._tombstones[user_id]
            self.set_tombstone_banned(tombstone.digest, banned)
            return tombstone.banned
        account = self.open_account(user_id, name)
        before, account.banned = account.banned, banned
        return before

    def set_tombstone_banned(self, hashed: int, banned: bool) -> None:
        self._tombstones = {
            user_id: replace(tombstone, banned=banned) if tombstone.digest == hashed else tombstone
            for user_id, tombstone in self._tombstones.items()
        }
        self.statements += erasure.ban_of_tombstone(self.server_row.server_id, hashed, banned)

    def erase(self, user_id: int) -> None:
        """Leave only a tombstone of a user who has no stake out. The item must run alone."""
        if account := self.find(user_id):
            if account.table_key is not None:
                raise LedgerError("an account with a stake out cannot be erased")
            self._accounts.pop(user_id, None)
            self._tallies.pop(user_id, None)
            self._erased.add(user_id)
            # The tombstone takes the server's season. With an older one, the wallet would restart when it came back.
            self.rows.append(Tombstone.of(account, self.digest(user_id), self.server_row.season))
        self.statements += erasure.of_user(self.server_row.server_id, user_id)

    # Credits

    def post(
        self, account: Account, reason: str, key: str, amount: int, held: int = 0, round: int | None = None
    ) -> None:
        if amount + held:
            self._tally(account).count_change()
        self._enter(account, reason, key, amount, held, round)

    def hold(self, account: Account, table_key: str, reason: str, key: str, stake: int) -> None:
        if account.table_key not in (None, table_key):
            raise LedgerError(f"a stake is already held at {account.table_key}")
        if not account.hands:
            # A newcomer is on the boards from their first stake.
            self._tally(account).count_change()
        self.post(account, reason, key, -stake, held=stake)
        account.table_key = table_key

    def release(
        self,
        account: Account,
        table_key: str,
        reason: str,
        key: str,
        stake: int,
        paid: int,
        round: int | None = None,
    ) -> None:
        if account.table_key != table_key:
            raise LedgerError(f"no stake is held at {table_key}")
        self.post(account, reason, key, paid, held=-stake, round=round)
        if not account.held:
            account.table_key = None
            account.reserved = 0

    def count_winnings(self, account: Account, net: int) -> None:
        """Count the payout just released towards the member's winnings and streaks. No other credits count."""
        self._tally(account).count_round(net)
        self.rows += tally.add_result(account, net, self.today)

    def count_decisions(self, account: Account, decisions: int, best_moves: int) -> None:
        account.decisions += decisions
        account.best_moves += best_moves
        totals = self._tally(account)
        totals.decisions += decisions
        totals.best_moves += best_moves

    def count_challenge_points(self, account: Account, points: int) -> None:
        totals = self._tally(account)
        totals.challenge = (totals.challenge or 0) + points

    def post_in_season(self, account: Account, season: int, reason: str, key: str, amount: int) -> None:
        """Credit a season that may have ended. Its standings then gain the amount, and today's wallet does not."""
        if account.season <= season:
            self.post(account, reason, key, amount)
            return
        self._enter(account, reason, key, amount)
        self._enter(account, NEW_SEASON, f"{LATE_KEY}{season}:{key}", -amount)
        self.statements.append(tally.add_to_past_season(account, season, amount))

    def post_undoable(self, account: Account, reason: str, key: str, amount: int, unmark: bool = False) -> None:
        """An entry that `reverse` can take back exactly. With `unmark`, no credits count as rescued after it."""
        rescued = 0 if unmark else min(account.rescued, account.worth + amount)
        season_streak = account.season_streak if reason == NEW_SEASON else 0
        reversal = Reversal(day=self.today.number, rescued=account.rescued - rescued, season_streak=season_streak)
        account.rescued = rescued
        account.season_streak -= season_streak
        totals = self._tally(account)
        if _shows_on_boards(reason, amount):
            totals.count_change()
        self._enter(account, reason, key, amount, reversal=msgspec.json.encode(reversal))

    def reverse(self, entry: Entry, reason: str, key: str) -> int:
        """Take back an undoable entry, and keep what happened since. Returns what the balance fell short by."""
        account, reversal = self.open_account(entry.user_id), reversal_of(entry)
        totals = self._tally(account)
        if _shows_on_boards(entry.reason, entry.amount):
            totals.take_back_change(reversal.day, self.today)
        shortfall = max(entry.amount - account.balance, 0)
        headroom = MAX_BALANCE - account.worth
        self._enter(account, reason, key, min(shortfall - entry.amount, headroom))
        account.rescued = min(account.rescued + reversal.rescued, account.worth)
        account.season_streak = min(account.season_streak + reversal.season_streak, account.streak)
        return shortfall

    def merge_season(self, season: int, standings: list[Standing], bests: list[Best]) -> None:
        """Move some users' results in an undone season into the current one."""
        current = self.server_row.season
        span = season_span(current)
        for standing in standings:
            account = self.open_account(standing.user_id)
            self._tally(account)
            self.rows.append(replace(standing, span=span, season=current))
        self.rows += [replace(best, span=span) for best in bests]
        self.statements += erasure.of_season(self.server_row.server_id, season, [row.user_id for row in standings])

    # Other rows

    def save_season(self, season: Season) -> None:
        self._seasons = self._seasons | {season.season: season}
        self.rows.append(season)

    def forget_day(self) -> None:
        """Drop the stored day, so that the next change works it out from the hour that is set by then."""
        row = self.server_row
        row.day = row.yesterday_at = row.day_starts_at = row.day_ends_at = 0

    def drop_table(self, key: str) -> None:
        self.statements.append(erasure.of_table(self.server_row.server_id, key))

    def drop_abandoned_imports(self, kind: str) -> None:
        self.statements.append(erasure.of_abandoned_imports(self.server_row.server_id, kind))

    def save_settings(self, overrides: str) -> None:
        self.rows.append(SettingsRow(self.server_row.server_id, overrides))

    def save(self, row: TableRow | RoundRow | Action | ImportRow | Mistake | Lesson | ChallengeRow) -> None:
        self.rows.append(row)

    def close(self) -> dict[int, Account]:
        """Hand the changes to the working set, and return the accounts to be written."""
        working = self._working
        for user_id, totals in self._tallies.items():
            self.rows += totals.standings(self._accounts[user_id], self.today)
        changed = {user: new for user, new in self._accounts.items() if new != working.accounts[user]}
        working.accounts.update(changed)
        working.server_row, working.seasons, working.tombstones = self.server_row, self._seasons, self._tombstones
        for user_id in changed:
            working.tombstones.pop(user_id, None)
        return changed

    def _tally(self, account: Account) -> Tally:
        """The account's tally. `close` writes the standings of every account that has one, even an empty one."""
        totals = self._tallies.get(account.user_id)
        if totals is None:
            stored = self._working.accounts[account.user_id]
            totals = self._tallies[account.user_id] = Tally(first_entry=stored.entries + 1 if stored else 1)
        return totals

    def _enter(
        self,
        account: Account,
        reason: str,
        key: str,
        amount: int,
        held: int = 0,
        round: int | None = None,
        reversal: bytes | None = None,
    ) -> None:
        balance = account.balance + amount
        if not 0 <= balance <= _MAX_STORED or account.held + held < 0:
            raise LedgerError(f"{reason} of {amount} does not fit a balance of {account.balance}")
        account.balance = balance
        account.held += held
        account.entries += 1
        account.rescued = min(account.rescued, account.worth)
        user_id, server_id, sequence, at = account.user_id, account.server_id, account.entries, int(self.now)
        self.rows.append(Entry(user_id, server_id, sequence, at, reason, key, amount, held, balance, round, reversal))

    def _restart(self, account: Account) -> None:
        """Bring the account into the current season, through each one that it missed, so that any can be undone."""
        if totals := self._tallies.pop(account.user_id, None):
            # What this item did so far belongs to the season that is being left.
            self.rows += totals.standings(account, self.today)
        missed = [row for number, row in sorted(self._seasons.items()) if number > account.season and not row.undone]
        account.season = self.server_row.season
        for season in missed:
            amount = season.restarts_at(self.terms) - account.balance
            if amount or season is missed[0]:
                self.post_undoable(account, NEW_SEASON, season_key(season.season), amount, unmark=True)

    def _open(self, user_id: int) -> Account:
        """A deleted account opens again empty, in the season that it left."""
        if tombstone := self._tombstones.get(user_id):
            account = tombstone.reopened(user_id)
            self.statements += erasure.of_tombstone(account.server_id, tombstone.digest, user_id)
        else:
            account = Account(user_id, self.server_row.server_id, self.server_row.season)
        self._enter(account, OPENING, OPENING, 0 if tombstone else self.terms.starting_balance)
        if account.season >= self.server_row.season:
            self._tally(account)
        return account
