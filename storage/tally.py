"""What one change adds to a member's rows on the leaderboards: one each for the season, all time, week and day."""

from msgspec import Struct
from sqlalchemy import Executable, update

from storage.rows import ALL_TIME, DAY, WEEK, Account, Day, week_of
from storage.schema import standings
from storage.writes import Row


class Tally(Struct):
    """Counts changes rather than flagging them, so that an undo can take one back."""

    first_entry: int
    changes: int = 0
    week_changes: int = 0
    day_changes: int = 0
    net: int | None = None

    def count_change(self) -> None:
        self.changes += 1
        self.week_changes += 1
        self.day_changes += 1

    def take_back_change(self, made_on_day: int, today: Day) -> None:
        self.changes -= 1
        if week_of(made_on_day) == week_of(today.number):
            self.week_changes -= 1
        if made_on_day == today.number:
            self.day_changes -= 1

    def count_round(self, net: int) -> None:
        self.count_change()
        self.net = (self.net or 0) + net

    def standings(self, account: Account, today: Day) -> list[Row]:
        user_id, server_id, season, worth = account.user_id, account.server_id, account.season, account.worth
        spans = ((season, self.changes), (ALL_TIME, self.changes), (WEEK, self.week_changes), (DAY, self.day_changes))
        return [
            (user_id, server_id, span, today.period(span), season, worth, self.net, changes, self.first_entry)
            for span, changes in spans
        ]


def score(account: Account, net: int, today: Day) -> list[Row]:
    """Add a round's result to the account, and return the records that it may have set."""
    account.net += net
    if net < 0:
        account.streak = account.season_streak = account.week_streak = account.day_streak = 0
    if net <= 0:
        return []
    if week_of(account.won_on_day) != week_of(today.number):
        account.week_streak = 0
    if account.won_on_day != today.number:
        account.day_streak = 0
    account.won_on_day = today.number
    account.streak += 1
    account.season_streak += 1
    account.week_streak += 1
    account.day_streak += 1
    streaks = (
        (account.season, account.season_streak),
        (ALL_TIME, account.streak),
        (WEEK, account.week_streak),
        (DAY, account.day_streak),
    )
    return [(account.user_id, account.server_id, span, today.period(span), net, streak) for span, streak in streaks]


def add_to_past_season(account: Account, season: int, amount: int) -> Executable:
    c = standings.c
    row = update(standings).where(c.user_id == account.user_id, c.server_id == account.server_id, c.span == season)
    return row.values(credits=c.credits + amount)
