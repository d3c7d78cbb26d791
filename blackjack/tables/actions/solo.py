"""A solo table's own choices: what Deal will stake, and who sees it."""

from blackjack.core.member import Caller
from blackjack.tables.actions.bets import BetResult
from blackjack.tables.betting import stepped_bet
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_table
from blackjack.tables.handle import TableHandle
from blackjack.tables.live.table import Table
from blackjack.tables.refusals import (
    OldButton,
    Stale,
)
from blackjack.tables.registry import Tables
from blackjack.tables.seating.walk_in import choose_usual_bet
from blackjack.tables.stakes.credits import solvent_account
from blackjack.tables.stored import TableKind
from blackjack.text.amounts import Exact, TypedAmount


async def choose_bet(tables: Tables, caller: Caller, typed: TypedAmount) -> BetResult:
    """Set what Deal will stake."""
    table = await _own_table(tables, caller)
    amount = await change_table(tables, table, lambda change: choose_usual_bet(change, caller, typed), caller.user_id)
    return BetResult(table, amount)


async def step_bet(tables: Tables, caller: Caller, up: bool) -> TableHandle:
    """Move a solo table's bet to the next round number."""
    table = await _own_table(tables, caller)

    def check() -> None:
        if caller.user_id not in table.state.players:
            raise OldButton
        if table.has_cards(caller.user_id):
            raise Stale
        table.clicks.check(caller.user_id)

    def step(change: TableChange) -> None:
        usual_bet = change.state.players[caller.user_id].usual_bet
        balance = solvent_account(change, caller.user_id).balance
        bet = stepped_bet(usual_bet, up, balance, change.stakes.limits(change.settings))
        choose_usual_bet(change, caller, Exact(bet))

    await change_table(tables, table, step, caller.user_id, check)
    return table


async def require_smallest_bet(tables: Tables, caller: Caller) -> None:
    """Refuse a player who is broke, with their ways back. Otherwise the table learns their balance."""
    table = await _own_table(tables, caller)
    await change_table(tables, table, lambda change: solvent_account(change, caller.user_id), caller.user_id)


async def choose_privacy(tables: Tables, caller: Caller, private: bool) -> None:
    """It is remembered, and holds at once for a hand that is open."""
    table = await _own_table(tables, caller)

    def choose(change: TableChange) -> None:
        change.book.open_account(caller.user_id, caller.name).plays_privately = private
        change.state.private = private

    await change_table(tables, table, choose, caller.user_id)


async def _own_table(tables: Tables, caller: Caller) -> Table:
    return await tables.load(TableKind.SOLO.key(caller.user_id), caller.channel_id)
