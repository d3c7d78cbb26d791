"""Play for credits. The ledger holds each stake from the bet until it is paid or returned."""

from collections.abc import Mapping

from blackjack.core.settings import BetLimits, Settings
from blackjack.core.settled import SettledRound
from blackjack.engine.hands import Move
from blackjack.engine.round import Round
from blackjack.tables.betting import AskedBet, Bettor, agreed_bet
from blackjack.tables.change import TableChange
from blackjack.tables.stakes.base import Stakes
from blackjack.tables.stored import Player, SeatHolder, TableState
from blackjack.wallets import own_limits
from blackjack.wallets.limits import broke, require_funds
from blackjack.wallets.reasons import EntryReason
from storage.rows import Account


class Credits(Stakes):
    """Bets come from the players' wallets, and winnings go back to them."""

    are_credits = True

    def limits(self, settings: Settings) -> BetLimits:
        return settings.table.limits

    def at_stake(self, state: TableState, round_: Round | None) -> dict[int, int]:
        staked = {user_id: player.bet for user_id, player in state.players.items() if player.bet}
        if round_ and state.round_is_unpaid:
            for holder, seat in zip(state.holders, round_.seats, strict=True):
                if not seat.withdrawn:
                    staked[holder.user_id] = staked.get(holder.user_id, 0) + seat.staked
        return staked

    def free_funds(self, state: TableState, round_: Round, index: int, balances: Mapping[int, int]) -> int:
        return balances[state.holders[index].user_id]

    def take_bet(self, change: TableChange, user_id: int, asked: AskedBet) -> int:
        return_bet(change, user_id)
        book, limits = change.book, self.limits(change.settings)
        # This comes first, so that nobody is offered the daily or a rescue for a bet that they may not place.
        own_limits.require_may_bet(book, book.open_account(user_id), limits.lowest, change.rounds_in_play(user_id))
        account = solvent_account(change, user_id)
        usual = usual_bet_of(change.state.players[user_id], account, limits)
        bet = agreed_bet(asked, Bettor(change.key, change.state.round_number, usual, account.balance), limits)
        own_limits.require_allowed(book, account, bet)
        _hold(change, user_id, EntryReason.BET, bet)
        account.last_bet, account.left_tournament_at = bet, 0
        return bet

    def add_to_stake(self, change: TableChange, index: int, move: Move, cost: int) -> None:
        assert change.round
        user_id, at_risk = change.state.holders[index].user_id, change.round.added_risk(index, move)
        own_limits.require_allowed(change.book, change.book.open_account(user_id), at_risk)
        _hold(change, user_id, EntryReason(move), cost)

    def pay(self, change: TableChange, settled: SettledRound) -> None:
        book, key = change.book, change.round_entry_key()
        for paid in settled.seats:
            account, stake = book.account_in(paid.season, paid.user_id), paid.seat.staked
            book.release(account, change.key, EntryReason.PAYOUT, key, stake, stake + paid.payout.net, settled.number)
            index = change.state.seat_of(paid.user_id)
            assert index is not None
            # A solo table that is loaded again shows this balance until its next change.
            change.update_holder(index, SeatHolder(paid.user_id, change.state.holders[index].name, account.worth))


def usual_bet_of(player: Player | None, account: Account, limits: BetLimits) -> int:
    """Their last bet at this table, else in the server, else the default."""
    at_this_table = player.usual_bet if player else 0
    return at_this_table or account.last_bet or limits.default


def solvent_account(change: TableChange, user_id: int) -> Account:
    """The account of someone who can cover the smallest bet."""
    account, lowest = change.book.open_account(user_id), change.stakes.limits(change.settings).lowest
    if account.balance < lowest:
        raise broke(change.book, account, change.settings.economy, lowest)
    return account


def return_bet(change: TableChange, user_id: int) -> None:
    """Give back a bet that has not been dealt."""
    player = change.state.players.get(user_id)
    if player and player.bet:
        account = change.book.open_account(user_id)
        change.book.release(account, change.key, EntryReason.REFUND, change.next_entry_key(), player.bet, player.bet)
        change.update_player(user_id, bet=0)


def return_seats_stake(change: TableChange, index: int) -> None:
    """Give back all that a seat has staked in the round in play."""
    assert change.round
    account, stake = change.book.open_account(change.state.holders[index].user_id), change.round.seats[index].staked
    key, number = change.round_entry_key(), change.state.round_number
    change.book.release(account, change.key, EntryReason.REFUND, key, stake, stake, number)


def _hold(change: TableChange, user_id: int, reason: EntryReason, amount: int) -> None:
    account = change.book.open_account(user_id)
    require_funds(account, amount)
    change.book.hold(account, change.key, reason, change.next_entry_key(), amount)
