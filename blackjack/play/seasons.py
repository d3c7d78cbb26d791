"""Seasons. Starting one writes a row; each wallet restarts when it is next used."""

from datetime import UTC, datetime
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from blackjack.play.room import Room
from storage.boards import Board, Measure, Place
from storage.book import Book
from storage.errors import UnavailableError
from storage.rows import Season

_RETRY_SECONDS = 60


class Finale(Struct, frozen=True):
    server_id: int
    number: int
    places: list[Place]


async def ids(room: Room) -> list[int]:
    """The seasons that stand, oldest first. Players know each by its position here."""
    return sorted({1, *(row.season for row in await room.house.records.seasons(room.server_id) if not row.undone)})


async def current(room: Room) -> tuple[Season, int]:
    """The season now running, and the id for the next one."""
    rows = await room.house.records.seasons(room.server_id) or [Season(room.server_id, 1, 0)]
    return [row for row in rows if not row.undone][-1], rows[-1].season + 1


def credits_board(room: Room, season: int) -> Board:
    return Board(room.server_id, Measure.CREDITS, season, 0, season)


async def top(room: Room, season: int, size: int) -> list[Place]:
    return await room.house.database.read(partial(credits_board(room, season).page, skip=0, size=size))


def begin(room: Room, book: Book, ending: Season, new_id: int, announce: bool) -> None:
    book.save(replace(ending, ends_at=0))
    book.save(Season(room.server_id, new_id, int(book.now), end_of(room, book.now), announce=announce))
    book.server.season = new_id


def end_of(room: Room, now: float) -> int:
    """When a season running now would end by itself: at the first daily renewal of next month, or 0."""
    economy = room.settings.economy
    if not economy.monthly_seasons:
        return 0
    today = datetime.fromtimestamp(room.terms.day_start(room.terms.day(now)), UTC)
    years, month = divmod(today.month, 12)
    return int(today.replace(year=today.year + years, month=month + 1, day=1).timestamp())


async def schedule(room: Room) -> None:
    """Put the season on the clock, or take it off, as the settings now say."""
    async with room.moderating:
        try:
            season, _ = await current(room)
            if bool(season.ends_at) != room.settings.economy.monthly_seasons:
                await room.run((), lambda book: book.save(replace(season, ends_at=end_of(room, book.now))))
        except UnavailableError:
            # The change that called for this is already stored, so it must not be reported as failed.
            room.clock.later(_RETRY_SECONDS, lambda: room.clock.spawn(schedule(room)))


async def end_if_due(room: Room) -> None:
    await schedule(room)
    async with room.moderating:
        season, new_id = await current(room)

        def turn(book: Book) -> None:
            if 0 < season.ends_at <= book.now and not book.server.job:
                begin(room, book, season, new_id, announce=True)

        await room.run((), turn)


async def finale(room: Room, following: Season) -> Finale | None:
    """The top ten of the season before `following`, once, after its last open round has finished."""
    records = room.house.records
    if any(account.season < following.season for account in await records.staked_accounts(room.server_id)):
        return None
    async with room.moderating:
        rows = {row.season: row for row in await records.seasons(room.server_id)}
        await room.run((), lambda book: book.save(replace(rows[following.season], announce=False)))
    earlier = [season for season in await ids(room) if season < following.season]
    return Finale(room.server_id, len(earlier), await top(room, earlier[-1], 10))
