"""The pages of a server's leaderboards."""

from enum import StrEnum
from functools import partial

from msgspec import Struct

from blackjack.core.server import Server
from blackjack.reports.refusals import NoSeason
from blackjack.wallets import seasons
from storage.boards import Measure, Ranking
from storage.spans import ALL_TIME, DAY, WEEK, season_span

PAGE_SIZE = 10
PAST = "past"
"""It stands where a period would, and asks for the winners of past seasons."""


class Period(StrEnum):
    TODAY = "today"
    WEEK = "week"
    SEASON = "season"
    ALL_TIME = "all"


_SPANS = {Period.TODAY: DAY, Period.WEEK: WEEK, Period.ALL_TIME: ALL_TIME}
_PLACES_SHOWN = 3
_SEASONS_PER_PAGE = 3
"""So many fit a message even if each has the most joint winners, with the longest names."""


class BoardRequest(Struct, frozen=True):
    measure: Measure
    period: Period
    page: int = 1
    season: int | None = None
    """The number of one season, which then takes the place of the period."""


class BoardPage(Struct, frozen=True):
    rankings: list[Ranking]
    own: Ranking | None
    has_more: bool
    season_number: int
    current_season: int
    season_ends_at: int
    """When the season shown is due to end, or 0."""
    own_decisions: int = 0
    """For a reader who is not on the board of skill: how many they have made towards its minimum."""


class PastSeasons(Struct, frozen=True):
    """One page of the finished seasons."""

    number: int
    winners: dict[int, seasons.Winners]
    """By the number of the season, newest first."""
    has_more: bool


async def leaderboard(server: Server, asked: BoardRequest, user_id: int) -> BoardPage:
    counted = await seasons.counted(server)
    number = asked.season or len(counted)
    if number > len(counted):
        raise NoSeason(current=len(counted))
    season = counted[number - 1]
    whole_season = season_span(season.season)
    span = whole_season if asked.season else _SPANS.get(asked.period, whole_season)
    today = server.terms.today(await server.queries.server(server.id), server.clock.now())
    board = seasons.board(server, asked.measure, span, today.period(span), season)
    read = partial(board.page_with_own, skip=(asked.page - 1) * PAGE_SIZE, size=PAGE_SIZE + 1, user_id=user_id)
    rankings, own = await server.runtime.database.read_at_one_instant(read)
    falls_short = own is None and asked.measure is Measure.SKILL
    decisions = await server.queries.decisions_on(board, user_id) if falls_short else 0
    has_more = len(rankings) > PAGE_SIZE
    return BoardPage(rankings[:PAGE_SIZE], own, has_more, number, len(counted), season.ends_at, decisions)


async def past_seasons(server: Server, page: int) -> PastSeasons:
    size = _SEASONS_PER_PAGE
    *finished, _current = enumerate(await seasons.counted(server), 1)
    from_here = finished[::-1][(page - 1) * size :]
    winners = {number: await seasons.winners(server, season, _PLACES_SHOWN) for number, season in from_here[:size]}
    return PastSeasons(page, winners, has_more=len(from_here) > size)
