"""Playing: bets and moves, by command and by button."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord
from discord import app_commands

from blackjack.engine.hands import Move
from blackjack.tables import actions
from blackjack.tables.actions import BetResult, ForfeitError
from blackjack.tables.betting import AskedBet, BetOnButton, BetOnShow, UsualBet, suggested_bets
from blackjack.tables.handle import TableHandle
from blackjack.tables.refusals import Offers, OldButton, OwnHandInstead, Stale
from blackjack.tables.seating.tournament import MAX_TOURNAMENT_HANDS, AskedTerms
from blackjack.tables.stored import TableKind
from blackjack.tables.view import Departure, TableView, TournamentView
from blackjack.text.amounts import Exact
from blackjack.text.names import clean_text
from blackjack.ui.delivery.publisher import Publisher
from blackjack.ui.options import AmountText
from blackjack.ui.payload import Payload
from blackjack.ui.request import Request
from blackjack.ui.routes import Routes
from blackjack.ui.screens.buttons import button_controls
from blackjack.ui.screens.shared_table import bet_on_show
from blackjack.ui.screens.table import departure_text, pointer
from blackjack.ui.screens.table_buttons import MAX_AMOUNT_LENGTH, bet_form, offer_buttons, offers_screen
from blackjack.ui.table_frames import OwnHandFrames, publisher_of, table_look

routes = Routes()

_DOUBLE_CLICK_SECONDS = 4


def _publisher(request: Request, table: TableHandle) -> Publisher:
    return publisher_of(request.context, request.tables, table)


async def _show(request: Request, table: TableHandle, move_down: bool = False) -> None:
    await _publisher(request, table).show(request.reply, move_down)


async def _bring(request: Request, table: TableHandle, sentence: str) -> None:
    """Bring a shared table to the bottom of the channel. If it has only just moved, say this and point to it."""

    def point() -> Payload:
        link = f"https://discord.com/channels/{request.server.id}/{table.channel_id}/{table.message_id}"
        return pointer(request.words, sentence, link)

    await _publisher(request, table).bring(request.reply, point)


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
async def move_click(request: Request, key: str, moment: str, move: str, even: str = "") -> None:
    async with _clicked(request, key) as table:
        await actions.move(request.tables, key, request.user_id, Move(move), moment, as_even_money=bool(even))
        await _show(request, table)


async def _move_command(request: Request, move: Move) -> None:
    key = actions.key_of_hand(request.tables, request.user_id)
    table = await actions.move(request.tables, key, request.user_id, move)
    await _publisher(request, table).follow_hand(request.reply, OwnHandFrames(table, request.look, request.user_id))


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
    spelt = map(request.words.amount, suggested_bets(limits))
    offers = [offer for offer in spelt if offer.startswith(typed.lower())]
    # What was typed comes first, so that Enter never picks a larger bet.
    return [(offer, offer) for offer in dict.fromkeys([typed, *offers]) if offer]


@routes.command("blackjack", bet=_suggest_bets)
async def blackjack(request: Request, bet: AmountText | None = None, private: bool | None = None) -> None:
    words, tables, caller = request.words, request.tables, request.caller
    if private is not None:
        await actions.choose_privacy(tables, caller, private)
    if table := actions.table_to_show_again(tables, caller):
        await _bring(request, table, words.say("table.you_are_here"))
        is_staked = False
    else:
        result = await _bet_or_bring_back(request, TableKind.SOLO.key(caller.user_id), bet)
        await _show(request, result.table)
        is_staked = bool(result.amount)
    if bet is not None and not is_staked:
        await request.reply.private(words.say("table.not_staked", bet=clean_text(bet)))
    if private is False and request.server.settings.table.private_solo:
        await request.reply.private(words.say("table.private_by_rule"))


@routes.command("table", server_only=True, bet=_suggest_bets)
async def shared_table(request: Request, bet: AmountText | None = None) -> None:
    result = await _bet_or_bring_back(request, TableKind.SHARED.key(request.caller.channel_id), bet)
    await _bring(request, result.table, _bet_placed(request, result))


@routes.command("bet", amount=_suggest_bets)
async def bet_command(request: Request, amount: AmountText) -> None:
    request.require_play_channel()
    key, typed = actions.key_for_bets(request.tables, request.caller), request.words.read_amount(amount)
    await _show_bet(request, await actions.bet_credits_or_chips(request.tables, request.caller, key, typed))


@routes.click("bet")
async def bet_click(request: Request, key: str, after: str, amount: str = "") -> None:
    request.require_play_channel()
    if actions.is_someone_elses(request.caller, key):
        own_key, wishes = TableKind.SOLO.key(request.user_id), [int(amount)] if amount else []
        raise OwnHandInstead(offers=await actions.offers_at(request.tables, request.caller, own_key, *wishes))
    async with _clicked(request, key) as table:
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
    """The form of a solo table."""
    if key != TableKind.SOLO.key(request.user_id):
        raise OldButton
    request.require_play_channel()
    chosen = await actions.choose_bet(request.tables, request.caller, request.words.read_amount(request.typed_in_form))
    view = chosen.table.view()
    if view.is_open and request.reply.table_message:
        await _show(request, chosen.table)
    else:
        offers = Offers(key, view.round_number, (chosen.amount,))
        await request.reply.page(**offers_screen(request.words, request.words.say("table.bet_chosen"), offers))


@routes.click("stake")
async def bet_by_form(request: Request, key: str) -> None:
    request.require_play_channel()
    await _show_bet(
        request,
        await actions.bet_by_command(
            request.tables, request.caller, key, request.words.read_amount(request.typed_in_form)
        ),
    )


@routes.click("deal")
async def deal_now(request: Request, key: str, after: str) -> None:
    async with _clicked(request, key) as table:
        await actions.deal_now(request.tables, key, request.user_id, int(after))
        await _show(request, table)


@routes.click("play")
async def play(request: Request) -> None:
    """It stakes nothing, as it names no amount. It puts the buttons that do in its own place."""
    request.require_play_channel()
    offers = await actions.offers_at(
        request.tables, request.caller, actions.key_for_credits(request.tables, request.caller)
    )
    await request.reply.update(view=button_controls(request.words, offer_buttons(offers)))


async def _bet_or_bring_back(request: Request, key: str, text: str | None) -> BetResult:
    """An open hand can be brought back in any channel."""
    own = actions.table_of(request.tables, request.user_id)
    brings_back = text is None and own and own.key == key and own.has_cards(request.user_id)
    if not brings_back:
        request.require_play_channel()
    asked = UsualBet() if text is None else request.words.read_amount(text)
    return await actions.bet_by_command(request.tables, request.caller, key, asked)


async def _show_bet(request: Request, result: BetResult) -> None:
    """A round's first bet brings its table down. Later ones leave it where it is."""
    table, reply, told = result.table, request.reply, _bet_placed(request, result)
    # Anyone can read the options of a command that was answered in public. A form's text stays unseen.
    must_stay_unseen = _is_for_chips(table) and request.interaction.type is discord.InteractionType.application_command
    if not table.is_shared:
        await _show(request, table)
        if not result.amount:
            await reply.private(request.words.say("table.finish_first"))
    elif reply.table_message:
        await _show(request, table, move_down=result.opens_betting)
        if _is_for_chips(table) and request.interaction.type is discord.InteractionType.modal_submit:
            await reply.private(told)
    elif result.opens_betting and not must_stay_unseen:
        await _bring(request, table, told)
    else:
        await _publisher(request, table).show_beside(reply, {"content": told}, secret=must_stay_unseen)


