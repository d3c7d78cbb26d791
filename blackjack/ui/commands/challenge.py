"""`/challenge`. It is private until its player shares the result."""

from msgspec.structs import replace

from blackjack.engine.hands import Move
from blackjack.ui.request import Request
from blackjack.ui.routes import Routes
from blackjack.ui.screens.challenge import challenge_screen, challenge_verdict_screen, shared_result

routes = Routes()


@routes.command("challenge")
async def challenge(request: Request) -> None:
    attempt = await request.context.challenges.attempt(request.server, request.user_id)
    await request.reply.private(**challenge_screen(request.look, attempt, request.is_in_server))


@routes.click("challenge")
async def go_on(request: Request, day: str) -> None:
    attempt = await request.context.challenges.attempt(request.server, request.user_id, int(day))
    await request.reply.update(**challenge_screen(request.look, attempt, request.is_in_server))


@routes.click("puzzle")
async def answer(request: Request, day: str, index: str, move: str) -> None:
    challenges = request.context.challenges
    attempt, verdict = await challenges.answer(request.server, request.caller, int(day), int(index), Move(move))
    await request.reply.update(**challenge_verdict_screen(request.look, attempt, int(index), verdict))


@routes.click("share_challenge")
async def share(request: Request, day: str) -> None:
    request.require_play_channel()
    attempt = await request.context.challenges.share(request.server, request.user_id, int(day))
    await request.reply.update(**challenge_screen(request.look, replace(attempt, was_shared=True), in_server=True))
    if not attempt.was_shared:
        await request.reply.public(**shared_result(request.words, request.caller.name, attempt))
