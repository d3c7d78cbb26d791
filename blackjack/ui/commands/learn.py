"""Learning and checking the game: help, rules, the coach, and proofs."""

from blackjack.learning.hints import hint
from blackjack.learning.lessons import owed_by
from blackjack.learning.strategy import player_ev
from blackjack.reports import proofs
from blackjack.tables.actions import finding
from blackjack.ui.options import RoundNumber
from blackjack.ui.request import Request
from blackjack.ui.routes import Routes
from blackjack.ui.screens.advice import hint_screen
from blackjack.ui.screens.help import help_screen
from blackjack.ui.screens.proofs import verify_screen
from blackjack.ui.screens.rules import rules_screen
from blackjack.ui.screens.strategy import strategy_screen

routes = Routes()


@routes.command("rules")
async def rules(request: Request) -> None:
    settings = request.server.settings
    await request.reply.private(**rules_screen(request.words, settings, await player_ev(request.server)))


@routes.command("help")
async def help_command(request: Request) -> None:
    screen = help_screen(request.words, request.server.settings, request.is_in_server, request.is_moderator)
    await request.reply.private(**screen)


@routes.command("hint")
async def hint_command(request: Request) -> None:
    await _hint(request, finding.key_of_hand(request.tables, request.user_id))


@routes.click("hint")
async def hint_click(request: Request, key: str) -> None:
    await finding.clicked_table(request.tables, request.caller, key)
    await _hint(request, key)


async def _hint(request: Request, key: str) -> None:
    found = await hint(request.tables, key, request.user_id)
    await request.reply.private(**hint_screen(request.look, found))


@routes.command("strategy")
async def strategy(request: Request) -> None:
    rules = request.server.settings.rules
    owed = await owed_by(request.server, request.user_id)
    sections = await request.context.charts.sections(rules, request.words.section("strategy"), owed)
    await request.reply.private(**strategy_screen(request.words, rules, sections))


@routes.command("verify")
async def verify(request: Request, round: RoundNumber | None = None) -> None:
    found = await proofs.verify(request.tables, request.caller, round)
    await request.reply.private(**verify_screen(request.look, found))
