"""The only code that changes a balance. It is pure: the ledger loads a Page, and writes what a Book gathers.

- Every change of a balance is an entry, with a key that is unique to the account.
- A stake is held at one table, then released exactly once.
- An account opens, and joins a new season, on first use. A new season therefore writes one row. An account
  with a stake out stays in its season until the stake is released.
"""

import hmac
from collections import defaultdict
from collections.abc import Iterable
from copy import copy

import msgspec
from msgspec import Struct, field
from msgspec.structs import astuple, replace
from sqlalchemy import Executable

from storage import erasure, tally, writes
from storage.errors import LedgerError
from storage.rows import (
    IMPORT,
    NEW_SEASON,
    OPENING,
    Account,
    Action,
    Best,
    Entry,
    ImportRow,
    Reversal,
    RoundRow,
    Season,
    ServerRow,
    Standing,
    TableRow,
    Terms,
    Tombstone,
)
from storage.tally import Tally

MAX_BALANCE = 10**18
"""The most that a wallet may hold. Callers keep to it."""
_MAX_STORED = 4 * MAX_BALANCE
"""Short of 2**63, where SQLite's integers turn into floats."""

ACTION_KEY = "action:"
SEASON_KEY = "season:"
LATE_KEY = "late:"
"""Begins the key of an entry that takes a late refund back to the season that it belongs to."""

_LIMITS = Tombstone.__struct_fields__[1:]


def season_key(season: int) -> str:
    return f"{SEASON_KEY}{season}"


def digest(secret: bytes, server_id: int, user_id: int) -> int:
    return int.from_bytes(hmac.digest(secret, f"{server_id}:{user_id}".encode(), "sha256")[:8], signed=True)


def reversal_of(entry: Entry) -> Reversal:
    return msgspec.json.decode(entry.reversal, type=Reversal) if entry.reversal else Reversal()


def _shows_on_boards(reason: str, amount: int) -> bool:
    """An import makes a member even of someone whose balance it leaves at the starting credits."""
    return reason == IMPORT or (amount != 0 and reason != NEW_SEASON)


class Page(Struct):
    """One server's rows, as loaded for a batch and as changed by the items decided so far."""

    server: ServerRow
    secret: bytes
    accounts: dict[int, Account | None] = field(default_factory=dict)
    """None is a user who was looked for and has no account."""
    tombstones: dict[int, Tombstone] = field(default_factory=dict)
    """By user."""
    seasons: dict[int, Season] = field(default_factory=dict)
    """Loaded only if an account is behind."""


