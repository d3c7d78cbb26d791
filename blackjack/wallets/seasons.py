"""Seasons. Starting one writes a row; each wallet restarts when it is next used."""

from datetime import UTC, date, datetime
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from blackjack.core.server import Server
from storage.boards import Board, Measure, Ranking
from storage.book import Book
from storage.errors import UnavailableError
from storage.queries import LONGEST_SEASON_SECONDS
from storage.rows import DAY_SECONDS, Season
from storage.spans import ALL_TIME, ONLY_PERIOD, Span, season_span

MOST_WINNERS = 20
_RETRY_SECONDS = 60
_DAY_ZERO = date(1970, 1, 1)


class Winners(Struct, frozen=True):
    """The richest of a season, with all who share the last of their places."""

    rankings: list[Ranking]
    has_more_tied: bool
    """More share that place than a message has room for."""


class Finale(Struct, frozen=True):
    """The top ten of a season that has ended."""

    server_id: int
    number: int
    rankings: list[Ranking]
    has_more_tied: bool = False


async def counted(server: Server) -> list[Season]:
    """The seasons that are not undone, oldest first. Players know each by its position here."""
    rows = await server.queries.seasons(server.id)
    return [row for row in rows if not row.undone] or [Season(server.id, 1, 0)]


async def next_id(server: Server) -> int:
    """An undone season's id is not used again."""
    rows = await server.queries.seasons(server.id)
    return rows[-1].season + 1 if rows else 2


def board(server: Server, measure: Measure, span: Span, period: int, season: Season) -> Board:
    return Board(server.id, measure, span, period, season.season, season.restarts_at(server.terms))


def all_wallets(server: Server, current: Season) -> Board:
    """Every member, banned or not, with the credits that they have now."""
    return replace(board(server, Measure.CREDITS, ALL_TIME, ONLY_PERIOD, current), with_banned=True)


async def winners(server: Server, season: Season, places: int) -> Winners:
    credits = board(server, Measure.CREDITS, season_span(season.season), ONLY_PERIOD, season)
    rankings = await server.runtime.database.read(partial(credits.page, skip=0, size=MOST_WINNERS + 1))
    placed = [ranking for ranking in rankings if ranking.rank <= places]
    return Winners(placed[:MOST_WINNERS], has_more_tied=len(placed) > MOST_WINNERS)


def begin(book: Book, ending: Season, new_id: int, ends_at: int, announce: bool) -> None:
    book.save_season(replace(ending, ends_at=0))
    book.save_season(
        Season(
            ending.server_id,
            new_id,
            int(book.now),
            ends_at,
            announce=announce,
            starting_balance=book.terms.starting_balance,
        )
    )
    book.server_row.season = new_id


def go_back(book: Book, undone: Season, previous: Season) -> None:
    book.save_season(replace(undone, undone=True))
    book.save_season(replace(previous, ends_at=undone.ends_at))
    book.server_row.season = previous.season


async def schedule(server: Server) -> None:
    """Put the season on the clock, or take it off, as the settings now say. A time once stated stays."""
    async with server.moderating:
        try:
            season, monthly = (await counted(server))[-1], server.settings.economy.monthly_seasons

            def set_end(book: Book) -> None:
                book.save_season(replace(season, ends_at=_next_month(book, book.today.number) if monthly else 0))

            if bool(season.ends_at) != monthly or season.ends_at > server.clock.now() + LONGEST_SEASON_SECONDS:
                await server.commit((), set_end)
        except UnavailableError:
            # The change that called for this is already stored, so it must not be reported as failed.
            server.clock.later(_RETRY_SECONDS, lambda: server.clock.spawn(schedule(server)))


async def end_if_due(server: Server) -> None:
    await schedule(server)
    async with server.moderating:
        season, new_id = (await counted(server))[-1], await next_id(server)

        def turn(book: Book) -> None:
            if 0 < season.ends_at <= book.now and not book.server_row.job:
                # If the daily's hour was moved later, today still counts as the last day of the old month.
                first_day = max(book.today.number, season.ends_at // DAY_SECONDS)
                begin(book, season, new_id, _next_month(book, first_day), announce=True)

        await server.commit((), turn)


async def finale(server: Server, following: Season) -> Finale | None:
    """The top ten of the season before `following`, once, after its last open round has finished."""
    if any(account.season < following.season for account in await server.queries.staked_accounts(server.id)):
        return None
    async with server.moderating:
        rows = {row.season: row for row in await server.queries.seasons(server.id)}
        await server.commit((), lambda book: book.save_season(replace(rows[following.season], announce=False)))
    earlier = [season for season in await counted(server) if season.season < following.season]
    top_ten = await winners(server, earlier[-1], 10)
    return Finale(server.id, len(earlier), top_ten.rankings, top_ten.has_more_tied)


def _next_month(book: Book, day: int) -> int:
    """When the month after this day's begins, at the daily's hour."""
    start = datetime.fromtimestamp(day * DAY_SECONDS, UTC)
    years, month = divmod(start.month, 12)
    return book.terms.day_start((date(start.year + years, month + 1, 1) - _DAY_ZERO).days)
