"""Seasons. Starting one writes a row; each wallet restarts when it is next used."""

from datetime import UTC, date, datetime
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from blackjack.tables.registry import Room
from storage.boards import Board, Measure, Place
from storage.book import Book
from storage.errors import UnavailableError
from storage.queries import LONGEST_SEASON_SECONDS
from storage.rows import ALL_TIME, DAY_SECONDS, Season

_RETRY_SECONDS = 60
_DAY_ZERO = date(1970, 1, 1)


class Finale(Struct, frozen=True):
    server_id: int
    number: int
    places: list[Place]


async def standing(room: Room) -> list[Season]:
    """The seasons that are not undone, oldest first. Players know each by its position here."""
    rows = await room.house.records.seasons(room.server_id)
    return [row for row in rows if not row.undone] or [Season(room.server_id, 1, 0)]


async def next_id(room: Room) -> int:
    """An undone season's id is not used again."""
    rows = await room.house.records.seasons(room.server_id)
    return rows[-1].season + 1 if rows else 2


def board(room: Room, measure: Measure, span: int, period: int, season: Season) -> Board:
    return Board(room.server_id, measure, span, period, season.season, season.restarts_at(room.terms))


def all_wallets(room: Room, current: Season) -> Board:
    """Every member, banned or not, with the credits that they have now."""
    return replace(board(room, Measure.CREDITS, ALL_TIME, 0, current), with_banned=True)


async def top(room: Room, season: Season, size: int) -> list[Place]:
    credits = board(room, Measure.CREDITS, season.season, 0, season)
    return await room.house.database.read(partial(credits.page, skip=0, size=size))


def begin(book: Book, ending: Season, new_id: int, ends_at: int, announce: bool) -> None:
    book.save_season(replace(ending, ends_at=0))
    book.save_season(
        Season(ending.server_id, new_id, int(book.now), ends_at, False, announce, book.terms.starting_balance)
    )
    book.server.season = new_id


def go_back(book: Book, undone: Season, previous: Season) -> None:
    book.save_season(replace(undone, undone=True))
    book.save_season(replace(previous, ends_at=undone.ends_at))
    book.server.season = previous.season


async def schedule(room: Room) -> None:
    """Put the season on the clock, or take it off, as the settings now say. A time once stated stays."""
    async with room.moderating:
        try:
            season, monthly = (await standing(room))[-1], room.settings.economy.monthly_seasons

            def set_end(book: Book) -> None:
                book.save_season(replace(season, ends_at=_next_month(book, book.today.number) if monthly else 0))

            if bool(season.ends_at) != monthly or season.ends_at > room.clock.now() + LONGEST_SEASON_SECONDS:
                await room.run((), set_end)
        except UnavailableError:
            # The change that called for this is already stored, so it must not be reported as failed.
            room.clock.later(_RETRY_SECONDS, lambda: room.clock.spawn(schedule(room)))


async def end_if_due(room: Room) -> None:
    await schedule(room)
    async with room.moderating:
        season, new_id = (await standing(room))[-1], await next_id(room)

        def turn(book: Book) -> None:
            if 0 < season.ends_at <= book.now and not book.server.job:
                # If the daily's hour was moved later, today still counts as the last day of the old month.
                first_day = max(book.today.number, season.ends_at // DAY_SECONDS)
                begin(book, season, new_id, _next_month(book, first_day), announce=True)

        await room.run((), turn)


async def finale(room: Room, following: Season) -> Finale | None:
    """The top ten of the season before `following`, once, after its last open round has finished."""
    records = room.house.records
    if any(account.season < following.season for account in await records.staked_accounts(room.server_id)):
        return None
    async with room.moderating:
        rows = {row.season: row for row in await records.seasons(room.server_id)}
        await room.run((), lambda book: book.save_season(replace(rows[following.season], announce=False)))
    earlier = [season for season in await standing(room) if season.season < following.season]
    return Finale(room.server_id, len(earlier), await top(room, earlier[-1], 10))


def _next_month(book: Book, day: int) -> int:
    """When the month after this day's begins, at the daily's hour."""
    start = datetime.fromtimestamp(day * DAY_SECONDS, UTC)
    years, month = divmod(start.month, 12)
    return book.terms.day_start((date(start.year + years, month + 1, 1) - _DAY_ZERO).days)
