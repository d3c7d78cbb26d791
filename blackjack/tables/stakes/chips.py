"""Play for a tournament's chips. They are kept on the table, and the ledger holds only the buy-ins."""

from collections.abc import Mapping

from blackjack.core.settings import BetLimits, Settings
from blackjack.core.settled import SettledRound
from blackjack.engine.hands import Move
from blackjack.engine.round import Round
from blackjack.engine.rules import CREDIT
from blackjack.tables.betting import AskedBet, Bettor, agreed_bet
from blackjack.tables.change import TableChange
from blackjack.tables.refusals import OutOfChips, ShortOfChips
from blackjack.tables.stakes.base import Stakes
from blackjack.tables.stored import Player, TableState
from blackjack.wallets.reasons import EntryReason

STARTING_CHIPS = 1000 * CREDIT
MIN_CHIP_BET = 10 * CREDIT
_LIMITS = BetLimits(lowest=MIN_CHIP_BET, highest=500 * CREDIT, default=MIN_CHIP_BET)


def can_bet(player: Player) -> bool:
    return player.chips >= MIN_CHIP_BET


class Chips(Stakes):
    """A bet only names an amount. Chips change hands when the round is paid."""

    are_credits = False

    def limits(self, settings: Settings) -> BetLimits:
        return _LIMITS

    def at_stake(self, state: TableState, round_: Round | None) -> dict[int, int]:
        if state.tournament is None or not state.open:
            return {}
        return dict.fromkeys(state.players, state.tournament.buy_in)

    def free_funds(self, state: TableState, round_: Round, index: int, balances: Mapping[int, int]) -> int:
        return state.players[state.holders[index].user_id].chips - round_.seats[index].staked

    def take_bet(self, change: TableChange, user_id: int, asked: AskedBet) -> int:
        player = change.state.players[user_id]
        if not can_bet(player):
            raise OutOfChips
        bettor = Bettor(change.key, change.state.round_number, player.usual_bet or _LIMITS.default, player.chips)
        bet = agreed_bet(asked, bettor, _LIMITS)
        if bet > player.chips:
            raise ShortOfChips(need=bet, balance=player.chips)
        return bet

    def add_to_stake(self, change: TableChange, index: int, move: Move, cost: int) -> None:
        assert change.round
        free = self.free_funds(change.state, change.round, index, balances={})
        if cost > free:
            raise ShortOfChips(need=cost, balance=free)

    def pay(self, change: TableChange, settled: SettledRound) -> None:
        for seat in settled.seats:
            if player := change.state.players.get(seat.user_id):
                change.update_player(player.user_id, chips=player.chips + seat.payout.net)
        # These entries move nothing. They are how a history, and a deletion, find the round.
        for holder in change.state.holders:
            if holder.user_id:
                account = change.book.open_account(holder.user_id)
                change.book.post(
                    account, EntryReason.TOURNAMENT_HAND, change.round_entry_key(), 0, round=settled.number
                )
