"""Leaving a table, and entering a tournament."""

from discord import app_commands

from blackjack.tables.actions import finding, seats
from blackjack.tables.actions.seats import ForfeitError
from blackjack.tables.seating.tournament import MAX_TOURNAMENT_HANDS, AskedTerms
from blackjack.tables.view import Departure
from blackjack.text.amounts import Exact
from blackjack.ui.commands.tables.showing import bring, clicked_or_redrawn, show
from blackjack.ui.options import AmountText
from blackjack.ui.request import Request
from blackjack.ui.routes import Routes
from blackjack.ui.screens.table import departure_text

routes = Routes()


@routes.command("leave")
async def leave_command(request: Request) -> None:
    if departure := await _leave_or_ask(request, None):
        await request.reply.private(departure_text(request.words, departure))


@routes.click("leave")
async def leave_click(request: Request, key: str, table_id: str = "") -> None:
    async with clicked_or_redrawn(request, key) as table:
        finding.check_same_table(request.tables, key, table_id)
        if await _leave_or_ask(request, key):
            await show(request, table)


async def _leave_or_ask(request: Request, key: str | None) -> Departure | None:
    """None if the player is first asked to give up a buy-in."""
    try:
        return await seats.leave(request.tables, request.user_id, key)
    except ForfeitError as error:
        table_id, buy_in = error.table_id, error.buy_in

    async def forfeit() -> str:
        await seats.forfeit(request.tables, request.user_id, table_id)
        return request.words.say("tournament.left")

    await request.ask_to_confirm(request.words.say("tournament.leave_warning", buy_in=buy_in), forfeit)
    return None


@routes.command("tournament", server_only=True)
async def tournament(
    request: Request,
    buy_in: AmountText | None = None,
    hands: app_commands.Range[int, 1, MAX_TOURNAMENT_HANDS] | None = None,
) -> None:
    request.require_play_channel()
    asked = AskedTerms(None if buy_in is None else request.words.read_amount(buy_in), hands)
    await _enter(request, asked)


@routes.click("rematch")
async def rematch(request: Request, buy_in: str, hands: str) -> None:
    request.require_play_channel()
    await _enter(request, AskedTerms(Exact(int(buy_in)), int(hands)))


async def _enter(request: Request, asked: AskedTerms) -> None:
    table = await seats.enter_tournament(request.tables, request.caller, asked)
    await bring(request, table, request.words.say("tournament.entered"))


@routes.click("enter")
async def enter(request: Request, _key: str, table_id: str) -> None:
    request.require_play_channel()
    table = await seats.join_tournament(request.tables, request.caller, table_id)
    if request.reply.table_message:
        await show(request, table)
    else:
        await bring(request, table, request.words.say("tournament.entered"))


@routes.click("start")
async def start(request: Request, key: str, table_id: str = "") -> None:
    request.require_play_channel()
    async with clicked_or_redrawn(request, key):
        finding.check_same_table(request.tables, key, table_id)
        await show(request, await seats.start_tournament(request.tables, request.caller), move_down=True)
