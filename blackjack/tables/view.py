"""A table as its readers may see it, frozen at one moment.

A view has no hole card, shoe, seed or secret bet, and no result that is still being revealed. So no screen can
leak one. `live/viewing.py` makes it. All its times are by the wall clock.
"""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from blackjack.core.feats import NO_FEATS, Feat
from blackjack.core.settings import BetLimits, Settings
from blackjack.engine.cards import Card
from blackjack.engine.hands import Move, Seat
from blackjack.engine.payout import Payout
from blackjack.engine.round import Round
from blackjack.engine.rules import Rules
from blackjack.engine.side_bets import SideBet
from blackjack.tables.phases import Phase
from blackjack.tables.stored import RoundRecord, Stage


class SideBetView(Struct, frozen=True):
    """A wager on a side bet, and how it ended."""

    side_bet: SideBet
    stake: int
    net: int | None
    """None until the dealer has looked at the hole card."""


class Ending(Enum):
    """How a seat's turn ended, if not by its player's choice of move."""

    TIMED_OUT = auto()
    LEFT = auto()


class SeatView(Struct, frozen=True):
    """One seat of that round, with its holder's name."""

    number: int
    """It counts from 1."""
    name: str
    seat: Seat
    """As far as it is revealed."""
    side_bets: tuple[SideBetView, ...]
    even_money: bool
    """Whether insurance, for this seat, is an offer of even money."""
    ending: Ending | None
    user_id: int = 0
    is_awaited: bool = False
    can_insure: bool = False
    """Whether it is awaited for insurance, and can pay for it."""
    payout: Payout | None = None
    """None until the results are shown."""
    chips: int | None = None
    """In a tournament: what its player has besides this seat's stake, or in all once the results are shown."""
    feats: Feat = NO_FEATS
    """Those that this round was the first to earn. They wait for the results too."""

    @property
    def is_insured(self) -> bool:
        return any(wager.side_bet is SideBet.INSURANCE for wager in self.side_bets)

    @property
    def took_even_money(self) -> bool:
        return self.even_money and self.is_insured


class RoundView(Struct, frozen=True):
    """The cards of a round that are face up."""

    number: int
    rules: Rules
    dealer: tuple[Card, ...]
    """The cards that are face up."""
    seats: tuple[SeatView, ...]
    in_order: bool
    cards_left: int | None
    """What a lasting shoe held before the deal, or None if it was shuffled."""


class PlayerView(Struct, frozen=True):
    """Someone who sits at a table of credits, whether or not they have cards."""

    user_id: int
    name: str
    usual_bet: int
    bet: int
    """What they have staked on the next round."""
    sits_out: bool


class SoloView(Struct, frozen=True):
    """Who sits at a solo table."""

    player: PlayerView | None
    balance: int
    """The player's wallet, without a payout that is still being revealed."""


class SharedView(Struct, frozen=True):
    """Who sits at a channel's table."""

    players: tuple[PlayerView, ...]
    last_round: RoundView | None
    """The results that the bets or the cards on show have replaced."""
    unseated: tuple[str, ...]
    """Who lost their seat when the round on show was dealt."""
    may_deal_now: bool


class EntrantView(Struct, frozen=True):
    """Someone in a tournament. The size of their bet is secret, so it is not here."""

    name: str
    chips: int
    has_bet: bool
    can_bet: bool
    prize: int
    feats: Feat
    """Those that the last hand was the first to earn."""


class TournamentStatus(Struct, frozen=True):
    """Where a tournament stands between two hands."""

    stage: Stage
    pot: int
    entrants: tuple[EntrantView, ...]
    may_start: bool
    rematch_buy_in: int


class TournamentView(Struct, frozen=True):
    """A tournament's terms, and how far it has got."""

    buy_in: int
    hands: int
    hand_number: int
    """The hand in play, or else the last one. It is 0 before the first."""
    starting_chips: int
    most_entrants: int
    """How many the gift cap allows. The table may have fewer seats than that."""
    status: TournamentStatus | None
    """None while cards are out, when the chips would give the results away."""


class TableView(Struct, frozen=True):
    """One table at one moment: its round, who sits at it, and what can be pressed."""

    key: str
    table_id: str
    is_open: bool
    settings: Settings
    limits: BetLimits
    occupants: SoloView | SharedView | TournamentView | None
    """None for a tournament's table at which none has been opened."""
    phase: Phase
    round: RoundView | None
    """None in the BETTING phase."""
    round_number: int
    """The round in play, or else the last one, or 0."""
    dealt_at: int | None
    moment: str
    """What the buttons of the moves name."""
    moves: frozenset[Move]
    """Those that any awaited seat may make and can pay for."""
    offers_hints: bool
    turn_seconds: float
    deal_at: float | None
    deal_seconds: float
    """How long the countdown to `deal_at` is in all."""
    next_seal: str | None


def view_of_round(record: RoundRecord, seats: Iterable[SeatView], dealer: tuple[Card, ...]) -> RoundView:
    cards_left = len(record.deal.shoe) if record.deal.shoe else None
    return RoundView(record.number, record.deal.rules, dealer, tuple(seats), record.in_order, cards_left)


def may_take_even_money(round_: Round, seat: Seat) -> bool:
    return seat.hands[0].natural and round_.rules.has_even_money


def view_of_seat(record: RoundRecord, round_: Round, index: int, name: str, seat: Seat) -> SeatView:
    """What holds of a seat in any phase. `seat` is as much of it as is revealed."""
    side_bets = [
        SideBetView(wager.side_bet, wager.stake, None if round_.insuring else wager.net(round_.dealer))
        for wager in seat.side_wagers
    ]
    return SeatView(
        index + 1, name, seat, tuple(side_bets), may_take_even_money(round_, seat), ending_of(record, index)
    )


def view_of_finished_round(record: RoundRecord, names: Sequence[str]) -> RoundView:
    round_ = record.replay()
    seats = [
        replace(view_of_seat(record, round_, index, names[index], seat), payout=round_.payout(index))
        for index, seat in enumerate(round_.seats)
    ]
    return view_of_round(record, seats, round_.dealer)


def ending_of(record: RoundRecord, index: int) -> Ending | None:
    for recorded in record.moves:
        if recorded.seat == index and recorded.move is Move.STAND_ALL:
            return Ending.TIMED_OUT if recorded.timed_out else Ending.LEFT
    return None


class Departure(Struct, frozen=True):
    """What became of a leaver's stakes."""

    has_hand: bool
    """A hand of theirs stands, and is paid with its round."""
    returned: int
    """A bet that was not dealt yet, or the buy-in of a tournament that had not started."""
