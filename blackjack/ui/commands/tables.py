"""Playing: bets and moves, by command and by button."""

from typing import Any

import discord
from discord import app_commands

from blackjack.engine.hands import Move
from blackjack.engine.rules import CREDIT
from blackjack.play import games
from blackjack.play.refusals import Refusal, Why
from blackjack.play.state import MAX_CHIP_BET, MIN_CHIP_BET, Kind, Stage
from blackjack.play.table import Table
from blackjack.play.tournament import MAX_HANDS
from blackjack.ui.ask import Ask
from blackjack.ui.buttons import deal_me_in
from blackjack.ui.commands.confirm import ask_to_confirm
from blackjack.ui.felt import table_embed
from blackjack.ui.publisher import Publisher
from blackjack.ui.routing import Routes
from blackjack.ui.words import amount as spell
from blackjack.ui.words import say

routes = Routes()

_DOUBLE_CLICK_SECONDS = 4

AmountText = app_commands.Range[str, None, 40]


def _publisher(ask: Ask, table: Table) -> Publisher:
    return Publisher.of(ask.services, ask.room, table)


def _check_owner(ask: Ask, key: str) -> None:
    if key[0] == Kind.SOLO and key != Kind.SOLO.key(ask.user_id):
        raise Refusal(Why.NOT_YOUR_TABLE)


async def clicked_table(ask: Ask, key: str) -> Table:
    _check_owner(ask, key)
    return await ask.room.table(key, ask.caller.channel_id)


def _bet_limits(ask: Ask, key: str) -> tuple[int, int]:
    if key[0] == Kind.TOURNAMENT:
        return MIN_CHIP_BET, MAX_CHIP_BET
    return ask.room.settings.table.min_bet * CREDIT, ask.room.settings.table.max_bet * CREDIT


def suggest_bets(ask: Ask, typed: str) -> list[tuple[str, str]]:
    lowest, highest = _bet_limits(ask, games.table_for_bets(ask.room, ask.caller))
    steps = {lowest, highest, *(lowest * times for times in (2, 5, 10, 20, 50) if lowest * times < highest)}
    typed = typed.strip()[:40]
    offers = [offer for offer in (*map(spell, sorted(steps)), "half", "all") if offer.startswith(typed.lower())]
    # What was typed comes first, so that Enter never picks a larger bet.
    return [(offer, offer) for offer in dict.fromkeys([typed, *offers]) if offer]


async def _bet(ask: Ask, key: str, text: str | None, after: int | None = None) -> None:
    seat = ask.room.table_of(ask.user_id)
    brings_back = seat and seat.key == key and seat.has_cards(ask.user_id) and text is None and after is None
    if not brings_back:
        ask.require_play_channel()
    placed = await games.bet(ask.room, ask.caller, key, text, after)
    publisher = _publisher(ask, placed.table)
    if placed.table.kind is Kind.TOURNAMENT and ask.table_message is None and placed.amount:
        await publisher.show_beside(ask, secret=True, content=say("tournament.bet_placed", bet=placed.amount))
    else:
        await publisher.show(ask, fresh=placed.first)


async def _redraw_if_stale(ask: Ask, key: str, refusal: Refusal) -> None:
    """A stale click is a double click, or comes from a message that a crash left behind. Both want a redraw."""
    if refusal.why is not Why.STALE or ask.table_message is None:
        raise refusal
    await _publisher(ask, await clicked_table(ask, key)).show(ask)


@routes.command("blackjack", bet=suggest_bets)
async def blackjack(ask: Ask, bet: AmountText | None = None) -> None:
    table = ask.room.table_of(ask.user_id)
    here = table and table.kind is not Kind.SOLO and table.channel_id == ask.caller.channel_id
    if table and here and (table.has_cards(ask.user_id) or table.kind is Kind.TOURNAMENT):
        await _publisher(ask, table).show(ask)
    else:
        await _bet(ask, Kind.SOLO.key(ask.user_id), bet)


@routes.command("table", server_only=True, bet=suggest_bets)
async def shared_table(ask: Ask, bet: AmountText | None = None) -> None:
    await _bet(ask, Kind.SHARED.key(ask.caller.channel_id), bet)


@routes.command("bet", amount=suggest_bets)
async def bet_command(ask: Ask, amount: AmountText) -> None:
    key = games.table_for_bets(ask.room, ask.caller)
    if key[0] != Kind.SHARED:
        await _bet(ask, key, amount)
        return
    ask.require_play_channel()
    placed = await games.bet(ask.room, ask.caller, key, amount)
    publisher = _publisher(ask, placed.table)
    if placed.first:
        await publisher.show(ask, fresh=True)
    else:
        await publisher.show_beside(ask, content=say("table.bet_placed", bet=placed.amount))


