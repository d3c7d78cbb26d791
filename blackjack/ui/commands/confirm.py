"""Confirm and Cancel, for whatever shows a preview first."""

from blackjack.ui.request import Request
from blackjack.ui.routes import Routes

routes = Routes()


@routes.click("confirm")
async def confirm(request: Request, token: str) -> None:
    waiting = request.context.confirmations.get(token, request.user_id)
    request.require(waiting.rank)
    request.context.confirmations.discard(token)
    await request.reply.update(content=await waiting.run(), view=None)


@routes.click("cancel")
async def cancel(request: Request, token: str) -> None:
    request.context.confirmations.get(token, request.user_id)
    request.context.confirmations.discard(token)
    await request.reply.update(content=request.words.say("confirm.cancelled"), view=None)
