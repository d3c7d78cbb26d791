"""Playing: bets and moves, by command and by button."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import discord
from discord import app_commands

from blackjack.core.settings import BetLimits
from blackjack.engine.hands import Move
from blackjack.tables import actions
from blackjack.tables.betting import Asked, OnShow
from blackjack.tables.live.table import Table
from blackjack.tables.refusals import NotYourTable, Offers, OldButton, Stale, TournamentOver
from blackjack.tables.seating.tournament import MAX_TOURNAMENT_HANDS
from blackjack.tables.stored import CHIP_LIMITS, TableKind
from blackjack.text.words import amount, say
from blackjack.ui.commands.confirm import ask_to_confirm
from blackjack.ui.delivery.publisher import Publisher
from blackjack.ui.request import Ask
from blackjack.ui.routing import Routes
from blackjack.ui.screens.buttons import offer_buttons, view_of
from blackjack.ui.screens.table import bet_on_show, table_embed

routes = Routes()

_DOUBLE_CLICK_SECONDS = 4

AmountText = app_commands.Range[str, None, 40]


def _publisher(ask: Ask, table: Table) -> Publisher:
    return Publisher.of(ask.services, ask.room, table)


def _check_owner(ask: Ask, key: str) -> None:
    if key[0] == TableKind.SOLO and key != TableKind.SOLO.key(ask.user_id):
        raise NotYourTable


async def clicked_table(ask: Ask, key: str) -> Table:
    _check_owner(ask, key)
    return await ask.room.table(key, ask.caller.channel_id)


async def _named_table(ask: Ask, key: str, table_id: str) -> Table:
    """A channel's tables share a key, so a button also says which of them it was made for."""
    table = await clicked_table(ask, key)
    if not table_id:
        raise Stale
    if table_id != table.state.id:
        raise TournamentOver if table.kind is TableKind.TOURNAMENT else OldButton
    return table


def _bet_limits(ask: Ask, key: str) -> BetLimits:
    return CHIP_LIMITS if key[0] == TableKind.TOURNAMENT else ask.room.settings.table.limits


def suggest_bets(ask: Ask, typed: str) -> list[tuple[str, str]]:
    limits = _bet_limits(ask, actions.table_for_bets(ask.room, ask.caller))
    lowest, highest = limits.lowest, limits.highest
    steps = {lowest, highest, *(lowest * times for times in (2, 5, 10, 20, 50) if lowest * times < highest)}
    typed = typed.strip()[:40]
    offers = [offer for offer in (*map(amount, sorted(steps)), "half", "all") if offer.startswith(typed.lower())]
    # What was typed comes first, so that Enter never picks a larger bet.
    return [(offer, offer) for offer in dict.fromkeys([typed, *offers]) if offer]


async def _bet_or_bring_back(ask: Ask, key: str, text: str | None) -> None:
    seat = ask.room.table_of(ask.user_id)
    brings_back = seat and seat.key == key and seat.has_cards(ask.user_id) and text is None
    if not brings_back:
        ask.require_play_channel()
    placed = await actions.bet(ask.room, ask.caller, key, text)
    await _publisher(ask, placed.table).show(ask, fresh=placed.first)


async def _show_bet(ask: Ask, placed: actions.Placed) -> None:
    """A bet from outside a table that others share leaves its message where it is, if it can."""
    kind, publisher = placed.table.kind, _publisher(ask, placed.table)
    if ask.table_message or kind is TableKind.SOLO or placed.first:
        await publisher.show(ask, fresh=placed.first)
    elif kind is TableKind.TOURNAMENT:
        await publisher.show_beside(ask, secret=True, content=say("tournament.bet_placed", bet=placed.amount))
    else:
        await publisher.show_beside(ask, content=say("table.bet_placed", bet=placed.amount))


@asynccontextmanager
async def _redrawing_if_stale(ask: Ask, key: str) -> AsyncIterator[None]:
    """A stale click is a double click, or comes from a message that a crash left behind. Both want a redraw."""
    try:
        yield
    except Stale:
        if ask.table_message is None:
            raise
        await _publisher(ask, await clicked_table(ask, key)).show(ask)


@routes.command("blackjack", bet=suggest_bets)
async def blackjack(ask: Ask, bet: AmountText | None = None) -> None:
    table = ask.room.table_of(ask.user_id)
    here = table and table.kind is not TableKind.SOLO and table.channel_id == ask.caller.channel_id
    if table and here and (table.has_cards(ask.user_id) or table.kind is TableKind.TOURNAMENT):
        await _publisher(ask, table).show(ask)
    else:
        await _bet_or_bring_back(ask, TableKind.SOLO.key(ask.user_id), bet)


@routes.command("table", server_only=True, bet=suggest_bets)
async def shared_table(ask: Ask, bet: AmountText | None = None) -> None:
    await _bet_or_bring_back(ask, TableKind.SHARED.key(ask.caller.channel_id), bet)


@routes.command("bet", amount=suggest_bets)
async def bet_command(ask: Ask, amount: AmountText) -> None:
    ask.require_play_channel()
    key = actions.table_for_bets(ask.room, ask.caller)
    await _show_bet(ask, await actions.bet(ask.room, ask.caller, key, amount, may_mean_chips=True))


@routes.click("bet")
async def bet_click(ask: Ask, key: str, after: str, amount: str = "") -> None:
    table, clicked = await clicked_table(ask, key), ask.table_message
    ask.require_play_channel()
    # Deal on the message of an earlier solo round is a new request, unless it is what has just moved the table.
    settled = table.state.record is None or abs(ask.room.clock.now() - table.state.record.at) > _DOUBLE_CLICK_SECONDS
    earlier = table.kind is TableKind.SOLO and clicked is not None and clicked.id < table.message_id and settled
    after_round = table.state.round_number if earlier else int(after)
    async with _redrawing_if_stale(ask, key):
        asked = int(amount) if amount else _shared_bet(ask, table)
        await _show_bet(ask, await actions.bet(ask.room, ask.caller, key, asked, after_round))


