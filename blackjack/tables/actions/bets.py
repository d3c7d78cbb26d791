"""Bets on the next round, and hurrying its deal."""

from collections.abc import Callable

from msgspec import Struct

from blackjack.core.member import Caller
from blackjack.tables.actions.finding import bet_limits
from blackjack.tables.actions.seats import NothingToDoError, refuse_if_behind, sit
from blackjack.tables.betting import AskedBet, Bettor, UsualBet
from blackjack.tables.change import TableChange
from blackjack.tables.handle import TableHandle
from blackjack.tables.live.table import Table
from blackjack.tables.refusals import (
    AlreadyIn,
    BetFirst,
    Offers,
    Stale,
    StillBetting,
    TournamentJustEnded,
)
from blackjack.tables.registry import Tables
from blackjack.tables.seating.walk_in import still_to_bet
from blackjack.tables.stakes.credits import usual_bet_of
from blackjack.text.amounts import TypedAmount
from blackjack.wallets.accounts import account_of

_CHIPS_IN_MIND_SECONDS = 600
_LATECOMERS_SECONDS = 3


class BetResult(Struct, frozen=True):
    """The table that a bet went to, and what it staked there."""

    table: TableHandle
    amount: int = 0
    """Nothing was staked if this is 0."""
    opens_betting: bool = False
    """It is the first bet since the results, at a table that several share."""


async def bet_by_command(tables: Tables, caller: Caller, key: str, asked: AskedBet) -> BetResult:
    """Bet on a table's next round. A command with nothing new to ask stakes nothing."""
    table = await _table_for_a_bet(tables, caller, key)

    def check() -> None:
        has_nothing_to_do = _has_bet(table, caller.user_id) or not table.between_rounds
        if _has_solo_hand(table, caller.user_id) or (isinstance(asked, UsualBet) and has_nothing_to_do):
            raise NothingToDoError

    return await _bet(tables, caller, table, lambda change: change.seating.bet(change, caller, asked), check)


async def bet_credits_or_chips(tables: Tables, caller: Caller, key: str, typed: TypedAmount) -> BetResult:
    """For `/bet`, which bets chips in a tournament and credits elsewhere. It must not take one for the other."""
    table = await _table_for_a_bet(tables, caller, key)

    def check() -> None:
        if _has_solo_hand(table, caller.user_id):
            raise NothingToDoError

    def place(change: TableChange) -> int:
        if change.stakes.are_credits:
            ended_at = change.book.open_account(caller.user_id).left_tournament_at
            if abs(change.book.now - ended_at) < _CHIPS_IN_MIND_SECONDS:
                raise TournamentJustEnded
        return change.seating.bet(change, caller, typed)

    return await _bet(tables, caller, table, place, check)


async def bet_by_button(tables: Tables, caller: Caller, key: str, asked: AskedBet, after_round: int) -> BetResult:
    """A button names the round that it comes after, so that a second press cannot bet on a second round."""
    table, user_id = await _table_for_a_bet(tables, caller, key), caller.user_id

    def check() -> None:
        was_dealt = table.state.open and table.state.seat_of(user_id) is not None
        if _has_solo_hand(table, user_id) or (was_dealt and after_round != table.state.round_number):
            raise Stale
        if _has_bet(table, user_id):
            raise AlreadyIn
        table.clicks.check(user_id)

    result = await _bet(tables, caller, table, lambda change: change.seating.bet(change, caller, asked), check)
    table.clicks.note_click(user_id)
    return result


async def deal_now(tables: Tables, key: str, user_id: int, after_round: int) -> None:
    """Cut a shared table's countdown short, leaving a moment for anyone who is about to join."""
    table = tables.by_key[key]
    async with table.lock:
        if not table.between_rounds or after_round != table.state.round_number:
            raise Stale
        if not _has_bet(table, user_id):
            raise BetFirst
        if waiting := still_to_bet(table.state):
            raise StillBetting(count=len(waiting))
        table.hurry_deal(_LATECOMERS_SECONDS)


async def offers_at(tables: Tables, caller: Caller, key: str) -> Offers:
    """A bet of credits that the caller could place with one press: their usual one, or else the smallest."""
    table = await tables.load(key, caller.channel_id)
    limits, player = bet_limits(tables, key), table.state.players.get(caller.user_id)
    account = await account_of(tables.server, caller.user_id)
    usual = usual_bet_of(player, account, limits)
    return Bettor(key, table.state.round_number, usual, account.balance).offers(limits, usual)


async def _table_for_a_bet(tables: Tables, caller: Caller, key: str) -> Table:
    if key not in tables.by_key:
        refuse_if_behind(tables)
    return await tables.load(key, caller.channel_id)


async def _bet(
    tables: Tables, caller: Caller, table: Table, place: Callable[[TableChange], int], check: Callable[[], None]
) -> BetResult:
    def act(change: TableChange) -> BetResult:
        has_bets = any(player.bet for player in table.state.players.values())
        opens_betting = table.is_shared and (not table.state.open or (table.between_rounds and not has_bets))
        return BetResult(table, place(change), opens_betting)

    try:
        return await sit(tables, caller, table, act, check)
    except NothingToDoError:
        return BetResult(table)


def _has_bet(table: Table, user_id: int) -> bool:
    player = table.state.players.get(user_id)
    return player is not None and player.bet > 0


def _has_solo_hand(table: Table, user_id: int) -> bool:
    return not table.is_shared and table.has_cards(user_id)
