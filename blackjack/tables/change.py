"""A change to a table in the making.

It is made on a copy of the table, inside one ledger item. The copy becomes the table only after that item is
committed, so a move that was not stored did not happen and showed no card.
"""

from collections.abc import Sequence
from copy import copy
from typing import TYPE_CHECKING, Protocol, TypedDict, Unpack

from msgspec.structs import replace

from blackjack.core.server import Server
from blackjack.core.settled import RoundRecorder
from blackjack.engine.hands import Seat
from blackjack.engine.round import Round
from blackjack.tables.stored import SeatHolder, TableState
from storage.book import Book
from storage.errors import LedgerError

if TYPE_CHECKING:
    from blackjack.tables.seating.base import Seating
    from blackjack.tables.stakes.base import Stakes


class PlayerFields(TypedDict, total=False):
    name: str
    bet: int
    interaction_id: int
    usual_bet: int
    played_last: bool
    missed: int
    sits_out: bool
    chips: int
    prize: int


class TableChange:
    """A copy of one table, with the Book that takes its credits. `dealing`, the stakes and the seating work on it."""

    def __init__(self, table: "ChangingTable", book: Book, server: Server, recorders: Sequence[RoundRecorder]) -> None:
        self.key = table.key
        self.stakes = table.stakes
        self.seating = table.seating
        self.book = book
        self.settings = server.settings
        self.odds = server.runtime.odds
        self.recorders = recorders
        self.before = table.state
        self.between_rounds = table.between_rounds
        """Whether players had seen the last round's results when this change began."""
        self.state = copy(table.state)
        self.state.players = dict(table.state.players)
        self.round = table.round
        """It is the table's own until a move forks it."""
        self.steps: dict[int, list[Seat]] = {}
        """For each seat that moved, how it is to look after each card that is still to be revealed."""
        self.clears_results = False
        """Whether the last round's results should make way for the bets on the next."""
        self.is_seen = True
        """False if it leaves the table looking the same, which then is not drawn again."""
        self.unseated: list[str] = []
        """The names of those who lost their seat with this deal, for missing rounds."""
        self.balances: dict[int, int] = {}
        """The wallets of those who hold a seat of the round, as `finish` found them."""
        self._entries = 0

    @property
    def round_is_unchanged(self) -> bool:
        return self.state.record is self.before.record

    def unpaid_seat(self, user_id: int) -> int | None:
        """The user's seat in a round that is not paid yet, unless it was withdrawn."""
        index = self.state.seat_of(user_id)
        if index is None or self.round is None or not self.state.round_is_unpaid or self.round.seats[index].withdrawn:
            return None
        return index

    def rounds_in_play(self, user_id: int) -> int:
        return 0 if self.unpaid_seat(user_id) is None else 1

    def update_player(self, user_id: int, **fields: Unpack[PlayerFields]) -> None:
        self.state.players[user_id] = replace(self.state.players[user_id], **fields)

    def update_holder(self, index: int, holder: SeatHolder) -> None:
        holders = self.state.holders
        self.state.holders = (*holders[:index], holder, *holders[index + 1 :])

    def show_new_feats(self) -> None:
        """Put the feats that this change has awarded on their seats, to be shown with the results."""
        for index, holder in enumerate(self.state.holders):
            if holder.user_id and (feats := self.book.new_feats(holder.user_id)):
                self.update_holder(index, replace(holder, feats=holder.feats | feats))

    def next_entry_key(self) -> str:
        self._entries += 1
        return f"{self.state.id}:{self.state.version}:{self._entries}"

    def round_entry_key(self) -> str:
        """A seat's stake ends once in a round, however it ends, and this key makes sure of it."""
        return f"round:{self.state.round_number}"

    def finish(self) -> None:
        """Close a table that has emptied, and check that the ledger holds just what is at stake here."""
        state = self.state
        state.open = state.open and bool(state.players or state.round_is_unpaid)
        state.version += 1
        accounts = [self.book.find(holder.user_id) for holder in state.holders if holder.user_id]
        self.balances = {account.user_id: account.balance for account in accounts if account}
        at_stake = self.stakes.at_stake(state, self.round)
        held = self.book.holds_at(self.key, self.before.user_ids() | state.user_ids())
        if at_stake != held:
            raise LedgerError(f"table {self.key} has {at_stake} at stake, but the ledger holds {held}")


class ChangingTable(Protocol):
    """What a change takes from the table in memory."""

    key: str
    stakes: "Stakes"
    seating: "Seating"
    state: TableState
    round: Round | None
    between_rounds: bool
