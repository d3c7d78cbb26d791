"""`/account`: a break from play, a copy of one's data, and its deletion."""

from blackjack.play import own_data, privacy
from blackjack.ui.ask import Ask
from blackjack.ui.commands.confirm import ask_to_confirm
from blackjack.ui.routing import Routes
from blackjack.ui.words import say

routes = Routes()

_BREAK_HOURS = {"1h": 1, "1d": 24, "7d": 7 * 24, "30d": 30 * 24, "90d": 90 * 24, "365d": 365 * 24}


@routes.command("account break", choices={"length": list(_BREAK_HOURS)})
async def take_break(ask: Ask, length: str) -> None:
    seconds = 3600 * _BREAK_HOURS[length]

    async def run() -> str:
        return say("account.break_taken", until=await privacy.take_break(ask.room, ask.caller, seconds))

    await ask_to_confirm(ask, say("account.break_preview", until=ask.room.clock.now() + seconds), run)


@routes.command("account export")
async def export(ask: Ask) -> None:
    with ask.services.exporting(ask.user_id):
        await ask.files(say("account.exported"), "blackjack-data.json", own_data.export(ask.room, ask.user_id))


@routes.command("account delete")
async def delete(ask: Ask) -> None:
    async def run() -> str:
        await privacy.delete(ask.room, ask.user_id)
        return say("account.deleted")

    await ask_to_confirm(ask, say("account.delete_preview"), run)
