"""Learning and checking the game: help, rules, the coach, and proofs."""

from blackjack.learning.hints import hint
from blackjack.learning.strategy import player_ev
from blackjack.reports import history
from blackjack.tables import actions
from blackjack.ui.options import RoundNumber
from blackjack.ui.request import Request
from blackjack.ui.routes import Routes
from blackjack.ui.screens.history import proof_screen
from blackjack.ui.screens.learning import help_screen, hint_screen, strategy_screen
from blackjack.ui.screens.rules import rules_screen

routes = Routes()


@routes.command("rules")
async def rules(request: Request) -> None:
    settings = request.server.settings
    await request.reply.private(**rules_screen(request.words, settings, await player_ev(request.server)))


@routes.command("help")
async def help_command(request: Request) -> None:
    await request.reply.private(**help_screen(request.words, request.server.settings.rules, request.is_moderator))


@routes.command("hint")
async def hint_command(request: Request) -> None:
    await _hint(request, actions.key_of_hand(request.tables, request.user_id))


@routes.click("hint")
async def hint_click(request: Request, key: str) -> None:
    await actions.clicked_table(request.tables, request.caller, key)
    await _hint(request, key)


async def _hint(request: Request, key: str) -> None:
    await request.reply.private(**hint_screen(request.words, hint(request.tables, key, request.user_id)))


@routes.command("strategy")
async def strategy(request: Request) -> None:
    rules = request.server.settings.rules
    picture = await request.context.charts.picture(rules, request.words.section("strategy"))
    await request.reply.private(**strategy_screen(request.words, rules, picture))


@routes.command("verify")
async def verify(request: Request, round: RoundNumber | None = None) -> None:
    past = await history.past_round(request.server, round, request.user_id)
    await request.reply.private(**proof_screen(request.words, past.proof()))
