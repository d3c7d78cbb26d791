"""The leaderboards, and the winners of past seasons."""

from typing import Any

import discord
from discord import app_commands

from blackjack.reports import leaderboards
from blackjack.reports.leaderboards import Period
from blackjack.text.words import say
from blackjack.ui.commands.wallet import PageNumber
from blackjack.ui.request import Ask
from blackjack.ui.routing import Routes
from blackjack.ui.screens.buttons import pager
from blackjack.ui.screens.table import WON
from blackjack.wallets.seasons import Finale
from storage.boards import Measure, Place

routes = Routes()

_PAST = "past"


def _value(measure: Measure, value: int) -> str:
    return say(f"board.value.{measure}", value=value)


def _rows(places: list[Place], measure: Measure) -> list[str]:
    return [
        say(
            "board.row",
            rank=place.rank,
            name=say("board.name" if place.name else "board.unnamed", name=place.name, user_id=place.user_id),
            value=_value(measure, place.value),
        )
        for place in places
    ]


def finale_embed(finale: Finale) -> discord.Embed:
    rows = _rows(finale.places, Measure.CREDITS) or [say("board.nobody")]
    embed = discord.Embed(title=say("board.finale", number=finale.number), description="\n".join(rows), colour=WON)
    return embed.set_footer(text=say("board.finale_footer"))


async def _past_seasons(ask: Ask, page: int) -> tuple[str, list[str], bool]:
    winners, has_more = await leaderboards.past_winners(ask.room, page)
    lines = []
    for number, places in winners:
        lines += [
            say("board.past_season", number=number),
            *(_rows(places, Measure.CREDITS) or [say("board.nobody")]),
        ]
    return say("board.past_title"), lines or [say("board.no_past")], has_more


async def _board(ask: Ask, measure: Measure, period: Period, season: int, page: int) -> tuple[str, list[str], bool]:
    found = await leaderboards.leaderboard(ask.room, measure, period, page, ask.user_id, season or None)
    numbered = season or period is Period.SEASON
    when = say("board.season", number=found.season_number) if numbered else say(f"choice.period.{period}")
    own = found.own
    lines = [
        *(_rows(found.places, measure) or [say("board.empty" if page == 1 else "board.past_end")]),
        "",
        say("board.own", rank=own.rank, value=_value(measure, own.value)) if own else say("board.absent"),
    ]
    return say("board.title", measure=say(f"choice.by.{measure}"), period=when), lines, found.has_more


async def _message(ask: Ask, measure: str, period: str, season: int, page: int) -> dict[str, Any]:
    if period == _PAST and not season:
        title, lines, has_more = await _past_seasons(ask, page)
    else:
        span = Period.SEASON if season else Period(period)
        title, lines, has_more = await _board(ask, Measure(measure), span, season, page)
    embed = discord.Embed(title=title, description="\n".join(lines), colour=WON)
    view = pager(f"board:{ask.user_id}:{measure}:{period}:{season}", page, has_more)
    return {"embed": embed.set_footer(text=say("board.page", page=page)), "view": view}


@routes.command("leaderboard", server_only=True, choices={"by": list(Measure), "period": [*Period, _PAST]})
async def leaderboard(
    ask: Ask,
    by: str = Measure.CREDITS.value,
    period: str = Period.SEASON.value,
    season: app_commands.Range[int, 1, 10**6] | None = None,
    page: PageNumber = 1,
) -> None:
    ask.require_play_channel()
    await ask.public(**await _message(ask, by, period, season or 0, page))


@routes.click("board")
async def turn_page(ask: Ask, owner: str, measure: str, period: str, season: str, page: str) -> None:
    """Someone else's click gets a copy of their own, with their own rank."""
    message = await _message(ask, measure, period, int(season), int(page))
    await (ask.update(**message) if int(owner) == ask.user_id else ask.private(**message))
