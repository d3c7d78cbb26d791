"""What every kind of stakes answers for."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

from blackjack.core.settings import BetLimits, Settings
from blackjack.core.settled import SettledRound
from blackjack.engine.hands import Move
from blackjack.engine.round import Round
from blackjack.tables.betting import AskedBet
from blackjack.tables.change import TableChange
from blackjack.tables.stored import TableState


class Stakes(ABC):
    """Takes bets and pays rounds. It keeps nothing itself, so one serves every table of its kind."""

    are_credits: ClassVar[bool]
    """Only play for credits gets hints, and counts in statistics and on boards."""

    @abstractmethod
    def limits(self, settings: Settings) -> BetLimits: ...

    @abstractmethod
    def at_stake(self, state: TableState, round_: Round | None) -> dict[int, int]:
        """The credits that the ledger should be holding here, by user."""

    @abstractmethod
    def free_funds(self, state: TableState, round_: Round, index: int, balances: Mapping[int, int]) -> int:
        """What a seat has left to pay for a move with."""

    @abstractmethod
    def take_bet(self, change: TableChange, user_id: int, asked: AskedBet) -> int:
        """Stake a player's bet on the next round, in place of any that is on it. Returns the amount."""

    @abstractmethod
    def add_to_stake(self, change: TableChange, index: int, move: Move, cost: int) -> None:
        """Pay for a double, a split or insurance."""

    @abstractmethod
    def pay(self, change: TableChange, settled: SettledRound) -> None: ...
