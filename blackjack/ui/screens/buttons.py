"""The buttons under each message. An id is a handler's name and its arguments, so no view is ever kept."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle

from blackjack.engine.hands import Move
from blackjack.tables.live.table import Phase, Table
from blackjack.tables.refusals import Offers
from blackjack.tables.seating.tournament import MIN_ENTRANTS
from blackjack.tables.stored import Stage, TableKind
from blackjack.text.words import say


class Button(NamedTuple):
    word: str
    id: str
    style: ButtonStyle = ButtonStyle.secondary
    enabled: bool = True
    row: int = 0
    amount: int = 0
    """For a label that names one."""


def _move(move: Move, style: ButtonStyle = ButtonStyle.secondary, row: int = 0) -> Button:
    return Button(move, "move:{key}:{frame}:" + move, style, False, row)


# A bet's id is the same through a round and its results, so a click in flight still counts.
_BET = "bet:{key}:{round}"
_NAMED_BET = _BET + ":{amount}"
_TABLE_BUTTONS = {
    button.word: button
    for button in (
        _move(Move.HIT, ButtonStyle.primary),
        _move(Move.STAND, ButtonStyle.success),
        _move(Move.DOUBLE),
        _move(Move.SPLIT),
        _move(Move.SURRENDER, row=1),
        _move(Move.INSURE, ButtonStyle.primary),
        _move(Move.DECLINE),
        Button("hint", "hint:{key}", enabled=False, row=1),
        Button("join_next", _BET, row=1),
        Button("bet_down", "step:{key}:down"),
        Button("bet_up", "step:{key}:up"),
        Button("change_bet", "form:{key}"),
        Button("leave", "leave:{key}:{id}"),
        Button("deal", _NAMED_BET, ButtonStyle.success),
        Button("deal_me_in", _BET, ButtonStyle.success),
        Button("join", "enter:{key}:{id}", ButtonStyle.success),
        Button("start", "start:{key}:{id}", ButtonStyle.primary, enabled=False),
    )
}


def view_of(buttons: Iterable[Button]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for word, custom_id, style, enabled, row, amount in buttons:
        label = say(f"button.{word}", amount=amount)
        view.add_item(discord.ui.Button(label=label, custom_id=custom_id, style=style, disabled=not enabled, row=row))
    # discord.py keeps every view that is sent while still running.
    view.stop()
    return view


def pager(prefix: str, page: int, has_more: bool) -> discord.ui.View:
    if page == 1 and not has_more:
        return view_of([])
    previous = Button("previous", f"{prefix}:{page - 1}", enabled=page > 1)
    return view_of([previous, Button("next", f"{prefix}:{page + 1}", enabled=has_more)])


def join_button(table_key: str, table_id: str) -> Button:
    join = _TABLE_BUTTONS["join"]
    return join._replace(id=join.id.format(key=table_key, id=table_id))


def offer_buttons(offers: Offers) -> list[Button]:
    """For a private message: a button for each amount, and the form for any other."""
    key = offers.table_key
    word = "deal" if key[0] == TableKind.SOLO else "deal_me_in_for"
    ids = {bet: _NAMED_BET.format(key=key, round=offers.after_round, amount=bet) for bet in offers.amounts}
    bets = [Button(word, custom_id, ButtonStyle.success, amount=bet) for bet, custom_id in ids.items()]
    return [*bets, Button("change_bet", f"form:{key}")]


class TableViews:
    """Gives one table its few views again with new ids, as building them anew takes a fifth of a round's CPU."""

    def __init__(self) -> None:
        self._views: dict[str, tuple[discord.ui.View, list[tuple[Any, Button]]]] = {}

    def of(self, table: Table) -> discord.ui.View:
        layout = _layout(table)
        if layout not in self._views:
            buttons = [_TABLE_BUTTONS[word] for word in layout.split()]
            view = view_of(buttons)
            self._views[layout] = view, list(zip(view.children, buttons, strict=True))
        view, items = self._views[layout]
        parts, usable = _id_parts(table), _usable(table)
        for item, button in items:
            item.custom_id = button.id.format_map(parts)
            item.disabled = not (button.enabled or button.word in usable)
            if button.id == _NAMED_BET:
                item.label = say(f"button.{button.word}", **parts)
        return view


def _id_parts(table: Table) -> dict[str, object]:
    state = table.state
    parts = {"key": table.key, "frame": table.frame, "round": state.round_number, "id": state.id}
    if table.kind is TableKind.SOLO and state.players:
        [player] = state.players.values()
        parts["amount"] = player.usual_bet
    return parts


def _layout(table: Table) -> str:
    """The words of the buttons. They keep their places through a round."""
    phase, kind, state = table.phase, table.kind, table.state
    if phase is Phase.INSURANCE:
        return "insure decline"
    if table.round and phase in (Phase.PLAYING, Phase.DEALER):
        hints = kind is not TableKind.TOURNAMENT and table.venue.settings.table.hints
        extras = (
            " surrender" * table.round.rules.surrender + " hint" * hints + " join_next" * (kind is TableKind.SHARED)
        )
        return f"hit stand double split{extras}"
    if not state.open:
        return ""
    if kind is TableKind.SOLO:
        return "bet_down bet_up change_bet deal"
    lobby = state.tournament and state.tournament.stage is Stage.LOBBY
    return "join leave start" if lobby else "change_bet leave deal_me_in"


def _usable(table: Table) -> list[str]:
    """A button is on if any seat may use it."""
    if table.deadlines:
        return ["hint", *[move for index in table.deadlines for move in table.choices(index)]]
    return ["start"] if len(table.state.players) >= MIN_ENTRANTS else []
