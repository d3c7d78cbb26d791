"""Wallets, seasons and settings."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from tests.support.model.calendar import Calendar, month_after

DEFAULTS = {
    "min_bet": 5,
    "max_bet": 500,
    "default_bet": 10,
    "seats": 7,
    "starting_credits": 1000,
    "daily_credits": 100,
    "daily_hour": 0,
    "streak_bonus_percent": 10,
    "gifts": True,
    "daily_give_limit": 500,
    "rescue_credits": 50,
    "rescue_minutes": 15,
    "rescues_per_day": 3,
    "monthly_seasons": False,
}


@dataclass
class Verdict:
    refusals: set
    """The bot must refuse with one of these codes, or accept if there are none."""
    accept: Callable = lambda: None
    """Brings the model up to date once the bot has accepted, and returns what the bot must have reported."""


def those_that_apply(**conditions):
    return {code for code, applies in conditions.items() if applies}


@dataclass
class Event:
    """Something that puts a member on the boards."""

    season: int
    day: date
    net: int | None = None
    """The result of a round."""
    action: int | None = None


@dataclass
class Change:
    """What an action or a new season did to one wallet."""

    amount: int
    marks_removed: int
    short_since: bool = False
    """Whether an undo of something else has fallen short since."""


@dataclass
class Cap:
    """A player's own limit. Infinity is none."""

    limit: float = math.inf
    coming: tuple | None = None
    """A looser limit, and when it is due."""

    def at(self, now):
        if self.coming and now >= self.coming[1]:
            self.limit, self.coming = self.coming[0], None
        return self.limit

    def choose(self, limit, now):
        if limit <= self.at(now):
            self.limit, self.coming = limit, None
        elif self.coming and limit <= self.coming[0]:
            self.coming = limit, self.coming[1]
        else:
            self.coming = limit, int(now) + 86_400


@dataclass
class Limits:
    """What outlasts the deletion of an account."""

    banned: bool = False
    break_until: int = 0
    daily_on: date | None = None
    rescued_at: int = 0
    rescues: Counter = field(default_factory=Counter)
    loss: Cap = field(default_factory=Cap)
    hands: Cap = field(default_factory=Cap)
    net: Counter = field(default_factory=Counter)
    rounds: Counter = field(default_factory=Counter)
    given: Counter = field(default_factory=Counter)
    received: Counter = field(default_factory=Counter)


@dataclass
class Member:
    worth: int
    """The balance, and all that is at stake."""
    season: int
    limits: Limits = field(default_factory=Limits)
    deleted: bool = False
    held: int = 0
    table: str | None = None
    """Where the stake is. A free tournament holds a stake of 0."""
    marks: int = 0
    """Rescue credits, which cannot be given away."""
    daily_streak: int = 0
    last_bet: int = 0
    has_played: bool = False
    tournament_ended_at: int = 0
    events: list = field(default_factory=list)
    closed_at: dict = field(default_factory=dict)
    """The wallet at the end of each past season."""
    restarts: dict = field(default_factory=dict)
    """The Change that began each season."""
    changes: dict = field(default_factory=dict)
    """The Change of each action that set or adjusted this wallet."""

    @property
    def balance(self):
        return self.worth - self.held

    def add(self, amount):
        self.worth += amount
        self.marks = min(self.marks, self.worth)

    def move_to(self, worth, unmark):
        amount, marks = worth - self.worth, self.marks
        self.add(amount)
        if unmark:
            self.marks = 0
        return Change(amount, marks - self.marks)

    def take_back(self, change):
        """Returns the shortfall."""
        taken = min(change.amount, self.balance)
        self.marks += change.marks_removed
        self.add(-taken)
        for other in self.changes.values() if taken < change.amount else ():
            other.short_since = True
        return change.amount - taken


class Books:
    def __init__(self, now):
        self.now = now
        self.own_settings = {}
        self.calendar = Calendar(now, self.setting("daily_hour"))
        self.members = {}
        self.season = 1
        """As players count them, so an undone season's number is used again."""
        self.season_ends_at = 0
        self.restarted_at = {}
        """The starting credits of each season but the first."""

    def setting(self, key):
        return self.own_settings.get(key, DEFAULTS[key])

    def credits(self, key):
        return 100 * self.setting(key)

    def look_at(self, user):
        """A stranger has the starting credits of the moment."""
        return self.members.get(user) or Member(self.credits("starting_credits"), self.season)

    def open(self, user):
        member = self.members[user] = self.look_at(user)
        member.deleted = False
        return member

    def note(self, member, net=None, action=None):
        member.events.append(Event(member.season, self.calendar.today, net, action))

    def pay(self, member, amount):
        member.add(amount)
        if amount:
            self.note(member)

    def release(self, member):
        """With no stake out, a member joins the seasons that began meanwhile."""
        member.held, member.table = 0, None
        while member.season < self.season:
            member.closed_at[member.season] = member.worth
            member.season += 1
            member.restarts[member.season] = member.move_to(self.restarted_at[member.season], unmark=True)

    def begin_season(self):
        self.season += 1
        self.restarted_at[self.season] = self.credits("starting_credits")
        for member in self.members.values():
            if member.table is None:
                self.release(member)

    def forget_season(self):
        self.season -= 1
        for member in self.members.values():
            member.season = self.season
            member.restarts.pop(self.season + 1, None)
            member.closed_at.pop(self.season, None)
            for event in member.events:
                event.season = min(event.season, self.season)

    @property
    def month_is_over(self):
        return 0 < self.season_ends_at <= self.now()

    def end_month_if_over(self):
        if self.month_is_over:
            first = datetime.fromtimestamp(self.season_ends_at, UTC).date()
            self.begin_season()
            self.season_ends_at = self.calendar.start_of(month_after(max(first, self.calendar.today)))

    def apply_settings(self, own_settings):
        self.own_settings = own_settings
        if any(member.events for member in self.members.values()):
            self.calendar.move_hour(self.setting("daily_hour"))
        else:
            # Nobody has been told when today ends.
            self.calendar = Calendar(self.now, self.setting("daily_hour"))
        if not self.setting("monthly_seasons"):
            self.season_ends_at = 0
        elif not self.season_ends_at:
            self.season_ends_at = self.calendar.start_of(month_after(self.calendar.today))
