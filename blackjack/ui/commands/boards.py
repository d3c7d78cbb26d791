"""The leaderboards, and the winners of past seasons."""

from discord import app_commands

from blackjack.reports import leaderboards
from blackjack.reports.leaderboards import PAST, BoardRequest, Period
from blackjack.ui.options import PageNumber
from blackjack.ui.payload import Payload
from blackjack.ui.request import Request
from blackjack.ui.routes import Routes
from blackjack.ui.screens.boards import board_screen, past_seasons_screen
from storage.boards import Measure

routes = Routes()


@routes.command("leaderboard", server_only=True, choices={"by": list(Measure), "period": [*Period, PAST]})
async def leaderboard(
    request: Request,
    by: str = Measure.CREDITS.value,
    period: str | None = None,
    season: app_commands.Range[int, 1, 10**6] | None = None,
    page: PageNumber = 1,
) -> None:
    request.require_play_channel()
    usual_period = Period.TODAY if by == Measure.CHALLENGE else Period.SEASON
    await request.reply.public(**await _screen(request, by, period or usual_period, season or 0, page))


@routes.click("board")
async def board_click(
    request: Request, owner: str, measure: str, period: str, season: str, page: str, _row: str = ""
) -> None:
    """Someone else's click gets a copy of their own, with their own rank."""
    screen = await _screen(request, measure, period, int(season), int(page))
    if int(owner) == request.user_id:
        await request.reply.update(**screen)
    else:
        await request.reply.private(**screen)


async def _screen(request: Request, measure: str, period: str, season: int, page: int) -> Payload:
    if period == PAST and not season:
        seasons = await leaderboards.past_seasons(request.server, page)
        return past_seasons_screen(request.words, seasons, request.user_id)
    asked = BoardRequest(Measure(measure), Period.SEASON if season else Period(period), page, season or None)
    found = await leaderboards.leaderboard(request.server, asked, request.user_id)
    return board_screen(request.words, asked, found, request.user_id)
