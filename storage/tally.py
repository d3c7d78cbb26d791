"""What one change adds to a member's rows on the leaderboards: one each for the season, all time, week and day."""

from msgspec import Struct
from sqlalchemy import Executable, update

from storage.rows import Account, Best, Standing
from storage.schema import standings
from storage.spans import ALL_TIME, DAY, ONLY_PERIOD, WEEK, Day, season_span, week_of


class Tally(Struct):
    """What one ledger item adds to one member's standings.

    It counts changes rather than flagging them, so that an undo can take one back.
    """

    first_entry: int
    changes: int = 0
    week_changes: int = 0
    day_changes: int = 0
    net: int | None = None
    decisions: int = 0
    best_moves: int = 0
    challenge: int | None = None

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

    def standings(self, account: Account, today: Day) -> list[Standing]:
        user_id, server_id, season, credits = account.user_id, account.server_id, account.season, account.worth
        skill = self.decisions, self.best_moves, None, self.challenge
        spans = (
            (season_span(season), ONLY_PERIOD, self.changes),
            (ALL_TIME, ONLY_PERIOD, self.changes),
            (WEEK, week_of(today.number), self.week_changes),
            (DAY, today.number, self.day_changes),
        )
        return [
            Standing(user_id, server_id, span, period, season, credits, self.net, changes, self.first_entry, *skill)
            for span, period, changes in spans
        ]


def add_result(account: Account, net: int, today: Day) -> list[Best]:
    """Add a round's result to the account's winnings and streaks, and return the bests that it may have set."""
    account.net += net
    if net < 0:
        account.streak = account.season_streak = account.week_streak = account.day_streak = 0
    if net <= 0:
        return []
    week = week_of(today.number)
    if week_of(account.won_on_day) != week:
        account.week_streak = 0
    if account.won_on_day != today.number:
        account.day_streak = 0
    account.won_on_day = today.number
    account.streak += 1
    account.season_streak += 1
    account.week_streak += 1
    account.day_streak += 1
    streaks = (
        (season_span(account.season), ONLY_PERIOD, account.season_streak),
        (ALL_TIME, ONLY_PERIOD, account.streak),
        (WEEK, week, account.week_streak),
        (DAY, today.number, account.day_streak),
    )
    return [Best(account.user_id, account.server_id, span, period, net, streak) for span, period, streak in streaks]


def add_to_past_season(account: Account, season: int, amount: int) -> Executable:
    c = standings.c
    own = update(standings).where(c.user_id == account.user_id, c.server_id == account.server_id)
    return own.where(c.span == season_span(season)).values(credits=c.credits + amount)