class Book:
    """One item's changes. They reach the Page only by `close`, so a refused item leaves no trace."""

    def __init__(self, page: Page, terms: Terms, now: float) -> None:
        self.server = server = copy(page.server)
        self.terms = terms
        self.now = now
        self.today = terms.today(server, now)
        server.day, server.yesterday_at, server.day_starts_at, server.day_ends_at = astuple(self.today)
        self.rows: dict[writes.Put, list[writes.Row]] = defaultdict(list)
        self.statements: list[Executable] = []
        self._page = page
        self._seasons = page.seasons
        self._tombstones = page.tombstones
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
        return self._accounts.get(user_id) or self._page.accounts[user_id]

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
            stored = self._page.accounts[user_id]
            account = self._accounts[user_id] = copy(stored) if stored else self._open(user_id)
        if name:
            account.name = name
        if account.season < self.server.season and account.table_key is None:
            self._restart(account)
        elif account.season > self.server.season:
            account.season = self.server.season
            self._tally(account)
        return account

    def balances(self) -> dict[int, int]:
        """Of the accounts that this item has used."""
        return {user_id: account.balance for user_id, account in self._accounts.items()}

    def digest(self, user_id: int) -> int:
        return digest(self._page.secret, self.server.server_id, user_id)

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
        self.statements += erasure.ban_of_tombstone(self.server.server_id, hashed, banned)

    def erase(self, user_id: int) -> None:
        """Leave only a tombstone of a user who has no stake out. The item must run alone."""
        if account := self.find(user_id):
            if account.table_key is not None:
                raise LedgerError("an account with a stake out cannot be erased")
            self._accounts.pop(user_id, None)
            self._tallies.pop(user_id, None)
            self._erased.add(user_id)
            limits = {name: getattr(account, name) for name in _LIMITS}
            # The wallet may not have joined the current season yet, and would then restart when it came back.
            limits["season"] = self.server.season
            self.rows[writes.TOMBSTONE].append(astuple(Tombstone(self.digest(user_id), **limits)))
        self.statements += erasure.of_user(self.server.server_id, user_id)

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

    def score(self, account: Account, net: int) -> None:
        """Count the payout just released as winnings. Nothing else is."""
        self._tally(account).count_round(net)
        self.rows[writes.BEST] += tally.score(account, net, self.today)

    def post_in_season(self, account: Account, season: int, reason: str, key: str, amount: int) -> None:
        """Credit a season that may have ended. Its standings then gain the amount, and today's wallet does not."""
        if account.season <= season:
            self.post(account, reason, key, amount)
            return
        self._enter(account, reason, key, amount)
        self._enter(account, NEW_SEASON, f"{LATE_KEY}{season}:{key}", -amount)
        self.statements.append(tally.add_to_past_season(account, season, amount))

    def post_undoable(self, account: Account, reason: str, key: str, amount: int, unmark: bool = False) -> None:
        """An entry that `reverse` can take back exactly. With `unmark`, no rescue credits remain."""
        rescued = 0 if unmark else min(account.rescued, account.worth + amount)
        season_streak = account.season_streak if reason == NEW_SEASON else 0
        reversal = Reversal(self.today.number, account.rescued - rescued, season_streak)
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
        self._enter(account, reason, key, min(shortfall - entry.amount, MAX_BALANCE - account.worth))
        account.rescued = min(account.rescued + reversal.rescued, account.worth)
        account.season_streak = min(account.season_streak + reversal.season_streak, account.streak)
        return shortfall

    def merge_season(self, season: int, standings: list[Standing], bests: list[Best]) -> None:
        """Move some users' results in an undone season into the current one."""
        current = self.server.season
        for standing in standings:
            account = self.open_account(standing.user_id)
            self._tally(account)
            self.rows[writes.STANDING].append(astuple(replace(standing, span=current, season=current)))
        self.rows[writes.BEST] += [astuple(replace(best, span=current)) for best in bests]
        self.statements += erasure.of_season(self.server.server_id, season, [row.user_id for row in standings])

    # Other rows

    def save_season(self, season: Season) -> None:
        self._seasons = self._seasons | {season.season: season}
        self.rows[writes.SEASON].append(astuple(season))

    def forget_day(self) -> None:
        """Let the next change begin its day by the hour then in force."""
        server = self.server
        server.day = server.yesterday_at = server.day_starts_at = server.day_ends_at = 0

    def drop_table(self, key: str) -> None:
        self.statements.append(erasure.of_table(self.server.server_id, key))

    def drop_abandoned_imports(self, kind: str) -> None:
        self.statements.append(erasure.of_abandoned_imports(self.server.server_id, kind))

    def save_settings(self, overrides: str) -> None:
        self.rows[writes.SETTINGS].append((self.server.server_id, overrides))

    def save(self, row: TableRow | RoundRow | Action | ImportRow) -> None:
        self.rows[_PUTS[type(row)]].append(astuple(row))

    def close(self) -> dict[int, Account]:
        """Hand the changes to the Page, and return the accounts to be written."""
        page = self._page
        for user_id, totals in self._tallies.items():
            self.rows[writes.STANDING] += totals.standings(self._accounts[user_id], self.today)
        changed = {user: new for user, new in self._accounts.items() if new != page.accounts[user]}
        page.accounts.update(changed)
        page.server, page.seasons, page.tombstones = self.server, self._seasons, self._tombstones
        for user_id in changed:
            page.tombstones.pop(user_id, None)
        return changed

    def _tally(self, account: Account) -> Tally:
        """Asking for it is enough to bring the account's standings up to date."""
        totals = self._tallies.get(account.user_id)
        if totals is None:
            stored = self._page.accounts[account.user_id]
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
        where = (account.user_id, account.server_id, account.entries, int(self.now))
        self.rows[writes.ENTRY].append((*where, reason, key, amount, held, balance, round, reversal))

    def _restart(self, account: Account) -> None:
        """Each season that the account missed gets the entry that undoing that season would take back."""
        if totals := self._tallies.pop(account.user_id, None):
            # What this item did so far belongs to the season that is being left.
            self.rows[writes.STANDING] += totals.standings(account, self.today)
        missed = [row for number, row in sorted(self._seasons.items()) if number > account.season and not row.undone]
        account.season = self.server.season
        for season in missed:
            amount = season.restarts_at(self.terms) - account.balance
            if amount or season is missed[0]:
                self.post_undoable(account, NEW_SEASON, season_key(season.season), amount, unmark=True)

    def _open(self, user_id: int) -> Account:
        """A deleted account opens again empty, in the season that it left."""
        if tombstone := self._tombstones.get(user_id):
            account = Account(user_id, **{name: getattr(tombstone, name) for name in _LIMITS})
            self.statements += erasure.of_tombstone(account.server_id, tombstone.digest, user_id)
        else:
            account = Account(user_id, self.server.server_id, self.server.season)
        self._enter(account, OPENING, OPENING, 0 if tombstone else self.terms.starting_balance)
        if account.season >= self.server.season:
            self._tally(account)
        return account


_PUTS = {TableRow: writes.TABLE, RoundRow: writes.ROUND, Action: writes.ACTION, ImportRow: writes.IMPORT}
