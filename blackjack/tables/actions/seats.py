"""Sitting down, entering a tournament, and leaving."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from blackjack.core.member import Caller
from blackjack.core.refusals import Overloaded
from blackjack.tables.actions.finding import cannot_leave
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_table, change_tables
from blackjack.tables.handle import TableHandle
from blackjack.tables.live.table import Table
from blackjack.tables.refusals import (
    AlreadyIn,
    NotSeated,
    PlayingElsewhere,
    Stale,
    TournamentOver,
)
from blackjack.tables.registry import Tables
from blackjack.tables.seating import tournament
from blackjack.tables.seating.base import StakeElsewhereError
from blackjack.tables.seating.tournament import AskedTerms
from blackjack.tables.stored import Stage, TableKind
from blackjack.tables.view import Departure
from storage.book import Book
from storage.errors import UnavailableError

T = TypeVar("T")


class ForfeitError(Exception):
    """Leaving would cost a buy-in, which the player has not agreed to."""

    def __init__(self, table_id: str, buy_in: int) -> None:
        self.table_id = table_id
        self.buy_in = buy_in


class NothingToDoError(Exception):
    """A command asks for what is already so. Its caller shows the table again."""


async def enter_tournament(tables: Tables, caller: Caller, asked: AskedTerms) -> TableHandle:
    """Open the channel's tournament, or join it."""
    table = await tables.load(TableKind.TOURNAMENT.key(caller.channel_id), caller.channel_id)

    def check() -> None:
        if table.seating.has_to_stay(table.state, caller.user_id):
            raise NothingToDoError

    with suppress(NothingToDoError):
        await sit(tables, caller, table, lambda change: tournament.enter(change, caller, asked), check)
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
    await sit(tables, caller, table, lambda change: tournament.enter(change, caller, asked), check)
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


async def sit(
    tables: Tables, caller: Caller, table: Table, act: Callable[[TableChange], T], check: Callable[[], None]
) -> T:
    """Act at a table. In the same change, leave any other table that the caller is free to leave."""
    user_id = caller.user_id
    previous = tables.of_player(user_id)
    others = [previous] if previous and previous is not table else []

    def check_free() -> None:
        check()
        refuse_if_behind(tables)
        for other in others:
            if cannot_leave(other, user_id) and user_id in other.stakes.at_stake(other.state, other.round):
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


def refuse_if_behind(tables: Tables) -> None:
    if tables.server.runtime.is_behind():
        raise Overloaded
