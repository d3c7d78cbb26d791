"""What players do at tables. A button and a slash command call the same function here.

A table is named by its key, and comes back as a handle, from which its view can be had.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from msgspec import Struct

from blackjack.core.member import Caller
from blackjack.core.refusals import Overloaded
from blackjack.core.settings import BetLimits
from blackjack.engine.hands import Move
from blackjack.tables import dealing
from blackjack.tables.betting import AskedBet, Bettor, UsualBet, stepped_bet
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_table, change_tables
from blackjack.tables.handle import TableHandle
from blackjack.tables.kinds import format_of
from blackjack.tables.live.table import Table
from blackjack.tables.live.turns import check_button, check_even_money, check_legal, seat_to_move
from blackjack.tables.refusals import (
    AlreadyIn,
    BetFirst,
    NoHand,
    NotSeated,
    NotYourTable,
    Offers,
    OldButton,
    PlayingElsewhere,
    Stale,
    StillBetting,
    TournamentJustEnded,
    TournamentOver,
)
from blackjack.tables.registry import Tables
from blackjack.tables.seating import tournament
from blackjack.tables.seating.base import StakeElsewhereError
from blackjack.tables.seating.tournament import AskedTerms
from blackjack.tables.seating.walk_in import choose_usual_bet, still_to_bet
from blackjack.tables.stored import Stage, TableKind
from blackjack.tables.view import Departure
from blackjack.text.amounts import Exact, TypedAmount
from blackjack.wallets.accounts import account_of
from storage.book import Book
from storage.errors import UnavailableError

T = TypeVar("T")

_CHIPS_IN_MIND_SECONDS = 600
_LATECOMERS_SECONDS = 3


class BetResult(Struct, frozen=True):
    """The table that a bet went to, and what it staked there."""

    table: TableHandle
    amount: int = 0
    """Nothing was staked if this is 0."""
    opens_betting: bool = False
    """It is the first bet since the results, at a table that several share."""


class ForfeitError(Exception):
    """Leaving would cost a buy-in, which the player has not agreed to."""

    def __init__(self, table_id: str, buy_in: int) -> None:
        self.table_id = table_id
        self.buy_in = buy_in


class _NothingToDoError(Exception):
    """A command asks for what is already so. Its caller shows the table again."""


# Finding a table


async def clicked_table(tables: Tables, caller: Caller, key: str) -> TableHandle:
    """The table that a button names, which may be an empty one."""
    check_owner(caller, key)
    return await tables.load(key, caller.channel_id)


def check_same_table(tables: Tables, key: str, table_id: str) -> None:
    """A channel's tables follow one another under one key, so a button also names the one that it was made for."""
    table = tables.by_key[key]
    if not table_id:
        # Release 1.0.0 drew this button without one.
        raise Stale
    if table_id != table.state.id:
        raise table.seating.ended()


def check_owner(caller: Caller, key: str) -> None:
    if is_someone_elses(caller, key):
        raise NotYourTable


def table_of(tables: Tables, user_id: int) -> TableHandle | None:
    return tables.of_player(user_id)


def key_of_hand(tables: Tables, user_id: int) -> str:
    table = tables.of_player(user_id)
    if table is None:
        raise NoHand
    return table.key


def table_to_show_again(tables: Tables, caller: Caller) -> TableHandle | None:
    """The table in this channel that keeps the caller from a solo hand, if there is one."""
    table = tables.of_player(caller.user_id)
    if table and table.is_shared and table.channel_id == caller.channel_id and _cannot_leave(table, caller.user_id):
        return table
    return None


def key_for_bets(tables: Tables, caller: Caller) -> str:
    """Where `/bet` goes: one's tournament, else this channel's table, else a solo table."""
    own = tables.of_player(caller.user_id)
    if own and own.seating.has_to_stay(own.state, caller.user_id):
        return own.key
    shared = tables.by_key.get(TableKind.SHARED.key(caller.channel_id))
    return shared.key if shared and shared.state.open else TableKind.SOLO.key(caller.user_id)


def key_for_credits(tables: Tables, caller: Caller) -> str:
    """Where `Play` leads: the shared table at which the caller sits, or else their own."""
    own = tables.of_player(caller.user_id)
    return own.key if own and own.stakes.are_credits else TableKind.SOLO.key(caller.user_id)


def is_someone_elses(caller: Caller, key: str) -> bool:
    return not format_of(key).seating.is_shared and key != TableKind.SOLO.key(caller.user_id)


def bet_limits(tables: Tables, key: str) -> BetLimits:
    return format_of(key).stakes.limits(tables.server.settings)


# Moves


