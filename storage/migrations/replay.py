"""Part of revision 0002: works out from one account's entries what its totals should be. It does no I/O."""

import json
from collections import defaultdict
from typing import NamedTuple

from msgspec import Struct, field

DAY_SECONDS = 86_400
ALL_TIME, DAY, WEEK = 0, -1, -2

_MODERATORS = ("reset", "adjust", "import")
_PLAY = ("bet", "buy_in", "payout")


class Entry(NamedTuple):
    sequence: int
    at: int
    reason: str
    key: str
    amount: int
    held: int
    balance: int


class Server(Struct):
    hour: int = 0
    """When its days begin. The host's default is unknown here, and midnight errs towards changing nothing."""
    undoes: dict[str, str] = field(default_factory=dict)
    """For the key of each undo's entries, the key of the entries that it took back."""

    def day(self, at: int) -> int:
        return (at - self.hour * 3600) // DAY_SECONDS

    def start(self, span: int, period: int) -> int:
        day = period if span == DAY else period * 7 - 3
        return day * DAY_SECONDS + self.hour * 3600


class Record(Struct):
    net: int | None = None
    biggest: int = 0
    longest: int = 0
    streak: int = 0

    def add(self, net: int) -> None:
        self.net = (self.net or 0) + net
        if net:
            self.streak = self.streak + 1 if net > 0 else 0
        self.biggest, self.longest = max(self.biggest, net), max(self.longest, self.streak)


class Replay:
    """An entry that was undone counts as if it had never been made."""

    def __init__(self, server: Server, entries: list[Entry], seasons: list[int]) -> None:
        """`seasons` are those in which the account has standings, in order."""
        self.queries: dict[int, Record] = defaultdict(Record)
        """Of all time, and of each season."""
        self.closed_at: dict[int, int] = {}
        self.season = seasons[0]
        self.rescued = 0
        self.last_win_at = 0
        self.reversals: dict[int, bytes] = {}
        """By the sequence of each entry that can still be undone."""
        self.imported_over: dict[str, int] = {}
        """By an import's key, what the account added to the boards before it."""
        self._server = server
        self._seasons = seasons
        self._payouts: list[tuple[int, int]] = []
        self._played_at: dict[int, int] = {}
        self._moderated: dict[str, tuple[int, int]] = {}
        self._undone = {server.undoes.get(entry.key) for entry in entries if entry.reason == "undo"}
        worth = 0
        for entry in entries:
            self._take(entry)
            worth += entry.amount + entry.held
            if entry.key not in self._undone:
                self.rescued = min(self.rescued, worth)

    def changes(self, span: int, period: int) -> int:
        """One for any amount of play, which no undo takes back, and one for each action that stands."""
        since = self._server.start(span, period) if span < ALL_TIME else 0
        played = self._played_at.get(max(span, ALL_TIME), -1) >= since
        return played + sum(
            at >= since and (span <= ALL_TIME or span == season) for at, season in self._moderated.values()
        )

    def record_since(self, at: int) -> Record:
        record = Record()
        for paid_at, net in self._payouts:
            if paid_at >= at:
                record.add(net)
        return record

    def _take(self, entry: Entry) -> None:
        change = entry.amount + entry.held
        if entry.reason == "season":
            self._restart(entry)
        elif entry.reason in _MODERATORS:
            self._moderate(entry)
        elif entry.reason == "undo":
            self._moderated.pop(self._server.undoes.get(entry.key, ""), None)
        elif entry.reason in _PLAY or (change and entry.reason != "opening"):
            self._played_at[self.season] = self._played_at[ALL_TIME] = entry.at
        if entry.reason == "rescue":
            self.rescued += change
        elif entry.reason == "payout":
            self._payouts.append((entry.at, change))
            self.queries[ALL_TIME].add(change)
            self.queries[self.season].add(change)
            self.last_win_at = entry.at if change > 0 else self.last_win_at

    def _restart(self, entry: Entry) -> None:
        if entry.key in self._undone:
            return
        if self.rescued or self.queries[self.season].streak:
            self._note_reversal(entry, rescued=self.rescued, season_streak=self.queries[self.season].streak)
        self.rescued = 0
        # The key names the first season that the account missed, and it may have missed several.
        begun = int(entry.key.removeprefix("season:"))
        season = next((season for season in self._seasons if season >= begun), self.season)
        if season != self.season:
            self.closed_at[self.season] = entry.balance - entry.amount
            self.season = season

    def _moderate(self, entry: Entry) -> None:
        if entry.reason == "import":
            was_member = self.changes(ALL_TIME, 0) > 0
            self.imported_over[entry.key] = entry.balance - entry.amount if was_member else 0
        if entry.amount or entry.reason == "import":
            self._moderated[entry.key] = entry.at, self.season
        if entry.key not in self._undone:
            unmarked = self.rescued if entry.reason == "reset" else max(self.rescued - entry.balance, 0)
            self._note_reversal(entry, day=self._server.day(entry.at), rescued=unmarked)
            self.rescued -= unmarked

    def _note_reversal(self, entry: Entry, **values: int) -> None:
        self.reversals[entry.sequence] = json.dumps(values).encode()
