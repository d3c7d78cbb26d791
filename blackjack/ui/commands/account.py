"""`/account`: a break from play, a copy of one's data, and its deletion."""

from blackjack.privacy import controls
from blackjack.privacy.export import export_own_data
from blackjack.text.words import say
from blackjack.ui.commands.confirm import ask_to_confirm
from blackjack.ui.request import Ask
from blackjack.ui.routing import Routes

routes = Routes()

_BREAK_HOURS = {"1h": 1, "1d": 24, "7d": 7 * 24, "30d": 30 * 24, "90d": 90 * 24, "365d": 365 * 24}


@routes.command("account break", choices={"length": list(_BREAK_HOURS)})
async def take_break(ask: Ask, length: str) -> None:
    seconds = 3600 * _BREAK_HOURS[length]

    async def run() -> str:
        return say("account.break_taken", until=await controls.take_break(ask.room, ask.caller, seconds))

    await ask_to_confirm(ask, say("account.break_preview", until=ask.room.clock.now() + seconds), run)


@routes.command("account export")
async def export(ask: Ask) -> None:
    with ask.services.exporting(ask.user_id):
        await ask.files(say("account.exported"), "blackjack-data.json", export_own_data(ask.room, ask.user_id))


@routes.command("account delete")
async def delete(ask: Ask) -> None:
    async def run() -> str:
        await controls.delete(ask.room, ask.user_id)
        return say("account.deleted")

    await ask_to_confirm(ask, say("account.delete_preview"), run)