def _is_for_chips(table: TableHandle) -> bool:
    return TableKind.of(table.key) is TableKind.TOURNAMENT


def _bet_placed(request: Request, result: BetResult) -> str:
    if not result.amount:
        return request.words.say("table.nothing_new")
    key = "tournament.bet_placed" if _is_for_chips(result.table) else "table.bet_placed"
    return request.words.say(key, bet=result.amount)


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
    if departure := await _leave_or_ask(request, None):
        await request.reply.private(departure_text(request.words, departure))


@routes.click("leave")
async def leave_click(request: Request, key: str, table_id: str = "") -> None:
    async with _clicked(request, key) as table:
        actions.check_same_table(request.tables, key, table_id)
        if await _leave_or_ask(request, key):
            await _show(request, table)


async def _leave_or_ask(request: Request, key: str | None) -> Departure | None:
    """None if the player is first asked to give up a buy-in."""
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
    await _enter(request, asked)


@routes.click("rematch")
async def rematch(request: Request, buy_in: str, hands: str) -> None:
    request.require_play_channel()
    await _enter(request, AskedTerms(Exact(int(buy_in)), int(hands)))


async def _enter(request: Request, asked: AskedTerms) -> None:
    table = await actions.enter_tournament(request.tables, request.caller, asked)
    await _bring(request, table, request.words.say("tournament.entered"))


@routes.click("enter")
async def enter(request: Request, _key: str, table_id: str) -> None:
    request.require_play_channel()
    table = await actions.join_tournament(request.tables, request.caller, table_id)
    if request.reply.table_message:
        await _show(request, table)
    else:
        await _bring(request, table, request.words.say("tournament.entered"))


@routes.click("start")
async def start(request: Request, key: str, table_id: str = "") -> None:
    request.require_play_channel()
    async with _clicked(request, key):
        actions.check_same_table(request.tables, key, table_id)
        await _show(request, await actions.start_tournament(request.tables, request.caller), move_down=True)