async def move(
    tables: Tables, key: str, user_id: int, move: Move, moment: str | None = None, as_even_money: bool = False
) -> TableHandle:
    """A button names the `moment` that it was drawn for. A command names none."""
    table = tables.by_key[key]
    index = 0

    def check() -> None:
        nonlocal index
        if moment is not None:
            check_button(table, user_id, move, moment)
        index = seat_to_move(table, user_id)
        if moment is not None:
            table.clicks.check(user_id)
        check_legal(table, index, move)
        if as_even_money:
            check_even_money(table, index)

    try:
        await change_table(tables, table, lambda change: dealing.play(change, index, move), check=check)
    except UnavailableError:
        table.restart_timers()
        raise
    if moment is not None:
        table.clicks.note_click(user_id)
    return table


# Bets


async def bet_by_command(tables: Tables, caller: Caller, key: str, asked: AskedBet) -> BetResult:
    """Bet on a table's next round. A command with nothing new to ask stakes nothing."""
    table = await _table_for_a_bet(tables, caller, key)

    def check() -> None:
        has_nothing_to_do = _has_bet(table, caller.user_id) or not table.between_rounds
        if _has_solo_hand(table, caller.user_id) or (isinstance(asked, UsualBet) and has_nothing_to_do):
            raise _NothingToDoError

    return await _bet(tables, caller, table, lambda change: change.seating.bet(change, caller, asked), check)


async def bet_credits_or_chips(tables: Tables, caller: Caller, key: str, typed: TypedAmount) -> BetResult:
    """For `/bet`, which bets chips in a tournament and credits elsewhere. It must not take one for the other."""
    table = await _table_for_a_bet(tables, caller, key)

    def check() -> None:
        if _has_solo_hand(table, caller.user_id):
            raise _NothingToDoError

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


async def offers_at(tables: Tables, caller: Caller, key: str, *wishes: int) -> Offers:
    """Bets of credits that the caller could place with one press: their usual one, and these wishes."""
    table = await tables.load(key, caller.channel_id)
    limits, player = bet_limits(tables, key), table.state.players.get(caller.user_id)
    account = await account_of(tables.server, caller.user_id)
    usual = (player.usual_bet if player else 0) or account.last_bet or limits.default
    return Bettor(key, table.state.round_number, usual, account.balance).offers(limits, usual, *wishes)


# A solo table's own choices


async def choose_bet(tables: Tables, caller: Caller, typed: TypedAmount) -> BetResult:
    """Set what Deal will stake."""
    table = await tables.load(TableKind.SOLO.key(caller.user_id), caller.channel_id)
    amount = await change_table(tables, table, lambda change: choose_usual_bet(change, caller, typed), caller.user_id)
    return BetResult(table, amount)


async def choose_privacy(tables: Tables, caller: Caller, private: bool) -> None:
    """It is remembered, and holds at once for a hand that is open."""
    table = await tables.load(TableKind.SOLO.key(caller.user_id), caller.channel_id)

    def choose(change: TableChange) -> None:
        change.book.open_account(caller.user_id, caller.name).plays_privately = private
        change.state.private = private

    await change_table(tables, table, choose, caller.user_id)


async def step_bet(tables: Tables, caller: Caller, up: bool) -> TableHandle:
    """Move a solo table's bet to the next round number."""
    table = await tables.load(TableKind.SOLO.key(caller.user_id), caller.channel_id)

    def check() -> None:
        if caller.user_id not in table.state.players:
            raise OldButton
        if table.has_cards(caller.user_id):
            raise Stale
        table.clicks.check(caller.user_id)

    def step(change: TableChange) -> None:
        usual_bet = change.state.players[caller.user_id].usual_bet
        balance = change.book.open_account(caller.user_id).balance
        bet = stepped_bet(usual_bet, up, balance, change.stakes.limits(change.settings))
        choose_usual_bet(change, caller, Exact(bet))

    await change_table(tables, table, step, caller.user_id, check)
    return table


async def _table_for_a_bet(tables: Tables, caller: Caller, key: str) -> Table:
    if key not in tables.by_key:
        _refuse_if_behind(tables)
    return await tables.load(key, caller.channel_id)


async def _bet(
    tables: Tables, caller: Caller, table: Table, place: Callable[[TableChange], int], check: Callable[[], None]
) -> BetResult:
    def act(change: TableChange) -> BetResult:
        has_bets = any(player.bet for player in table.state.players.values())
        opens_betting = table.is_shared and (not table.state.open or (table.between_rounds and not has_bets))
        return BetResult(table, place(change), opens_betting)

    try:
        return await _sit(tables, caller, table, act, check)
    except _NothingToDoError:
        return BetResult(table)


