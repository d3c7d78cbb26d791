"""The only code that changes a balance. It is pure: the ledger loads a Page, and writes what a Book gathers.

- Every change of a balance is an entry, with a key that is unique to the account.
- A stake is held at one table, then released exactly once.
- An account opens, and joins a new season, on first use. A new season therefore writes one row. An account
  with a stake out stays in its season until the stake is released.
"""

import hmac
from collections import defaultdict
from copy import copy
from typing import Any

from msgspec import Struct, field
from msgspec.structs import astuple
from sqlalchemy import Executable

from storage import erasure, schema, writes
from storage.errors import LedgerError
from storage.rows import (
    ALL_TIME,
    DAY,
    WEEK,
    Account,
    Action,
    Best,
    ImportRow,
    RoundRow,
    Season,
    ServerRow,
    Standing,
    TableRow,
    Terms,
)

MAX_BALANCE = 10**18
"""Short of 2**63, where SQLite's integers turn into floats."""

OPENING = "opening"
NEW_SEASON = "season"
_TOMBSTONE_FIELDS = len(schema.tombstones.c)


def season_key(season: int) -> str:
    return f"season:{season}"


def digest(secret: bytes, server_id: int, user_id: int) -> int:
    return int.from_bytes(hmac.digest(secret, f"{server_id}:{user_id}".encode(), "sha256")[:8], signed=True)


class Page(Struct):
    """One server's rows, as loaded for a batch and as changed by the items decided so far."""

    server: ServerRow
    secret: bytes
    accounts: dict[int, Account | None] = field(default_factory=dict)
    """None is a user who was looked for and has no account."""
    tombstones: dict[int, tuple[Any, ...]] = field(default_factory=dict)
    seasons: list[int] = field(default_factory=list)


