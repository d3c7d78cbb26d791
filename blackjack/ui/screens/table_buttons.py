"""The buttons under a table, and the form for a bet. Buttons keep their places through a round."""

from collections.abc import Container
from typing import Any

import discord
from discord import ButtonStyle

from blackjack.core.settings import BetLimits
from blackjack.engine.hands import Move
from blackjack.engine.rules import Rules
from blackjack.tables.phases import Phase
from blackjack.tables.refusals import Offers
from blackjack.tables.stored import Stage, TableKind
from blackjack.tables.view import RoundView, SharedView, SoloView, TableView, TournamentView
from blackjack.text.words import Words
from blackjack.ui.payload import Payload
from blackjack.ui.screens.buttons import Button, button_controls

MAX_AMOUNT_LENGTH = 100

_PRIMARY, _SUCCESS = ButtonStyle.primary, ButtonStyle.success


def table_buttons(view: TableView) -> list[Button]:
    if view.round is None or view.phase is Phase.RESULTS:
        return _between_rounds(view)
    if view.phase is Phase.INSURANCE:
        return [*_insurance(view, view.round), *_hint(view)]
    buttons = [*move_buttons(view.round.rules, _moves_id(view), view.moves), *_hint(view)]
    if isinstance(view.occupants, SharedView):
        buttons.append(Button("join_next", _bet_id(view.key, view.round_number), row=1))
    return buttons


def move_buttons(rules: Rules, id_prefix: str, usable: Container[Move]) -> list[Button]:
    buttons = [
        _move(id_prefix, Move.HIT, usable, _PRIMARY),
        _move(id_prefix, Move.STAND, usable, _SUCCESS),
        _move(id_prefix, Move.DOUBLE, usable),
        _move(id_prefix, Move.SPLIT, usable),
    ]
    if rules.surrender:
        buttons.append(_move(id_prefix, Move.SURRENDER, usable, row=1))
    return buttons


def join_button(key: str, table_id: str) -> Button:
    return Button("join", f"enter:{key}:{table_id}", _SUCCESS)


def offer_buttons(offers: Offers) -> list[Button]:
    """For a private message: the form, then a button for each amount. A double tap on `Play` thus opens the form."""
    key = offers.table_key
    word = "deal" if _is_solo(key) else "deal_me_in_for"
    return [_form(key), *[_bet_of(word, key, offers.after_round, amount) for amount in offers.amounts]]


def offers_screen(words: Words, sentence: str, offers: Offers) -> Payload:
    return {"content": sentence, "view": button_controls(words, offer_buttons(offers))}


def bet_form(words: Words, key: str, limits: BetLimits) -> discord.ui.Modal:
    """At a solo table it sets what Deal will stake. At the others it bets."""
    placeholder = words.say("bet_form.placeholder", lowest=limits.lowest, highest=limits.highest)
    field: discord.ui.TextInput[Any] = discord.ui.TextInput(
        custom_id="bet", placeholder=placeholder, max_length=MAX_AMOUNT_LENGTH
    )
    kind = TableKind.of(key).name.lower()
    handler = "choose" if _is_solo(key) else "stake"
    form = discord.ui.Modal(title=words.say(f"bet_form.title.{kind}"), custom_id=f"{handler}:{key}")
    return form.add_item(discord.ui.Label(text=words.say(f"bet_form.label.{kind}"), component=field))


def _insurance(view: TableView, round_: RoundView) -> list[Button]:
    """Even money is insurance under another name, for those who hold a blackjack."""
    insure, decline = (_move(_moves_id(view), move, view.moves) for move in (Move.INSURE, Move.DECLINE))
    buttons = []
    if not all(holder.even_money for holder in round_.seats):
        buttons.append(insure)
    if any(holder.even_money for holder in round_.seats):
        is_usable = any(holder.even_money and holder.can_insure for holder in round_.seats)
        buttons.append(insure._replace(word="even_money", id=f"{insure.id}:even", enabled=is_usable))
    return [*buttons, decline]


def _hint(view: TableView) -> list[Button]:
    return [Button("hint", f"hint:{view.key}", enabled=bool(view.moves), row=1)] if view.offers_hints else []


def _between_rounds(view: TableView) -> list[Button]:
    key, occupants = view.key, view.occupants
    if isinstance(occupants, TournamentView):
        return _tournament(view, occupants)
    if isinstance(occupants, SoloView) and occupants.player and view.is_open:
        if occupants.balance < view.limits.lowest:
            return [Button("ways_back", f"ways:{key}")]
        steps = [Button("bet_down", f"step:{key}:down"), Button("bet_up", f"step:{key}:up")]
        return [*steps, _form(key), _bet_of("deal", key, view.round_number, occupants.player.usual_bet)]
    if not isinstance(occupants, SharedView) or not view.is_open:
        return []
    if view.phase is Phase.RESULTS or not occupants.may_deal_now:
        return _taking_bets(view)
    deal_now = Button("deal_now", f"deal:{key}:{view.round_number}", _PRIMARY, row=1)
    return [*_taking_bets(view), deal_now]


def _tournament(view: TableView, tournament: TournamentView) -> list[Button]:
    assert tournament.status
    match tournament.status.stage:
        case Stage.LOBBY:
            start = Button("start", f"start:{view.key}:{view.table_id}", _PRIMARY, tournament.status.may_start)
            return [join_button(view.key, view.table_id), _leave(view), start]
        case Stage.RUNNING:
            return _taking_bets(view)
        case Stage.FINISHED if view.round is None:
            return [Button("rematch", f"rematch:{tournament.status.rematch_buy_in}:{tournament.hands}", _PRIMARY)]
    return []


def _taking_bets(view: TableView) -> list[Button]:
    return [_form(view.key), _leave(view), Button("deal_me_in", _bet_id(view.key, view.round_number), _SUCCESS)]


def _leave(view: TableView) -> Button:
    return Button("leave", f"leave:{view.key}:{view.table_id}")


def _moves_id(view: TableView) -> str:
    return f"move:{view.key}:{view.moment}"


def _move(
    id_prefix: str, move: Move, usable: Container[Move], style: ButtonStyle = ButtonStyle.secondary, row: int = 0
) -> Button:
    return Button(move, f"{id_prefix}:{move}", style, move in usable, row)


def _bet_id(key: str, after_round: int) -> str:
    """It stays the same through a round and its results, so that a click in flight still counts."""
    return f"bet:{key}:{after_round}"


def _bet_of(word: str, key: str, after_round: int, amount: int) -> Button:
    return Button(word, f"{_bet_id(key, after_round)}:{amount}", _SUCCESS, amount=amount)


def _form(key: str) -> Button:
    return Button("change_bet" if _is_solo(key) else "bet", f"form:{key}")


def _is_solo(key: str) -> bool:
    return TableKind.of(key) is TableKind.SOLO
