"""Leaderboards, worked out afresh from each member's events."""

from itertools import groupby, takewhile

from tests.support.model.calendar import monday_of


def board(books, measure, period, season=None):
    """The rank and value of each member who is listed. A `season` takes the place of the period."""
    season = season or (books.season if period == "season" else None)
    values = {}
    for user, member in books.members.items():
        events = _events(books, member, period, season)
        if events and not member.limits.banned:
            value = credits_of(books, member, season) if measure == "credits" else _of_rounds(measure, events)
            if value is not None:
                values[user] = value
    return {user: (1 + sum(other > value for other in values.values()), value) for user, value in values.items()}


def credits_of(books, member, season=None):
    """Someone who is still finishing last season's hand stands, in this one, at what they will restart with."""
    season = season or books.season
    if member.season < season:
        return books.restarted_at[season]
    return member.closed_at.get(season, member.worth)


def totals(books):
    """How many members there are, banned or not, and their credits."""
    credits = [credits_of(books, member) for member in books.members.values() if member.events]
    return len(credits), sum(credits)


def _events(books, member, period, season):
    if season:
        return [event for event in member.events if event.season == season]
    if period == "all":
        return member.events
    today = books.calendar.today
    since = today if period == "today" else monday_of(today)
    return list(takewhile(lambda event: event.day >= since, reversed(member.events)))[::-1]


def _of_rounds(measure, events):
    nets = [event.net for event in events if event.net is not None]
    if measure == "net":
        return sum(nets) if nets else None
    if measure == "biggest":
        return max((net for net in nets if net > 0), default=None)
    runs = groupby(net > 0 for net in nets if net)
    return max((len(list(run)) for won, run in runs if won), default=None)
