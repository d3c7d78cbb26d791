"""Confirm and Cancel, for whatever shows a preview first."""

from collections.abc import Awaitable, Callable

from discord import ButtonStyle

from blackjack.text.words import say
from blackjack.ui.confirmations import Preview, Rank
from blackjack.ui.request import Ask
from blackjack.ui.routing import Routes
from blackjack.ui.screens.buttons import Button, view_of

routes = Routes()


async def ask_to_confirm(
    ask: Ask, text: str, run: Callable[[], Awaitable[str]], rank: Rank = Rank.MEMBER, rows: int = 0
) -> None:
    token = ask.services.previews.add(Preview(ask.user_id, rank, run, rows))
    buttons = [Button("confirm", f"confirm:{token}", ButtonStyle.danger), Button("cancel", f"cancel:{token}")]
    await ask.private(text, view=view_of(buttons))


@routes.click("confirm")
async def confirm(ask: Ask, token: str) -> None:
    preview = ask.services.previews.get(token, ask.user_id)
    ask.require(preview.rank)
    ask.services.previews.discard(token)
    await ask.update(content=await preview.run(), view=None)


@routes.click("cancel")
async def cancel(ask: Ask, token: str) -> None:
    ask.services.previews.get(token, ask.user_id)
    ask.services.previews.discard(token)
    await ask.update(content=say("confirm.cancelled"), view=None)