class Book:
    """One item's changes. They reach the Page only by `close`, so a refused item leaves no trace."""

    def __init__(self, page: Page, terms: Terms, now: float) -> None:
        self.server = copy(page.server)
        self.terms = terms
        self.now = now
        self.rows: dict[writes.Put, list[writes.Row]] = defaultdict(list)
        self.statements: list[Executable] = []
        self._page = page
        self._accounts: dict[int, Account] = {}
        self._results: dict[int, tuple[int | None, int]] = {}

    def is_erased(self, user_id: int) -> bool:
        return user_id not in self._accounts and user_id in self._page.tombstones

    def has_account(self, user_id: int) -> bool:
        return user_id in self._accounts or self._page.accounts[user_id] is not None

    def account(self, user_id: int, name: str = "") -> Account:
        """The account, opened and brought into the current season if need be. Changes to it are stored."""
        account = self._accounts.get(user_id)
        if account is None:
            stored = self._page.accounts[user_id]
            account = self._accounts[user_id] = copy(stored) if stored else self._open(user_id)
        if name:
            account.name = name
        season = self.server.season
        if account.season < season and account.table_key is None:
            # The entry belongs to the first season missed, which is the one whose undoing takes it back.
            first = min((later for later in self._page.seasons if later > account.season), default=season)
            account.season, account.rescued, account.streak = season, 0, 0
            self._results.setdefault(user_id, (None, 0))
            self.post(account, NEW_SEASON, season_key(first), self.terms.starting_balance - account.balance)
        elif account.season > season:
            account.season = season
        return account

    def post(
        self, account: Account, reason: str, key: str, amount: int, held: int = 0, round: int | None = None
    ) -> None:
        balance = account.balance + amount
        if not 0 <= balance <= MAX_BALANCE or account.held + held < 0:
            raise LedgerError(f"{reason} of {amount} does not fit a balance of {account.balance}")
        account.balance = balance
        account.held += held
        account.entries += 1
        account.rescued = min(account.rescued, balance + account.held)
        user_id, server_id = account.user_id, account.server_id
        entry = (
            user_id,
            server_id,
            account.entries,
            int(self.now),
            reason,
            key,
            amount,
            held,
            balance,
            round,
        )
        self.rows[writes.ENTRY].append(entry)
        if amount + held:
            self._results.setdefault(user_id, (None, 0))

    def hold(self, account: Account, table_key: str, reason: str, key: str, stake: int) -> None:
        if account.table_key not in (None, table_key):
            raise LedgerError(f"a stake is already held at {account.table_key}")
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
        """Count a round's result as winnings. Nothing else does."""
        account.net += net
        if net:
            account.streak = account.streak + 1 if net > 0 else 0
        self._results[account.user_id] = (net, account.streak if net > 0 else 0)

    def set_banned(self, user_id: int, name: str, banned: bool) -> bool:
        """Returns whether the user was banned before. A deleted account stays deleted."""
        if self.is_erased(user_id):
            remains = Account(*self._page.tombstones[user_id])
            before, remains.banned = remains.banned, banned
            self.rows[writes.TOMBSTONE].append(astuple(remains)[:_TOMBSTONE_FIELDS])
        else:
            account = self.account(user_id, name)
            before, account.banned = account.banned, banned
        return before

    def erase(self, user_id: int) -> None:
        """Leave only a tombstone of a user who has no stake out. The item must run alone."""
        server_id = self.server.server_id
        if self.has_account(user_id):
            account = self._accounts.pop(user_id, None) or self._page.accounts[user_id]
            if account is None or account.table_key is not None:
                raise LedgerError("an account with a stake out cannot be erased")
            hashed = digest(self._page.secret, server_id, user_id)
            self.rows[writes.TOMBSTONE].append((hashed, *astuple(account)[1:_TOMBSTONE_FIELDS]))
        self.statements += erasure.of_user(server_id, user_id)

    def merge_season(self, season: int, standings: list[Standing], bests: list[Best]) -> None:
        """Move some users' results in an undone season into the current one."""
        records = {best.user_id: (best.biggest, best.streak) for best in bests}
        for standing in standings:
            account = self.account(standing.user_id)
            self._stand(account, account.season, standing.net, *records.get(standing.user_id, (0, 0)))
        self.statements += erasure.of_season(self.server.server_id, season, [row.user_id for row in standings])

    def drop_table(self, key: str) -> None:
        self.statements.append(erasure.of_table(self.server.server_id, key))

    def drop_abandoned_imports(self, kind: str) -> None:
        self.statements.append(erasure.of_abandoned_imports(self.server.server_id, kind))

    def save_settings(self, overrides: str) -> None:
        self.rows[writes.SETTINGS].append((self.server.server_id, overrides))

    def save(self, row: TableRow | RoundRow | Action | Season | ImportRow) -> None:
        self.rows[_PUTS[type(row)]].append(astuple(row))

    def close(self) -> dict[int, Account]:
        """Hand the changes to the Page, and return the accounts to be written."""
        page = self._page
        for user_id, (net, streak) in self._results.items():
            if account := self._accounts.get(user_id):
                for span in (account.season, ALL_TIME, DAY, WEEK):
                    self._stand(account, span, net, max(net or 0, 0), streak)
        changed = {user: new for user, new in self._accounts.items() if new != page.accounts[user]}
        for user_id in changed:
            page.tombstones.pop(user_id, None)
        page.accounts.update(changed)
        page.server = self.server
        return changed

    def _stand(self, account: Account, span: int, net: int | None, biggest: int, streak: int) -> None:
        where = (account.user_id, account.server_id, span, self.terms.period(span, self.now))
        self.rows[writes.STANDING].append((*where, account.season, account.balance + account.held, net))
        if biggest:
            self.rows[writes.BEST].append((*where, biggest, streak))

    def _open(self, user_id: int) -> Account:
        """A deleted account opens again empty, in the season that it left."""
        if remains := self._page.tombstones.get(user_id):
            account = Account(user_id, *remains[1:])
            self.statements.append(erasure.of_tombstone(account.server_id, remains[0]))
        else:
            account = Account(user_id, self.server.server_id, self.server.season)
        self.post(account, OPENING, OPENING, 0 if remains else self.terms.starting_balance)
        self._results.setdefault(user_id, (None, 0))
        return account


_PUTS = {
    TableRow: writes.TABLE,
    RoundRow: writes.ROUND,
    Action: writes.ACTION,
    Season: writes.SEASON,
    ImportRow: writes.IMPORT,
}
