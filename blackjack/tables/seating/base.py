"""What every kind of seating answers for, and the steps that they have in common."""

from abc import ABC, abstractmethod
from collections.abc import Set
from typing import ClassVar

from msgspec import Struct

from blackjack.core.member import Caller
from blackjack.core.refusals import Refusal
from blackjack.core.settings import TableSettings
from blackjack.tables import dealing
from blackjack.tables.betting import AskedBet
from blackjack.tables.change import TableChange
from blackjack.tables.refusals import OldButton, TableFull
from blackjack.tables.stored import Player, SeatHolder, TableState
from blackjack.wallets.limits import active_account
from storage.rows import Account


class StakeElsewhereError(Exception):
    """The player's credits are held at another table."""

    def __init__(self, table_key: str) -> None:
        self.table_key = table_key


class TakenBack(Struct, frozen=True):
    """A bet, or a place in a tournament with its buy-in."""

    amount: int
    was_buy_in: bool = False


class Seating(ABC):
    """Decides who sits, when the deal comes, and what leaving means. One serves every table of its kind."""

    is_shared: ClassVar[bool]
    """Whether several can sit. Then seats last between rounds, and those who hold others up are reminded."""

    ended: ClassVar[type[Refusal]] = OldButton
    """The answer to a button of a table that has since closed."""

    # What a table waits for

    @abstractmethod
    def turn_seconds(self, pace: TableSettings) -> float: ...

    @abstractmethod
    def betting_seconds(self, state: TableState, pace: TableSettings) -> float | None:
        """How long an open table waits between rounds, or None if no deal is coming yet."""

    def results_seconds(self, state: TableState) -> float | None:
        """How long a round's results stay up before they give way by themselves, if they do."""
        return None

    def is_private(self, state: TableState, pace: TableSettings) -> bool:
        """Whether the table must never be shown in the channel."""
        return False

    def must_resume(self, state: TableState) -> bool:
        """Whether anything waits on a timer, which a restart must then set again."""
        return state.round_is_unpaid or (state.open and self.is_shared)

    def has_to_stay(self, state: TableState, user_id: int) -> bool:
        """Whether a player without cards is kept here, when a bet elsewhere would otherwise unseat them."""
        return False

    # What players do

    @abstractmethod
    def bet(self, change: TableChange, caller: Caller, asked: AskedBet) -> int:
        """Bet on the next round, and deal it if that is now due. Returns the amount."""

    @abstractmethod
    def leave(self, change: TableChange, user_id: int) -> None: ...

    @abstractmethod
    def keep_to_own_limits(self, change: TableChange, user_id: int) -> TakenBack | None:
        """Take back what a user has staked, if no card is dealt for it yet and their own limits would now refuse it."""

    def forget(self, change: TableChange, user_id: int) -> None:
        """Drop the id and name of a user who has nothing at stake."""
        change.state.players.pop(user_id, None)
        if (index := change.state.seat_of(user_id)) is not None:
            change.update_holder(index, SeatHolder(0, ""))

    # What time and the cards bring

    @abstractmethod
    def betting_ended(self, change: TableChange) -> None: ...

    def after_deal(self, change: TableChange) -> None:  # noqa: B027
        """The bets have become hands."""

    def after_round(self, change: TableChange) -> None:  # noqa: B027
        """The round has been paid."""

    @abstractmethod
    def close(self, change: TableChange) -> None:
        """End play at a table that is idle or out of reach. What is dealt stands, and is paid."""

    # What moderators do

    @abstractmethod
    def expel(self, change: TableChange, user_id: int) -> None:
        """Unseat a user who is banned."""

    @abstractmethod
    def withdraw(self, change: TableChange, user_id: int) -> None:
        """Return all that a user has at stake. Their hand neither wins nor loses."""

    def withdraw_each(self, change: TableChange, user_ids: Set[int]) -> None:
        """The round ends with its last awaited seat, so awaited seats go last."""

        def is_awaited(user_id: int) -> bool:
            index = change.unpaid_seat(user_id)
            return index is not None and change.round is not None and change.round.awaits(index)

        for user_id in sorted(change.state.user_ids() & user_ids, key=is_awaited):
            self.withdraw(change, user_id)

    @abstractmethod
    def withdraw_together(self, change: TableChange, user_ids: Set[int]) -> None:
        """Return these users' stakes for a change to many balances. It may end the play of others too."""

    def withdraw_all(self, change: TableChange) -> None:
        self.withdraw_together(change, change.state.user_ids())

    @abstractmethod
    def call_off(self, change: TableChange) -> None:
        """Close the table for a moderator."""


def admit(change: TableChange, caller: Caller) -> Account:
    """Give the caller a seat if they have none, and open the table if it is closed."""
    account = active_account(change.book, caller.user_id, caller.name)
    if account.table_key and account.table_key != change.key:
        raise StakeElsewhereError(account.table_key)
    if not change.state.open:
        change.state, change.round = TableState(open=True), None
    players, seats = change.state.players, change.settings.table.seats
    if caller.user_id not in players:
        if len(players) >= seats:
            raise TableFull(seats=seats)
        players[caller.user_id] = Player(caller.user_id, caller.name)
    return account


def place_bet(change: TableChange, caller: Caller, asked: AskedBet) -> int:
    bet = change.stakes.take_bet(change, caller.user_id, asked)
    change.update_player(
        caller.user_id, name=caller.name, bet=bet, usual_bet=bet, interaction_id=caller.interaction_id, sits_out=False
    )
    return bet


def deal_early(change: TableChange) -> None:
    """Deal before the time is up, unless the last round's results have not been shown yet."""
    if change.between_rounds and change.round_is_unchanged:
        dealing.deal(change)