def _shared_bet(ask: Ask, table: Table) -> Asked:
    """What a button with no amount of its own stands for."""
    if table.kind is TableKind.TOURNAMENT:
        # The last bet, which stands beside its hand until the next deal makes the button stale.
        return None
    message = ask.table_message
    description = message.embeds[0].description if message and message.embeds else None
    return OnShow(bet_on_show(table, ask.user_id, description or ""))


@routes.click("step")
async def step_bet(ask: Ask, key: str, direction: str) -> None:
    _check_owner(ask, key)
    async with _redrawing_if_stale(ask, key):
        table = await actions.step_bet(ask.room, ask.caller, up=direction == "up")
        await _publisher(ask, table).show(ask)


@routes.click("form")
async def open_bet_form(ask: Ask, key: str) -> None:
    _check_owner(ask, key)
    limits = _bet_limits(ask, key)
    field: discord.ui.TextInput[Any] = discord.ui.TextInput(
        custom_id="bet",
        placeholder=say("bet_form.placeholder", lowest=limits.lowest, highest=limits.highest),
        max_length=40,
    )
    form = discord.ui.Modal(title=say("bet_form.title"), custom_id=f"choose:{key}")
    await ask.form(form.add_item(discord.ui.Label(text=say("bet_form.label"), component=field)))


@routes.click("choose")
async def choose_bet(ask: Ask, key: str) -> None:
    _check_owner(ask, key)
    ask.require_play_channel()
    submitted: Any = ask.interaction.data
    placed = await actions.choose_bet(ask.room, ask.caller, key, submitted["components"][0]["component"]["value"])
    table = placed.table
    publisher, player = _publisher(ask, table), table.state.players.get(ask.user_id)
    if table.kind is TableKind.TOURNAMENT:
        await publisher.show_beside(ask, secret=True, content=say("tournament.bet_placed", bet=placed.amount))
    elif player and (player.bet or table.kind is TableKind.SOLO):
        await publisher.show(ask)
    else:
        offers = Offers(key, table.state.round_number, (placed.amount,))
        await ask.private(say("table.bet_chosen", bet=placed.amount), view=view_of(offer_buttons(offers)))


@routes.click("move")
async def move_click(ask: Ask, key: str, frame: str, move: str) -> None:
    table = await clicked_table(ask, key)
    async with _redrawing_if_stale(ask, key):
        if table.round is None:
            raise Stale
        await actions.move(ask.room, table, ask.user_id, Move(move), frame)
        await _publisher(ask, table).show(ask)


async def _move_command(ask: Ask, move: Move) -> None:
    table = actions.hand_table(ask.room, ask.user_id)
    await actions.move(ask.room, table, ask.user_id, move)
    hand = table_embed(table, ask.services.faces, prompts=False, only_seat=table.state.seat_of(ask.user_id))
    await _publisher(ask, table).show_beside(ask, embed=hand.remove_footer())


def _add_move_command(move: Move) -> None:
    @routes.command(move.value)
    async def command(ask: Ask) -> None:
        await _move_command(ask, move)


for _move in (Move.HIT, Move.STAND, Move.DOUBLE, Move.SPLIT, Move.SURRENDER):
    _add_move_command(_move)


@routes.command("insurance")
async def insurance(ask: Ask, take: bool = True) -> None:
    await _move_command(ask, Move.INSURE if take else Move.DECLINE)


@routes.command("leave")
async def leave_command(ask: Ask) -> None:
    if table := await _leave_or_ask(ask, None):
        await ask.private(say("table.left_standing" if table.has_cards(ask.user_id) else "table.left"))


@routes.click("leave")
async def leave_click(ask: Ask, key: str, table_id: str = "") -> None:
    async with _redrawing_if_stale(ask, key):
        await _named_table(ask, key, table_id)
        if table := await _leave_or_ask(ask, key):
            await _publisher(ask, table).show(ask)


async def _leave_or_ask(ask: Ask, key: str | None) -> Table | None:
    """The table that was left, or None if the player is first asked to give up a buy-in."""
    try:
        return await actions.leave(ask.room, ask.user_id, key, may_forfeit=False)
    except actions.ForfeitError as error:
        table_id, buy_in = error.table_id, error.buy_in

    async def forfeit() -> str:
        seat = ask.room.table_of(ask.user_id)
        if seat is None or seat.state.id != table_id:
            raise TournamentOver
        await actions.leave(ask.room, ask.user_id)
        return say("tournament.left")

    await ask_to_confirm(ask, say("tournament.leave_warning", buy_in=buy_in), forfeit)
    return None


@routes.command("tournament", server_only=True)
async def tournament(
    ask: Ask, buy_in: AmountText | None = None, hands: app_commands.Range[int, 1, MAX_TOURNAMENT_HANDS] | None = None
) -> None:
    ask.require_play_channel()
    await _publisher(ask, await actions.enter_tournament(ask.room, ask.caller, buy_in, hands)).show(ask)


@routes.click("enter")
async def enter(ask: Ask, _key: str, lobby: str) -> None:
    ask.require_play_channel()
    await _publisher(ask, await actions.enter_tournament(ask.room, ask.caller, lobby=lobby)).show(ask)


@routes.click("start")
async def start(ask: Ask, key: str, table_id: str = "") -> None:
    ask.require_play_channel()
    async with _redrawing_if_stale(ask, key):
        await _named_table(ask, key, table_id)
        await _publisher(ask, await actions.start_tournament(ask.room, ask.caller)).show(ask)