def _has_bet(table: Table, user_id: int) -> bool:
    player = table.state.players.get(user_id)
    return player is not None and player.bet > 0


def _has_solo_hand(table: Table, user_id: int) -> bool:
    return not table.is_shared and table.has_cards(user_id)


# Sitting down and leaving


async def enter_tournament(tables: Tables, caller: Caller, asked: AskedTerms) -> TableHandle:
    """Open the channel's tournament, or join it."""
    table = await tables.load(TableKind.TOURNAMENT.key(caller.channel_id), caller.channel_id)

    def check() -> None:
        if table.seating.has_to_stay(table.state, caller.user_id):
            raise _NothingToDoError

    with suppress(_NothingToDoError):
        await _sit(tables, caller, table, lambda change: tournament.enter(change, caller, asked), check)
    return table


async def join_tournament(tables: Tables, caller: Caller, table_id: str) -> TableHandle:
    """For the button under a tournament's terms. It never opens a new one."""
    table = await tables.load(TableKind.TOURNAMENT.key(caller.channel_id), caller.channel_id)

    def check() -> None:
        if table_id != table.state.id or not table.state.open:
            raise TournamentOver
        if caller.user_id in table.state.players:
            raise AlreadyIn

    asked = AskedTerms(saw_terms=True)
    await _sit(tables, caller, table, lambda change: tournament.enter(change, caller, asked), check)
    return table


async def start_tournament(tables: Tables, caller: Caller) -> TableHandle:
    table = await tables.load(TableKind.TOURNAMENT.key(caller.channel_id), caller.channel_id)
    await change_table(tables, table, lambda change: tournament.start(change, caller.user_id))
    return table


async def leave(tables: Tables, user_id: int, key: str | None = None) -> Departure:
    """A button names the `key` of its table. Raises ForfeitError if a buy-in would be lost."""
    table = tables.of_player(user_id)
    if table is None or key not in (None, table.key):
        raise NotSeated

    def check() -> None:
        terms = table.state.tournament
        if terms and terms.buy_in and terms.stage is Stage.RUNNING:
            raise ForfeitError(table.state.id, terms.buy_in)
        if key is not None:
            if table.has_cards(user_id):
                raise Stale
            table.clicks.check(user_id)

    def act(change: TableChange) -> Departure:
        player, terms = change.state.players.get(user_id), change.state.tournament
        bet = player.bet if player else 0
        returned = terms.buy_in if terms else bet
        has_hand = terms is None and table.has_cards(user_id)
        change.seating.leave(change, user_id)
        return Departure(has_hand, returned)

    return await change_table(tables, table, act, check=check)


async def forfeit(tables: Tables, user_id: int, table_id: str) -> None:
    """Leave a tournament, having agreed to lose the buy-in."""
    table = tables.of_player(user_id)
    if table is None or table.state.id != table_id:
        raise TournamentOver
    await change_table(tables, table, lambda change: change.seating.leave(change, user_id))


async def close_unreachable(tables: Tables, key: str) -> None:
    """Stand and pay the hands of a table whose channel is gone. If this fails, its timers do the same."""
    if table := tables.by_key.get(key):
        table.lost_its_message()
        with suppress(UnavailableError):
            await change_table(tables, table, lambda change: change.seating.close(change))


async def _sit(
    tables: Tables, caller: Caller, table: Table, act: Callable[[TableChange], T], check: Callable[[], None]
) -> T:
    """Act at a table. In the same change, leave any other table that the caller is free to leave."""
    user_id = caller.user_id
    previous = tables.of_player(user_id)
    others = [previous] if previous and previous is not table else []

    def check_free() -> None:
        check()
        _refuse_if_behind(tables)
        for other in others:
            if _cannot_leave(other, user_id) and user_id in other.stakes.at_stake(other.state, other.round):
                raise PlayingElsewhere(channel_id=other.channel_id)

    def switch(_book: Book, changes: list[TableChange]) -> T:
        tables.server.refuse_if_paused()
        here, *elsewhere = changes
        for change in elsewhere:
            change.seating.leave(change, user_id)
        return act(here)

    try:
        return await change_tables(tables, [table, *others], [user_id], switch, check_free)
    except StakeElsewhereError as error:
        other = tables.by_key.get(error.table_key)
        raise PlayingElsewhere(channel_id=other.channel_id if other else caller.channel_id) from None


def _cannot_leave(table: Table, user_id: int) -> bool:
    return table.has_cards(user_id) or table.seating.has_to_stay(table.state, user_id)


def _refuse_if_behind(tables: Tables) -> None:
    if tables.server.runtime.is_behind():
        raise Overloaded
