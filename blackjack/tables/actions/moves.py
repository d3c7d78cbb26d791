"""A move in a round."""

from blackjack.engine.hands import Move
from blackjack.tables import dealing
from blackjack.tables.commit import change_table
from blackjack.tables.handle import TableHandle
from blackjack.tables.live.turns import check_button, check_even_money, check_legal, seat_to_move
from blackjack.tables.registry import Tables
from storage.errors import UnavailableError


async def move(
    tables: Tables, key: str, user_id: int, move: Move, moment: str | None = None, as_even_money: bool = False
) -> TableHandle:
    """A button names the `moment` that it was drawn for. A command names none."""
    table = tables.by_key[key]
    index = 0

    def check() -> None:
        nonlocal index
        if moment is not None:
            check_button(table, user_id, move, moment)
        index = seat_to_move(table, user_id)
        if moment is not None:
            table.clicks.check(user_id)
        check_legal(table, index, move)
        if as_even_money:
            check_even_money(table, index)

    try:
        await change_table(tables, table, lambda change: dealing.play(change, index, move), check=check)
    except UnavailableError:
        table.restart_timers()
        raise
    if moment is not None:
        table.clicks.note_click(user_id)
    return table
