"""What players do at tables. A button and a slash command call the same function here."""

from collections.abc import Callable
from typing import TypeVar

from msgspec import Struct

from blackjack.core.member import Caller
from blackjack.core.refusals import CoachNotReady, Overloaded
from blackjack.engine.hands import Move
from blackjack.engine.rules import CREDIT
from blackjack.learning.refusals import HintsOff, NoHintsInTournaments
from blackjack.tables.betting import Asked
from blackjack.tables.change import Dealer, StakeElsewhereError
from blackjack.tables.live.table import Phase, Table
from blackjack.tables.refusals import (
    AlreadyIn,
    BetAtLimit,
    NoHand,
    NotSeated,
    OldButton,
    PlayingElsewhere,
    Stale,
    TournamentJustEnded,
    TournamentOver,
)
from blackjack.tables.registry import Room
from blackjack.tables.seating.tournament import TournamentDealer
from blackjack.tables.stored import Stage, TableKind
from storage.book import Book
from storage.errors import UnavailableError

T = TypeVar("T")

_CHIPS_IN_MIND_SECONDS = 600
_BET_LADDER = [step * 10**power for power in range(10) for step in (1, 2, 3, 5)]


class Placed(Struct, frozen=True):
    table: Table
    amount: int = 0
    """Nothing was staked if this is 0."""
    first: bool = False
    """The first bet since a shared table's results."""


class ForfeitError(Exception):
    """Leaving would cost a buy-in, which the player has not agreed to."""

    def __init__(self, table_id: str, buy_in: int) -> None:
        super().__init__(table_id)
        self.table_id = table_id
        self.buy_in = buy_in


class _NothingToDoError(Exception):
    pass


def _refuse_if_behind(room: Room) -> None:
    if room.house.is_behind():
        raise Overloaded


async def _sit(room: Room, caller: Caller, table: Table, act: Callable[[Dealer], T], check: Callable[[], None]) -> T:
    """Act at a table, in one change with leaving any other where the caller has no cards out."""
    user_id = caller.user_id
    previous = room.table_of(user_id)
    others = [previous] if previous and previous is not table else []

    def check_free() -> None:
        check()
        _refuse_if_behind(room)
        for other in others:
            if other.state.stakes(other.round).get(user_id) is not None and (
                other.has_cards(user_id) or other.kind is TableKind.TOURNAMENT
            ):
                raise PlayingElsewhere(channel_id=other.channel_id)

    def switch(_book: Book, dealers: list[Dealer]) -> T:
        room.refuse_if_paused()
        for other in dealers[1:]:
            other.leave(user_id)
        return act(dealers[0])

    try:
        return await room.change([table, *others], [user_id], switch, check_free)
    except StakeElsewhereError as error:
        other = room.tables.get(error.table_key)
        raise PlayingElsewhere(channel_id=other.channel_id if other else caller.channel_id) from None


async def bet(
    room: Room, caller: Caller, key: str, asked: Asked, after: int | None = None, may_mean_chips: bool = False
) -> Placed:
    """Bet on a table's next round. A solo table deals at once.

    A button names the round that it comes `after`. A command with nothing new to ask stakes nothing, and its
    caller shows the table again. One that `may_mean_chips` stakes no credits just after a tournament.
    """
    if key not in room.tables:
        _refuse_if_behind(room)
    table = await room.table(key, caller.channel_id)
    user_id = caller.user_id

    def check() -> None:
        state = table.state
        has_solo_hand = table.kind is TableKind.SOLO and table.has_cards(user_id)
        is_in = user_id in state.players and state.players[user_id].bet
        was_dealt = state.open and state.seat_of(user_id) is not None
        if after is None:
            if has_solo_hand or (asked is None and (is_in or not table.between_rounds)):
                raise _NothingToDoError
        elif has_solo_hand or (after != state.round_number and was_dealt):
            raise Stale
        elif is_in:
            raise AlreadyIn
        else:
            table.check_click_gap(user_id)

    def place(dealer: Dealer) -> Placed:
        if may_mean_chips and table.kind is not TableKind.TOURNAMENT:
            _refuse_after_tournament(dealer.book, user_id)
        first = table.kind is TableKind.SHARED and (table.phase is Phase.RESULTS or not table.state.open)
        dealer.bet(caller, asked)
        return Placed(table, dealer.state.players[user_id].usual_bet, first)

    try:
        placed = await _sit(room, caller, table, place, check)
    except _NothingToDoError:
        return Placed(table)
    if after is not None:
        table.note_click(user_id)
    return placed


def _refuse_after_tournament(book: Book, user_id: int) -> None:
    if abs(book.now - book.account(user_id).left_tournament_at) < _CHIPS_IN_MIND_SECONDS:
        raise TournamentJustEnded


