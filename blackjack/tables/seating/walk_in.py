"""Tables where a bet is all that it takes to sit down: one's own, and the one that a channel shares."""

from collections.abc import Set

from blackjack.core.member import Caller
from blackjack.core.settings import TableSettings
from blackjack.engine.hands import Move
from blackjack.tables import dealing
from blackjack.tables.betting import AskedBet, typed_bet
from blackjack.tables.change import TableChange
from blackjack.tables.seating.base import Seating, admit, deal_early, place_bet
from blackjack.tables.stakes.credits import return_bet, return_seats_stake
from blackjack.tables.stored import TableState
from blackjack.text.amounts import TypedAmount
from blackjack.wallets.limits import require_funds

_MISSED_ROUNDS_TO_FREE_A_SEAT = 2
_RESULTS_SECONDS = 5
"""How long results stay up when everyone has already bet again."""


class WalkIn(Seating):
    """Players come and go between any two rounds, and each has their own credits at stake."""

    def choose_bet(self, change: TableChange, caller: Caller, typed: TypedAmount) -> int:
        """Change one's usual bet. Only a bet that is already placed is staked anew."""
        player = change.state.players.get(caller.user_id)
        if player and player.bet:
            return self.bet(change, caller, typed)
        account = change.book.open_account(caller.user_id, caller.name)
        bet = typed_bet(typed, account.balance, change.stakes.limits(change.settings))
        require_funds(account, bet)
        account.last_bet = bet
        if player:
            change.update_player(caller.user_id, usual_bet=bet)
        return bet

    def leave(self, change: TableChange, user_id: int) -> None:
        """A bet not yet dealt is returned. A dealt hand stands, and is paid with the round."""
        dealing.stand(change, user_id)
        return_bet(change, user_id)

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

    def bet(self, change: TableChange, caller: Caller, asked: AskedBet) -> int:
        admit(change, caller)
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

    def after_deal(self, change: TableChange) -> None:
        for user_id, player in list(change.state.players.items()):
            if player.missed >= _MISSED_ROUNDS_TO_FREE_A_SEAT:
                del change.state.players[user_id]

    def close(self, change: TableChange) -> None:
        super().close(change)
        change.state.players.clear()


def _regulars_have_bet(state: TableState) -> bool:
    """Regulars are those who played the last round. A new table has none, so it waits out its countdown."""
    regulars = [player for player in state.players.values() if player.played_last]
    return bool(regulars) and all(player.bet for player in regulars)
