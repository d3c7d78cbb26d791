"""`/account`: a break from play, limits on it, a copy of one's data, and its deletion."""

from discord import app_commands

from blackjack.privacy import breaks, deletion, limits
from blackjack.privacy.export import export_own_data
from blackjack.ui.options import AmountText
from blackjack.ui.request import Request
from blackjack.ui.routes import Routes
from blackjack.ui.screens.own_limits import limits_screen

routes = Routes()

_BREAK_HOURS = {"1h": 1, "1d": 24, "7d": 7 * 24, "30d": 30 * 24, "90d": 90 * 24, "365d": 365 * 24}


@routes.command("account break", choices={"length": list(_BREAK_HOURS)})
async def take_break(request: Request, length: str) -> None:
    words, seconds = request.words, 3600 * _BREAK_HOURS[length]

    async def run() -> str:
        until = await breaks.take_break(request.tables, request.caller, seconds)
        return words.say("account.break_taken", until=until)

    await request.ask_to_confirm(words.say("account.break_preview", until=request.server.clock.now() + seconds), run)


@routes.command("account limit")
async def limit(
    request: Request,
    loss: AmountText | None = None,
    hands: app_commands.Range[int, 0, limits.MAX_HANDS_LIMIT] | None = None,
) -> None:
    if loss is None and hands is None:
        found, returned = await limits.limits_of(request.server, request.user_id), None
    else:
        typed = None if loss is None else request.words.read_limit(loss)
        found, returned = await limits.set_limits(request.tables, request.caller, typed, hands)
    await request.reply.private(**limits_screen(request.words, found, returned))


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