def table_for_bets(room: Room, caller: Caller) -> str:
    """Where `/bet` goes: one's tournament, else this channel's table, else a solo table."""
    seat = room.table_of(caller.user_id)
    if seat and seat.kind is TableKind.TOURNAMENT:
        return seat.key
    shared = room.open_table(TableKind.SHARED.key(caller.channel_id))
    return shared.key if shared else TableKind.SOLO.key(caller.user_id)


async def choose_bet(room: Room, caller: Caller, key: str, text: str) -> Placed:
    table = await room.table(key, caller.channel_id)
    amount = await room.change_table(table, lambda dealer: dealer.choose_bet(caller, text), caller.user_id)
    return Placed(table, amount)


async def step_bet(room: Room, caller: Caller, up: bool) -> Table:
    """Move a solo table's bet to the next round number."""
    table = await room.table(TableKind.SOLO.key(caller.user_id), caller.channel_id)

    def step(dealer: Dealer) -> None:
        player = dealer.state.players.get(caller.user_id)
        if player is None:
            raise OldButton
        if table.has_cards(caller.user_id):
            raise Stale
        table.check_click_gap(caller.user_id)
        limits, balance = room.settings.table, dealer.book.account(caller.user_id).balance
        lowest, highest = limits.min_bet, max(min(limits.max_bet, balance // CREDIT), limits.min_bet)
        steps = {lowest, highest, *[step for step in (*_BET_LADDER, 15, 25, 75) if lowest < step < highest]}
        now = player.usual_bet // CREDIT
        beyond = [step for step in steps if (step > now if up else step < now)]
        if not beyond:
            raise BetAtLimit(lowest=lowest * CREDIT, highest=highest * CREDIT)
        dealer.choose_bet(caller, str(min(beyond) if up else max(beyond)))

    await room.change_table(table, step, caller.user_id)
    return table


def hand_table(room: Room, user_id: int) -> Table:
    table = room.table_of(user_id)
    if table is None:
        raise NoHand
    return table


async def move(room: Room, table: Table, user_id: int, move: Move, frame: str | None = None) -> None:
    seat = 0

    def check() -> None:
        nonlocal seat
        seat = table.seat_to_move(user_id, move, frame)

    try:
        await room.change_table(table, lambda dealer: dealer.move(seat, move), check=check)
    except UnavailableError:
        table.restart_timers()
        raise
    if frame is not None:
        table.note_click(user_id)


def hint(room: Room, table: Table, user_id: int) -> tuple[int, dict[Move, float]]:
    """The user's seat, and the value of each move that it can make and pay for."""
    if table.kind is TableKind.TOURNAMENT:
        raise NoHintsInTournaments
    if not room.settings.table.hints:
        raise HintsOff
    seat = table.seat_to_move(user_id, None, None)
    assert table.round
    odds = room.house.coach.ready(table.round.rules)
    if odds is None:
        raise CoachNotReady
    values = odds.of_seat(table.round, seat)
    return seat, {move: values[move] for move in table.choices(seat)}


async def leave(room: Room, user_id: int, key: str | None = None, may_forfeit: bool = True) -> Table:
    """A button names the `key` of its table."""
    table = room.table_of(user_id)
    if table is None or key not in (None, table.key):
        raise NotSeated

    def check() -> None:
        tournament = table.state.tournament
        if tournament and tournament.buy_in and tournament.stage is Stage.RUNNING and not may_forfeit:
            raise ForfeitError(table.state.id, tournament.buy_in)
        if key is not None:
            if table.has_cards(user_id):
                raise Stale
            table.check_click_gap(user_id)

    await room.change_table(table, lambda dealer: dealer.leave(user_id), check=check)
    return table


async def enter_tournament(
    room: Room, caller: Caller, buy_in: str | None = None, hands: int | None = None, lobby: str | None = None
) -> Table:
    """Open or join the channel's tournament. A button names its `lobby`, and never opens a new one."""
    table = await room.table(TableKind.TOURNAMENT.key(caller.channel_id), caller.channel_id)

    def check() -> None:
        if lobby is not None and (lobby != table.state.id or not table.state.open):
            raise TournamentOver
        if table.state.open and caller.user_id in table.state.players:
            raise _NothingToDoError if lobby is None else AlreadyIn()

    try:
        await _sit(
            room, caller, table, lambda dealer: _host(dealer).enter(caller, buy_in, hands, lobby is not None), check
        )
    except _NothingToDoError:
        return table
    return table


async def start_tournament(room: Room, caller: Caller) -> Table:
    table = await room.table(TableKind.TOURNAMENT.key(caller.channel_id), caller.channel_id)
    await room.change_table(table, lambda dealer: _host(dealer).start(caller.user_id))
    return table


def _host(dealer: Dealer) -> TournamentDealer:
    assert isinstance(dealer, TournamentDealer)
    return dealer
