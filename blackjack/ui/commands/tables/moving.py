"""Moves, by button and by command."""

from blackjack.engine.hands import Move
from blackjack.tables.actions import finding, moves
from blackjack.ui.commands.tables.showing import clicked_or_redrawn, publisher_for, show
from blackjack.ui.request import Request
from blackjack.ui.routes import Routes
from blackjack.ui.table_frames import OwnHandFrames

routes = Routes()


@routes.click("move")
async def move_click(request: Request, key: str, moment: str, move: str, even: str = "") -> None:
    async with clicked_or_redrawn(request, key) as table:
        await moves.move(request.tables, key, request.user_id, Move(move), moment, as_even_money=bool(even))
        await show(request, table)


async def _move_command(request: Request, move: Move) -> None:
    key = finding.key_of_hand(request.tables, request.user_id)
    table = await moves.move(request.tables, key, request.user_id, move)
    await publisher_for(request, table).follow_hand(request.reply, OwnHandFrames(table, request.look, request.user_id))


def _add_move_command(move: Move) -> None:
    @routes.command(move.value)
    async def command(request: Request) -> None:
        await _move_command(request, move)


for _move in (Move.HIT, Move.STAND, Move.DOUBLE, Move.SPLIT, Move.SURRENDER):
    _add_move_command(_move)


@routes.command("insurance")
async def insurance(request: Request, take: bool = True) -> None:
    await _move_command(request, Move.INSURE if take else Move.DECLINE)
