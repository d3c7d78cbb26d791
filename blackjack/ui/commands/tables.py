"""Playing: bets and moves, by command and by button."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from discord import app_commands

from blackjack.engine.hands import Move
from blackjack.tables import actions
from blackjack.tables.actions import BetResult, ForfeitError
from blackjack.tables.betting import AskedBet, BetOnButton, BetOnShow, UsualBet, suggested_bets
from blackjack.tables.handle import TableHandle
from blackjack.tables.refusals import Offers, Stale
from blackjack.tables.seating.tournament import MAX_TOURNAMENT_HANDS, AskedTerms
from blackjack.tables.stored import TableKind
from blackjack.tables.view import PlayerView, SharedView, SoloView, TableView, TournamentView
from blackjack.ui.options import AmountText
from blackjack.ui.payload import Payload
from blackjack.ui.request import Request
from blackjack.ui.routes import Routes
from blackjack.ui.screens.prompts import bet_on_show
from blackjack.ui.screens.table import own_hand
from blackjack.ui.screens.table_buttons import MAX_AMOUNT_LENGTH, bet_chosen, bet_form
from blackjack.ui.table_frames import publisher_of, table_look

routes = Routes()

_DOUBLE_CLICK_SECONDS = 4


async def _show(request: Request, table: TableHandle, fresh: bool = False) -> None:
    await publisher_of(request.context, request.tables, table).show(request.reply, fresh)


async def _show_beside(request: Request, table: TableHandle, private: Payload, secret: bool = False) -> None:
    await publisher_of(request.context, request.tables, table).show_beside(request.reply, private, secret)


@asynccontextmanager
async def _clicked(request: Request, key: str) -> AsyncIterator[TableHandle]:
    """The table that a button names. A stale click, from a double tap or a crash, only redraws it."""
    table = await actions.clicked_table(request.tables, request.caller, key)
    try:
        yield table
    except Stale:
        if request.reply.table_message is None:
            raise
        await _show(request, table)


# Moves


@routes.click("move")
async def move_click(request: Request, key: str, moment: str, move: str) -> None:
    async with _clicked(request, key) as table:
        await actions.move(request.tables, key, request.user_id, Move(move), moment)
        await _show(request, table)


async def _move_command(request: Request, move: Move) -> None:
    key = actions.key_of_hand(request.tables, request.user_id)
    table = await actions.move(request.tables, key, request.user_id, move)
    await _show_beside(request, table, own_hand(table.view(seat_of=request.user_id), request.look))


def _add_move_command(move: Move) -> None:
    @routes.command(move.value)
    async def command(request: Request) -> None:
        await _move_command(request, move)


for _move in (Move.HIT, Move.STAND, Move.DOUBLE, Move.SPLIT, Move.SURRENDER):
    _add_move_command(_move)


@routes.command("insurance")
async def insurance(request: Request, take: bool = True) -> None:
    await _move_command(request, Move.INSURE if take else Move.DECLINE)


# Bets


def _suggest_bets(request: Request, typed: str) -> list[tuple[str, str]]:
    limits = actions.bet_limits(request.tables, actions.key_for_bets(request.tables, request.caller))
    typed = typed.strip()[:MAX_AMOUNT_LENGTH]
    spelt = [*map(request.words.amount, suggested_bets(limits)), "half", "all"]
    offers = [offer for offer in spelt if offer.startswith(typed.lower())]
    # What was typed comes first, so that Enter never picks a larger bet.
    return [(offer, offer) for offer in dict.fromkeys([typed, *offers]) if offer]


@routes.command("blackjack", bet=_suggest_bets)
async def blackjack(request: Request, bet: AmountText | None = None) -> None:
    if table := actions.table_to_show_again(request.tables, request.caller):
        await _show(request, table)
    else:
        await _bet_or_bring_back(request, TableKind.SOLO.key(request.user_id), bet)


@routes.command("table", server_only=True, bet=_suggest_bets)
async def shared_table(request: Request, bet: AmountText | None = None) -> None:
    await _bet_or_bring_back(request, TableKind.SHARED.key(request.caller.channel_id), bet)


@routes.command("bet", amount=_suggest_bets)
async def bet_command(request: Request, amount: AmountText) -> None:
    request.require_play_channel()
    key, typed = actions.key_for_bets(request.tables, request.caller), request.words.read_amount(amount)
    await _show_bet(request, await actions.bet_credits_or_chips(request.tables, request.caller, key, typed))


@routes.click("bet")
async def bet_click(request: Request, key: str, after: str, amount: str = "") -> None:
    async with _clicked(request, key) as table:
        request.require_play_channel()
        asked = BetOnButton(int(amount)) if amount else _bet_without_amount(request, table.view())
        after_round = _round_before_bet(request, table, int(after))
        await _show_bet(request, await actions.bet_by_button(request.tables, request.caller, key, asked, after_round))


@routes.click("step")
async def step_bet(request: Request, key: str, direction: str) -> None:
    async with _clicked(request, key) as table:
        await actions.step_bet(request.tables, request.caller, up=direction == "up")
        await _show(request, table)


@routes.click("form")
async def open_bet_form(request: Request, key: str) -> None:
    actions.check_owner(request.caller, key)
    await request.reply.form(bet_form(request.words, key, actions.bet_limits(request.tables, key)))


@routes.click("choose")
async def choose_bet(request: Request, key: str) -> None:
    actions.check_owner(request.caller, key)
    request.require_play_channel()
    form: Any = request.interaction.data
    typed = request.words.read_amount(form["components"][0]["component"]["value"])
    chosen = await actions.choose_bet(request.tables, request.caller, key, typed)
    view = chosen.table.view()
    match view.occupants:
        case TournamentView():
            await _show_secret_bet(request, chosen)
        case SoloView(player=PlayerView()):
            await _show(request, chosen.table)
        case SharedView(players=players) if any(p.user_id == request.user_id and p.bet for p in players):
            await _show(request, chosen.table)
        case _:
            await request.reply.private(**bet_chosen(request.words, Offers(key, view.round_number, (chosen.amount,))))


async def _bet_or_bring_back(request: Request, key: str, text: str | None) -> None:
    """An open hand can be brought back in any channel."""
    own = actions.table_of(request.tables, request.user_id)
    brings_back = text is None and own and own.key == key and own.has_cards(request.user_id)
    if not brings_back:
        request.require_play_channel()
    asked = UsualBet() if text is None else request.words.read_amount(text)
    result = await actions.bet_by_command(request.tables, request.caller, key, asked)
    await _show(request, result.table, fresh=result.opens_betting)


async def _show_bet(request: Request, result: BetResult) -> None:
    """A bet from outside a table that others share leaves its message where it is, if it can."""
    if request.reply.table_message or result.opens_betting or not result.table.is_shared:
        await _show(request, result.table, fresh=result.opens_betting)
    elif isinstance(result.table.view().occupants, TournamentView):
        await _show_secret_bet(request, result)
    else:
        await _show_beside(request, result.table, {"content": request.words.say("table.bet_placed", bet=result.amount)})


async def _show_secret_bet(request: Request, result: BetResult) -> None:
    placed = request.words.say("tournament.bet_placed", bet=result.amount)
    await _show_beside(request, result.table, {"content": placed}, secret=True)


def _bet_without_amount(request: Request, view: TableView) -> AskedBet:
    """What a button that names no amount stands for."""
    if isinstance(view.occupants, TournamentView):
        # It repeats the player's last bet. That was shown beside their hand, and the next deal makes the button stale.
        return UsualBet()
    message = request.reply.table_message
    description = message.embeds[0].description if message and message.embeds else None
    return BetOnShow(bet_on_show(view, table_look(request.context, request.server), request.user_id, description or ""))


def _round_before_bet(request: Request, table: TableHandle, on_button: int) -> int:
    """The round that a bet's button counts as coming after. It is normally the one in its id.

    Someone who scrolls up and presses the Deal button of an old solo message wants a new round, so that press counts
    as coming after the latest. Within seconds of a deal it is more likely the second half of a double tap.
    """
    clicked = request.reply.table_message
    if table.is_shared or clicked is None or clicked.id >= table.message_id:
        return on_button
    view = table.view()
    was_just_dealt = (
        view.dealt_at is not None and abs(request.server.clock.now() - view.dealt_at) <= _DOUBLE_CLICK_SECONDS
    )
    return on_button if was_just_dealt else view.round_number


# Leaving


@routes.command("leave")
async def leave_command(request: Request) -> None:
    if table := await _leave_or_ask(request, None):
        key = "table.left_standing" if table.has_cards(request.user_id) else "table.left"
        await request.reply.private(request.words.say(key))


@routes.click("leave")
async def leave_click(request: Request, key: str, table_id: str = "") -> None:
    async with _clicked(request, key):
        actions.check_same_table(request.tables, key, table_id)
        if table := await _leave_or_ask(request, key):
            await _show(request, table)


async def _leave_or_ask(request: Request, key: str | None) -> TableHandle | None:
    """The table that was left, or None if the player is first asked to give up a buy-in."""
    try:
        return await actions.leave(request.tables, request.user_id, key)
    except ForfeitError as error:
        table_id, buy_in = error.table_id, error.buy_in

    async def forfeit() -> str:
        await actions.forfeit(request.tables, request.user_id, table_id)
        return request.words.say("tournament.left")

    await request.ask_to_confirm(request.words.say("tournament.leave_warning", buy_in=buy_in), forfeit)
    return None


# Tournaments


@routes.command("tournament", server_only=True)
async def tournament(
    request: Request,
    buy_in: AmountText | None = None,
    hands: app_commands.Range[int, 1, MAX_TOURNAMENT_HANDS] | None = None,
) -> None:
    request.require_play_channel()
    asked = AskedTerms(None if buy_in is None else request.words.read_amount(buy_in), hands)
    await _show(request, await actions.enter_tournament(request.tables, request.caller, asked))


@routes.click("enter")
async def enter(request: Request, _key: str, table_id: str) -> None:
    request.require_play_channel()
    await _show(request, await actions.join_tournament(request.tables, request.caller, table_id))


@routes.click("start")
async def start(request: Request, key: str, table_id: str = "") -> None:
    request.require_play_channel()
    async with _clicked(request, key):
        actions.check_same_table(request.tables, key, table_id)
        await _show(request, await actions.start_tournament(request.tables, request.caller))
