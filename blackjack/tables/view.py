"""A table as its readers may see it, frozen at one moment.

A view has no hole card, shoe, seed or secret bet, and no result that is still being revealed. So no screen can
leak one. `live/viewing.py` makes it. All its times are by the wall clock.
"""

from collections.abc import Iterable, Sequence

from msgspec import Struct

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


class SeatView(Struct, frozen=True):
    """One seat of that round, with its holder's name."""

    number: int
    """It counts from 1."""
    name: str
    seat: Seat
    """As far as it is revealed."""
    side_bets: tuple[SideBetView, ...]
    deadline: float | None = None
    """When it stands, if it is this seat's turn."""
    payout: Payout | None = None
    """None until the results are shown."""
    balance: int | None = None
    """Its player's credits after the round, if it was played for credits."""


class RoundView(Struct, frozen=True):
    """The cards of a round that are face up."""

    number: int
    rules: Rules
    dealer: tuple[Card, ...]
    """The cards that are face up."""
    seats: tuple[SeatView, ...]
    cards_left: int | None
    """What a lasting shoe held before the deal, or None if it was shuffled."""


class PlayerView(Struct, frozen=True):
    """Someone who sits at a table of credits, whether or not they have cards."""

    user_id: int
    name: str
    usual_bet: int
    bet: int
    """What they have staked on the next round."""


class SoloView(Struct, frozen=True):
    """Who sits at a solo table."""

    player: PlayerView | None
    first_seal: str | None
    """The seal of a first round, which no earlier message could show."""


class SharedView(Struct, frozen=True):
    """Who sits at a channel's table."""

    players: tuple[PlayerView, ...]


class EntrantView(Struct, frozen=True):
    """Someone in a tournament. The size of their bet is secret, so it is not here."""

    name: str
    chips: int
    has_bet: bool
    can_bet: bool
    prize: int


class TournamentStatus(Struct, frozen=True):
    """Where a tournament stands between two hands."""

    stage: Stage
    pot: int
    entrants: tuple[EntrantView, ...]
    may_start: bool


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
    deal_at: float | None
    next_seal: str | None


def view_of_round(record: RoundRecord, seats: Iterable[SeatView], dealer: tuple[Card, ...]) -> RoundView:
    cards_left = len(record.deal.shoe) if record.deal.shoe else None
    return RoundView(record.number, record.deal.rules, dealer, tuple(seats), cards_left)


def view_of_side_bets(round_: Round, seat: Seat) -> tuple[SideBetView, ...]:
    return tuple(
        [
            SideBetView(wager.side_bet, wager.stake, None if round_.insuring else wager.net(round_.dealer))
            for wager in seat.side_wagers
        ]
    )


def view_of_finished_round(record: RoundRecord, names: Sequence[str]) -> RoundView:
    round_ = record.replay()
    seats = [
        SeatView(index + 1, names[index], seat, view_of_side_bets(round_, seat), payout=round_.payout(index))
        for index, seat in enumerate(round_.seats)
    ]
    return view_of_round(record, seats, round_.dealer)
