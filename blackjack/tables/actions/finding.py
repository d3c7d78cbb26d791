"""Which table a command or a button means."""

from blackjack.core.member import Caller
from blackjack.core.settings import BetLimits
from blackjack.tables.handle import TableHandle
from blackjack.tables.kinds import format_of
from blackjack.tables.live.table import Table
from blackjack.tables.refusals import (
    NoHand,
    NotYourTable,
    Stale,
)
from blackjack.tables.registry import Tables
from blackjack.tables.stored import TableKind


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


def is_someone_elses(caller: Caller, key: str) -> bool:
    return not format_of(key).seating.is_shared and key != TableKind.SOLO.key(caller.user_id)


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
    if table and table.is_shared and table.channel_id == caller.channel_id and cannot_leave(table, caller.user_id):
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


def bet_limits(tables: Tables, key: str) -> BetLimits:
    return format_of(key).stakes.limits(tables.server.settings)


def cannot_leave(table: Table, user_id: int) -> bool:
    return table.has_cards(user_id) or table.seating.has_to_stay(table.state, user_id)
