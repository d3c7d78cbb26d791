"""The lengths of time that leaderboards cover, and the numbers under which they are stored."""

from typing import NewType

from msgspec import Struct

Span = NewType("Span", int)
"""What a row of a leaderboard covers: ALL_TIME, a DAY, a WEEK, or one season, which is stored as its number."""

ALL_TIME = Span(0)
DAY = Span(-1)
WEEK = Span(-2)

ONLY_PERIOD = 0
"""A row's period says which day or week it covers. All time and each season come only once, and have this period."""


def season_span(season: int) -> Span:
    """Seasons count from 1, so their spans are the positive ones."""
    return Span(season)


def week_of(day: int) -> int:
    # Day 0 was a Thursday, and weeks start on Monday.
    return (day + 3) // 7


class Day(Struct, frozen=True):
    """A server's day. Its number is that of the date on which it began."""

    number: int
    yesterday_at: int
    starts_at: int
    ends_at: int

    def has(self, time: int) -> bool:
        return self.starts_at <= time < self.ends_at

    def period(self, span: Span) -> int:
        """The period of that span in which this day falls."""
        if span == DAY:
            return self.number
        if span == WEEK:
            return week_of(self.number)
        return ONLY_PERIOD
