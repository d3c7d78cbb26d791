"""The pages of a server's leaderboards."""

from enum import StrEnum
from functools import partial

from msgspec import Struct

from blackjack.reports.refusals import NoSeason
from blackjack.tables.registry import Room
from blackjack.wallets import seasons
from storage.boards import Measure, Place
from storage.rows import ALL_TIME, DAY, WEEK

PAGE_SIZE = 10


class Period(StrEnum):
    TODAY = "today"
    WEEK = "week"
    SEASON = "season"
    ALL_TIME = "all"


class BoardPage(Struct, frozen=True):
    places: list[Place]
    own: Place | None
    has_more: bool
    season_number: int


async def leaderboard(
    room: Room, measure: Measure, period: Period, page: int, user_id: int, season_number: int | None = None
) -> BoardPage:
    house = room.house
    standing = await seasons.standing(room)
    number = season_number or len(standing)
    if number > len(standing):
        raise NoSeason(current=len(standing))
    season = standing[number - 1]
    spans = {Period.TODAY: DAY, Period.WEEK: WEEK, Period.ALL_TIME: ALL_TIME}
    span = season.season if season_number else spans.get(period, season.season)
    today = room.terms.today(await house.records.server(room.server_id), house.clock.now())
    board = seasons.board(room, measure, span, today.period(span), season)
    places = await house.database.read(partial(board.page, skip=(page - 1) * PAGE_SIZE, size=PAGE_SIZE + 1))
    own = next((place for place in places if place.user_id == user_id), None)
    own = own or await house.database.read(partial(board.place_of, user_id=user_id))
    return BoardPage(places[:PAGE_SIZE], own, len(places) > PAGE_SIZE, number)


async def past_winners(room: Room, page: int) -> tuple[list[tuple[int, list[Place]]], bool]:
    """The top three of each finished season by its number, newest first, and whether there are more."""
    size = PAGE_SIZE // 2
    finished = list(enumerate(await seasons.standing(room), 1))[-2::-1][(page - 1) * size :]
    return [(number, await seasons.top(room, season, 3)) for number, season in finished[:size]], len(finished) > size
