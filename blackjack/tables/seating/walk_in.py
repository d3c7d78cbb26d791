"""Tables where a bet is all that it takes to sit down: one's own, and the one that a channel shares."""

from collections.abc import Set

from blackjack.core.member import Caller
from blackjack.core.settings import TableSettings
from blackjack.engine.hands import Move
from blackjack.tables import dealing
from blackjack.tables.betting import AskedBet, typed_bet
from blackjack.tables.change import TableChange
from blackjack.tables.seating.base import Seating, TakenBack, admit, deal_early, place_bet
from blackjack.tables.stakes.credits import return_bet, return_seats_stake
from blackjack.tables.stored import Player, TableState
from blackjack.text.amounts import TypedAmount
from blackjack.wallets import own_limits
from blackjack.wallets.limits import require_funds
from storage.book import Book
from storage.rows import Account

_MISSED_ROUNDS_TO_FREE_A_SEAT = 2
_RESULTS_SECONDS = 5
"""How long results stay up when everyone has already bet again."""


class WalkIn(Seating):
    """Players come and go between any two rounds, and each has their own credits at stake."""

    def leave(self, change: TableChange, user_id: int) -> None:
        """A bet not yet dealt is returned. A dealt hand stands, and is paid with the round."""
        dealing.walk_away(change, user_id)
        return_bet(change, user_id)

    def keep_to_own_limits(self, change: TableChange, user_id: int) -> TakenBack | None:
        player, account = change.state.players.get(user_id), change.book.open_account(user_id)
        rounds = change.rounds_in_play(user_id) + 1
        if not player or not player.bet or own_limits.would_allow_again(change.book, account, player.bet, rounds):
            return None
        return_bet(change, user_id)
        return TakenBack(player.bet)

    def betting_ended(self, change: TableChange) -> None:
        dealing.deal(change)

    def close(self, change: TableChange) -> None:
        for user_id in change.state.user_ids():
            return_bet(change, user_id)
            dealing.stand(change, user_id)

    def expel(self, change: TableChange, user_id: int) -> None:
        self.leave(change, user_id)

    def withdraw(self, change: TableChange, user_id: int) -> None:
        return_bet(change, user_id)
        if (index := change.unpaid_seat(user_id)) is not None:
            return_seats_stake(change, index)
            dealing.play(change, index, Move.WITHDRAW)

    def withdraw_together(self, change: TableChange, user_ids: Set[int]) -> None:
        self.withdraw_each(change, user_ids)

    def call_off(self, change: TableChange) -> None:
        self.close(change)


class Solo(WalkIn):
    """One player, whose bet deals at once. They stay on the table, so that it remembers their bet."""

    is_shared = False

    def turn_seconds(self, pace: TableSettings) -> float:
        return pace.solo_turn_seconds

    def betting_seconds(self, state: TableState, pace: TableSettings) -> float | None:
        return None

    def is_private(self, state: TableState, pace: TableSettings) -> bool:
        return state.private or pace.private_solo

    def bet(self, change: TableChange, caller: Caller, asked: AskedBet) -> int:
        account = admit(change, caller)
        change.state.private = account.plays_privately
        bet = place_bet(change, caller, asked)
        dealing.deal(change)
        return bet


class Shared(WalkIn):
    """A channel's players. The first bet starts a countdown, which ends early once last round's players are all in."""

    is_shared = True

    def turn_seconds(self, pace: TableSettings) -> float:
        return pace.turn_seconds

    def betting_seconds(self, state: TableState, pace: TableSettings) -> float | None:
        if not any(player.bet for player in state.players.values()):
            return None
        return min(_RESULTS_SECONDS, pace.betting_seconds) if _regulars_have_bet(state) else pace.betting_seconds

    def bet(self, change: TableChange, caller: Caller, asked: AskedBet) -> int:
        admit(change, caller)
        bet = place_bet(change, caller, asked)
        change.clears_results = True
        if _regulars_have_bet(change.state):
            deal_early(change)
        return bet

    def leave(self, change: TableChange, user_id: int) -> None:
        super().leave(change, user_id)
        if change.state.players.pop(user_id, None) and _regulars_have_bet(change.state):
            deal_early(change)

    def keep_to_own_limits(self, change: TableChange, user_id: int) -> TakenBack | None:
        taken_back = super().keep_to_own_limits(change, user_id)
        if user_id in change.state.players and not change.state.round_is_unpaid:
            _note_if_sits_out(change, user_id)
            if change.state.players[user_id].sits_out and _regulars_have_bet(change.state):
                deal_early(change)
        return taken_back

    def after_deal(self, change: TableChange) -> None:
        for user_id, player in list(change.state.players.items()):
            if player.missed >= _MISSED_ROUNDS_TO_FREE_A_SEAT:
                del change.state.players[user_id]
                change.unseated.append(player.name)

    def after_round(self, change: TableChange) -> None:
        for user_id in change.state.players:
            _note_if_sits_out(change, user_id)

    def close(self, change: TableChange) -> None:
        super().close(change)
        change.state.players.clear()


def choose_usual_bet(change: TableChange, caller: Caller, typed: TypedAmount) -> int:
    """Set what a solo table's Deal will stake. Nothing is staked yet."""
    account = change.book.open_account(caller.user_id, caller.name)
    bet = typed_bet(typed, account.balance, change.stakes.limits(change.settings))
    require_funds(account, bet)
    account.last_bet = bet
    if caller.user_id in change.state.players:
        change.update_player(caller.user_id, usual_bet=bet)
    return bet


def still_to_bet(state: TableState) -> list[Player]:
    return [player for player in state.players.values() if not player.bet and not player.sits_out]


def _note_if_sits_out(change: TableChange, user_id: int) -> None:
    account, lowest = change.book.find(user_id), change.stakes.limits(change.settings).lowest
    cannot_bet = account is not None and not _can_bet(change.book, account, lowest)
    change.update_player(user_id, sits_out=cannot_bet and not change.state.players[user_id].bet)


def _can_bet(book: Book, account: Account, lowest: int) -> bool:
    # A wallet from an earlier season is filled again when it is next used.
    is_broke = account.balance < lowest and account.season == book.server_row.season
    return not is_broke and own_limits.allows(book, account, lowest, rounds=1)


def _regulars_have_bet(state: TableState) -> bool:
    """Regulars are those who played the last round and can go on. A new table has none, so it counts down in full."""
    regulars = [player for player in state.players.values() if player.played_last and not player.sits_out]
    return bool(regulars) and all(player.bet for player in regulars)
