"""Bets, by command, button and form."""

import discord

from blackjack.tables.actions import bets, finding, solo
from blackjack.tables.actions.bets import BetResult
from blackjack.tables.betting import AskedBet, BetOnButton, BetOnShow, UsualBet, suggested_bets
from blackjack.tables.handle import TableHandle
from blackjack.tables.refusals import Offers, OldButton, OwnHandInstead
from blackjack.tables.stored import TableKind
from blackjack.tables.view import TableView, TournamentView
from blackjack.text.names import clean_text
from blackjack.ui.commands.tables.showing import bring, clicked_or_redrawn, publisher_for, show
from blackjack.ui.options import AmountText
from blackjack.ui.request import Request
from blackjack.ui.routes import Routes
from blackjack.ui.screens.buttons import button_controls
from blackjack.ui.screens.shared_table import bet_on_show
from blackjack.ui.screens.table_buttons import MAX_AMOUNT_LENGTH, bet_form, offer_buttons, offers_screen
from blackjack.ui.table_frames import table_look

routes = Routes()


_DOUBLE_CLICK_SECONDS = 4


def _suggest_bets(request: Request, typed: str) -> list[tuple[str, str]]:
    limits = finding.bet_limits(request.tables, finding.key_for_bets(request.tables, request.caller))
    typed = typed.strip()[:MAX_AMOUNT_LENGTH]
    spelt = map(request.words.amount, suggested_bets(limits))
    offers = [offer for offer in spelt if offer.startswith(typed.lower())]
    # What was typed comes first, so that Enter never picks a larger bet.
    return [(offer, offer) for offer in dict.fromkeys([typed, *offers]) if offer]


@routes.command("blackjack", bet=_suggest_bets)
async def blackjack(request: Request, bet: AmountText | None = None, private: bool | None = None) -> None:
    words, tables, caller = request.words, request.tables, request.caller
    if private is not None:
        await solo.choose_privacy(tables, caller, private)
    if table := finding.table_to_show_again(tables, caller):
        await bring(request, table, words.say("table.you_are_here"))
        if bet is None and not table.has_cards(caller.user_id):
            await request.reply.private(words.say("tournament.still_entered"))
        is_staked = False
    else:
        result = await _bet_or_bring_back(request, TableKind.SOLO.key(caller.user_id), bet)
        await show(request, result.table)
        is_staked = bool(result.amount)
    if bet is not None and not is_staked:
        await request.reply.private(words.say("table.not_staked", bet=clean_text(bet)))
    if private is False and request.server.settings.table.private_solo:
        await request.reply.private(words.say("table.private_by_rule"))


@routes.command("table", server_only=True, bet=_suggest_bets)
async def shared_table(request: Request, bet: AmountText | None = None) -> None:
    result = await _bet_or_bring_back(request, TableKind.SHARED.key(request.caller.channel_id), bet)
    await bring(request, result.table, _bet_placed(request, result))


@routes.command("bet", amount=_suggest_bets)
async def bet_command(request: Request, amount: AmountText) -> None:
    request.require_play_channel()
    key, typed = finding.key_for_bets(request.tables, request.caller), request.words.read_amount(amount)
    await _show_bet(request, await bets.bet_credits_or_chips(request.tables, request.caller, key, typed))


@routes.click("bet")
async def bet_click(request: Request, key: str, after: str, amount: str = "") -> None:
    request.require_play_channel()
    if finding.is_someone_elses(request.caller, key):
        own_key = TableKind.SOLO.key(request.user_id)
        raise OwnHandInstead(offers=await bets.offers_at(request.tables, request.caller, own_key))
    async with clicked_or_redrawn(request, key) as table:
        asked = BetOnButton(int(amount)) if amount else _bet_without_amount(request, table.view())
        after_round = _round_before_bet(request, table, int(after))
        await _show_bet(request, await bets.bet_by_button(request.tables, request.caller, key, asked, after_round))


@routes.click("step")
async def step_bet(request: Request, key: str, direction: str) -> None:
    async with clicked_or_redrawn(request, key) as table:
        await solo.step_bet(request.tables, request.caller, up=direction == "up")
        await show(request, table)


@routes.click("ways")
async def ways_back(request: Request, key: str) -> None:
    """Under the result that left a solo player broke. Once they have credits again, it brings Deal back."""
    async with clicked_or_redrawn(request, key) as table:
        await solo.require_smallest_bet(request.tables, request.caller)
        await show(request, table)


@routes.click("form")
async def open_bet_form(request: Request, key: str) -> None:
    finding.check_owner(request.caller, key)
    await request.reply.form(bet_form(request.words, key, finding.bet_limits(request.tables, key)))


@routes.click("choose")
async def choose_bet(request: Request, key: str) -> None:
    """The form of a solo table."""
    if key != TableKind.SOLO.key(request.user_id):
        raise OldButton
    request.require_play_channel()
    chosen = await solo.choose_bet(request.tables, request.caller, request.words.read_amount(request.typed_in_form))
    view = chosen.table.view()
    if view.is_open and request.reply.table_message:
        await show(request, chosen.table)
    else:
        offers = Offers(key, view.round_number, (chosen.amount,))
        await request.reply.page(**offers_screen(request.words, request.words.say("table.bet_chosen"), offers))


@routes.click("stake")
async def bet_by_form(request: Request, key: str) -> None:
    request.require_play_channel()
    await _show_bet(
        request,
        await bets.bet_by_command(
            request.tables, request.caller, key, request.words.read_amount(request.typed_in_form)
        ),
    )


@routes.click("deal")
async def deal_now(request: Request, key: str, after: str) -> None:
    async with clicked_or_redrawn(request, key) as table:
        await bets.deal_now(request.tables, key, request.user_id, int(after))
        await show(request, table)


@routes.click("play")
async def play(request: Request) -> None:
    """It stakes nothing, as it names no amount. It puts the buttons that do in its own place."""
    request.require_play_channel()
    offers = await bets.offers_at(
        request.tables, request.caller, finding.key_for_credits(request.tables, request.caller)
    )
    await request.reply.update(view=button_controls(request.words, offer_buttons(offers)))


async def _bet_or_bring_back(request: Request, key: str, text: str | None) -> BetResult:
    """An open hand can be brought back in any channel."""
    own = finding.table_of(request.tables, request.user_id)
    brings_back = text is None and own and own.key == key and own.has_cards(request.user_id)
    if not brings_back:
        request.require_play_channel()
    asked = UsualBet() if text is None else request.words.read_amount(text)
    return await bets.bet_by_command(request.tables, request.caller, key, asked)


async def _show_bet(request: Request, result: BetResult) -> None:
    """A round's first bet brings its table down. Later ones leave it where it is."""
    table, reply, told = result.table, request.reply, _bet_placed(request, result)
    # Anyone can read the options of a command that was answered in public. A form's text stays unseen.
    must_stay_unseen = _is_for_chips(table) and request.interaction.type is discord.InteractionType.application_command
    if not table.is_shared:
        await show(request, table)
        if not result.amount:
            await reply.private(request.words.say("table.finish_first"))
    elif reply.table_message:
        await show(request, table, move_down=result.opens_betting)
        if _is_for_chips(table) and request.interaction.type is discord.InteractionType.modal_submit:
            await reply.private(told)
    elif result.opens_betting and not must_stay_unseen:
        await bring(request, table, told)
    else:
        await publisher_for(request, table).show_beside(reply, {"content": told}, secret=must_stay_unseen)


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
