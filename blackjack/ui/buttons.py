"""The buttons under each message. An id is a handler's name and its arguments, so no view is ever kept."""

from collections.abc import Iterable
from typing import NamedTuple

import discord
from discord import ButtonStyle

from blackjack.engine.hands import Move
from blackjack.play.state import Kind, Stage
from blackjack.play.table import Phase, Table
from blackjack.ui.words import say

_MOVE_STYLES = {
    Move.HIT: ButtonStyle.primary,
    Move.STAND: ButtonStyle.success,
    Move.INSURE: ButtonStyle.primary,
}


class Button(NamedTuple):
    word: str
    id: str
    style: ButtonStyle = ButtonStyle.secondary
    enabled: bool = True
    row: int = 0


def view_of(buttons: Iterable[Button]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for word, custom_id, style, enabled, row in buttons:
        label = say(f"button.{word}")
        view.add_item(
            discord.ui.Button(label=label, custom_id=custom_id, style=style, disabled=not enabled, row=row)
        )
    # discord.py keeps every view that is sent while still running.
    view.stop()
    return view


def pager(prefix: str, page: int, has_more: bool) -> discord.ui.View:
    if page == 1 and not has_more:
        return view_of([])
    previous = Button("previous", f"{prefix}:{page - 1}", enabled=page > 1)
    return view_of([previous, Button("next", f"{prefix}:{page + 1}", enabled=has_more)])


def bet_button(table: Table, word: str, style: ButtonStyle = ButtonStyle.success, row: int = 0) -> Button:
    """Its id is the same through a round and its results, so a click in flight still counts."""
    return Button(word, f"bet:{table.key}:{table.state.round_number}", style, row=row)


def table_buttons(table: Table) -> list[Button]:
    key, state = table.key, table.state
    if not table.between_rounds:
        return _move_buttons(table)
    if not state.open:
        return []
    change, leave = Button("change_bet", f"form:{key}"), Button("leave", f"leave:{key}")
    if table.kind is Kind.SOLO:
        steps = [Button("bet_down", f"step:{key}:down"), Button("bet_up", f"step:{key}:up")]
        return [*steps, change, bet_button(table, "deal")]
    if state.tournament and state.tournament.stage is Stage.LOBBY:
        start = Button("start", f"start:{key}", ButtonStyle.primary, len(state.players) > 1)
        return [Button("join", f"enter:{key}:{state.id}", ButtonStyle.success), leave, start]
    return [change, leave, bet_button(table, "deal_me_in")]


def _move_buttons(table: Table) -> list[Button]:
    played = table.round
    assert played
    legal = {move for index in table.deadlines for move in played.legal(index)}
    prefix = f"move:{table.key}:{table.frame()}:"

    def button(move: Move, row: int = 0) -> Button:
        return Button(move, prefix + move, _MOVE_STYLES.get(move, ButtonStyle.secondary), move in legal, row)

    if table.phase is Phase.INSURANCE:
        return [button(Move.INSURE), button(Move.DECLINE)]
    buttons = [button(Move.HIT), button(Move.STAND), button(Move.DOUBLE), button(Move.SPLIT)]
    if played.rules.surrender:
        buttons.append(button(Move.SURRENDER, row=1))
    if table.kind is not Kind.TOURNAMENT and table.venue.settings.table.hints:
        buttons.append(Button("hint", f"hint:{table.key}", enabled=bool(legal), row=1))
    if table.kind is Kind.SHARED:
        buttons.append(bet_button(table, "join_next", ButtonStyle.secondary, row=1))
    return buttons