@routes.click("bet")
async def bet_click(ask: Ask, key: str, after: str) -> None:
    table, clicked = await clicked_table(ask, key), ask.table_message
    # Deal on the message of an earlier solo round is a new request, unless it is what has just moved the table.
    settled = table.state.record is None or ask.room.clock.now() - table.state.record.at > _DOUBLE_CLICK_SECONDS
    earlier = table.kind is Kind.SOLO and clicked is not None and clicked.id < table.message_id and settled
    try:
        await _bet(ask, key, None, table.state.round_number if earlier else int(after))
    except Refusal as refusal:
        await _redraw_if_stale(ask, key, refusal)


@routes.click("step")
async def step_bet(ask: Ask, key: str, direction: str) -> None:
    _check_owner(ask, key)
    try:
        table = await games.step_bet(ask.room, ask.caller, up=direction == "up")
    except Refusal as refusal:
        await _redraw_if_stale(ask, key, refusal)
    else:
        await _publisher(ask, table).show(ask)


@routes.click("form")
async def open_bet_form(ask: Ask, key: str) -> None:
    _check_owner(ask, key)
    lowest, highest = _bet_limits(ask, key)
    field: discord.ui.TextInput[Any] = discord.ui.TextInput(
        custom_id="bet",
        placeholder=say("bet_form.placeholder", lowest=lowest, highest=highest),
        max_length=40,
    )
    form = discord.ui.Modal(title=say("bet_form.title"), custom_id=f"choose:{key}")
    await ask.form(form.add_item(discord.ui.Label(text=say("bet_form.label"), component=field)))


@routes.click("choose")
async def choose_bet(ask: Ask, key: str) -> None:
    _check_owner(ask, key)
    submitted: Any = ask.interaction.data
    placed = await games.choose_bet(ask.room, ask.caller, key, submitted["components"][0]["component"]["value"])
    table = placed.table
    publisher, player = _publisher(ask, table), table.state.players.get(ask.user_id)
    if table.kind is Kind.TOURNAMENT:
        await publisher.show_beside(ask, secret=True, content=say("tournament.bet_placed", bet=placed.amount))
    elif player and (player.bet or table.kind is Kind.SOLO):
        await publisher.show(ask)
    else:
        await ask.private(say("table.bet_chosen", bet=placed.amount), view=deal_me_in(table))


@routes.click("move")
async def move_click(ask: Ask, key: str, frame: str, move: str) -> None:
    table = await clicked_table(ask, key)
    try:
        if table.round is None:
            raise Refusal(Why.STALE)
        await games.move(ask.room, table, ask.user_id, Move(move), frame)
    except Refusal as refusal:
        await _redraw_if_stale(ask, key, refusal)
    else:
        await _publisher(ask, table).show(ask)


async def _move_command(ask: Ask, move: Move) -> None:
    table = games.hand_table(ask.room, ask.user_id)
    await games.move(ask.room, table, ask.user_id, move)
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
    await leave(ask, None)


@routes.click("leave")
async def leave(ask: Ask, key: str | None) -> None:
    seat = ask.room.table_of(ask.user_id)
    tournament = seat.state.tournament if seat and key in (None, seat.key) else None
    if tournament and tournament.buy_in and tournament.stage is Stage.RUNNING:

        async def forfeit() -> str:
            if ask.room.table_of(ask.user_id) is not seat:
                raise Refusal(Why.TOURNAMENT_OVER)
            await games.leave(ask.room, ask.user_id)
            return say("tournament.left")

        await ask_to_confirm(ask, say("tournament.leave_warning", buy_in=tournament.buy_in), forfeit)
        return
    table = await games.leave(ask.room, ask.user_id, key)
    if key:
        await _publisher(ask, table).show(ask)
    else:
        await ask.private(say("table.left_standing" if table.has_cards(ask.user_id) else "table.left"))


@routes.command("tournament", server_only=True)
async def tournament(
    ask: Ask, buy_in: AmountText | None = None, hands: app_commands.Range[int, 1, MAX_HANDS] | None = None
) -> None:
    ask.require_play_channel()
    await _publisher(ask, await games.enter_tournament(ask.room, ask.caller, buy_in, hands)).show(ask)


@routes.click("enter")
async def enter(ask: Ask, _key: str, lobby: str) -> None:
    await _publisher(ask, await games.enter_tournament(ask.room, ask.caller, lobby=lobby)).show(ask)


@routes.click("start")
async def start(ask: Ask, key: str) -> None:
    try:
        table = await games.start_tournament(ask.room, ask.caller)
    except Refusal as refusal:
        await _redraw_if_stale(ask, key, refusal)
    else:
        await _publisher(ask, table).show(ask)
