"""The buttons under a table, and the form for a bet. Buttons keep their places through a round."""

from typing import Any

import discord
from discord import ButtonStyle

from blackjack.core.settings import BetLimits
from blackjack.engine.hands import Move
from blackjack.engine.rules import Rules
from blackjack.tables.phases import BETWEEN_ROUNDS, Phase
from blackjack.tables.refusals import Offers
from blackjack.tables.stored import Stage, TableKind
from blackjack.tables.view import SharedView, SoloView, TableView, TournamentView
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.buttons import Button, button_controls

MAX_AMOUNT_LENGTH = 40

_PRIMARY, _SUCCESS = ButtonStyle.primary, ButtonStyle.success


def table_buttons(view: TableView) -> list[Button]:
    if view.phase is Phase.INSURANCE:
        return [_move(view, Move.INSURE, _PRIMARY), _move(view, Move.DECLINE)]
    if view.round and view.phase not in BETWEEN_ROUNDS:
        return _in_play(view, view.round.rules)
    return _between_rounds(view) if view.is_open else []


def join_button(key: str, table_id: str) -> Button:
    return Button("join", f"enter:{key}:{table_id}", _SUCCESS)


def offer_buttons(offers: Offers) -> list[Button]:
    """For a private message: a button for each amount, and the form for any other."""
    key = offers.table_key
    word = "deal" if TableKind.of(key) is TableKind.SOLO else "deal_me_in_for"
    return [*[_bet_of(word, key, offers.after_round, amount) for amount in offers.amounts], _change_bet(key)]


def bet_chosen(words: Words, offers: Offers) -> Payload:
    """For someone who has filled in the form at a shared table, but has not bet."""
    content = words.say("table.bet_chosen", bet=offers.amounts[0])
    return {"content": content, "view": button_controls(words, offer_buttons(offers))}


def bet_form(words: Words, key: str, limits: BetLimits) -> discord.ui.Modal:
    placeholder = words.say("bet_form.placeholder", lowest=limits.lowest, highest=limits.highest)
    field: discord.ui.TextInput[Any] = discord.ui.TextInput(
        custom_id="bet", placeholder=placeholder, max_length=MAX_AMOUNT_LENGTH
    )
    form = discord.ui.Modal(title=words.say("bet_form.title"), custom_id=f"choose:{key}")
    return form.add_item(discord.ui.Label(text=words.say("bet_form.label"), component=field))


def _in_play(view: TableView, rules: Rules) -> list[Button]:
    buttons = [
        _move(view, Move.HIT, _PRIMARY),
        _move(view, Move.STAND, _SUCCESS),
        _move(view, Move.DOUBLE),
        _move(view, Move.SPLIT),
    ]
    if rules.surrender:
        buttons.append(_move(view, Move.SURRENDER, row=1))
    if view.offers_hints:
        buttons.append(Button("hint", f"hint:{view.key}", enabled=bool(view.moves), row=1))
    if isinstance(view.occupants, SharedView):
        buttons.append(Button("join_next", _bet_id(view.key, view.round_number), row=1))
    return buttons


def _between_rounds(view: TableView) -> list[Button]:
    key, occupants = view.key, view.occupants
    if isinstance(occupants, SoloView) and occupants.player:
        steps = [Button("bet_down", f"step:{key}:down"), Button("bet_up", f"step:{key}:up")]
        return [*steps, _change_bet(key), _bet_of("deal", key, view.round_number, occupants.player.usual_bet)]
    leave = Button("leave", f"leave:{key}:{view.table_id}")
    status = occupants.status if isinstance(occupants, TournamentView) else None
    if status and status.stage is Stage.LOBBY:
        start = Button("start", f"start:{key}:{view.table_id}", _PRIMARY, enabled=status.may_start)
        return [join_button(key, view.table_id), leave, start]
    return [_change_bet(key), leave, Button("deal_me_in", _bet_id(key, view.round_number), _SUCCESS)]


def _move(view: TableView, move: Move, style: ButtonStyle = ButtonStyle.secondary, row: int = 0) -> Button:
    """It is on if any seat may use it."""
    return Button(move, f"move:{view.key}:{view.moment}:{move}", style, move in view.moves, row)


def _bet_id(key: str, after_round: int) -> str:
    """It stays the same through a round and its results, so that a click in flight still counts."""
    return f"bet:{key}:{after_round}"


def _bet_of(word: str, key: str, after_round: int, amount: int) -> Button:
    return Button(word, f"{_bet_id(key, after_round)}:{amount}", _SUCCESS, amount=amount)


def _change_bet(key: str) -> Button:
    return Button("change_bet", f"form:{key}")
