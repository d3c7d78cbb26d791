"""`/account`: a break from play, a copy of one's data, and its deletion."""

from blackjack.privacy import breaks, deletion
from blackjack.privacy.export import export_own_data
from blackjack.ui.request import Request
from blackjack.ui.routes import Routes

routes = Routes()

_BREAK_HOURS = {"1h": 1, "1d": 24, "7d": 7 * 24, "30d": 30 * 24, "90d": 90 * 24, "365d": 365 * 24}


@routes.command("account break", choices={"length": list(_BREAK_HOURS)})
async def take_break(request: Request, length: str) -> None:
    words, seconds = request.words, 3600 * _BREAK_HOURS[length]

    async def run() -> str:
        until = await breaks.take_break(request.tables, request.caller, seconds)
        return words.say("account.break_taken", until=until)

    await request.ask_to_confirm(words.say("account.break_preview", until=request.server.clock.now() + seconds), run)


@routes.command("account export")
async def export(request: Request) -> None:
    with request.context.exports.one_for(request.user_id):
        parts = export_own_data(request.tables, request.user_id)
        await request.reply.files(request.words.say("account.exported"), "blackjack-data.json", parts)


@routes.command("account delete")
async def delete(request: Request) -> None:
    async def run() -> str:
        await deletion.delete(request.tables, request.user_id)
        return request.words.say("account.deleted")

    await request.ask_to_confirm(request.words.say("account.delete_preview"), run)
