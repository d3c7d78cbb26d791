"""A round that has just been paid, as one value. Whatever keeps count of play reads this, and nothing else."""

from collections.abc import Callable

from msgspec import Struct

from blackjack.engine.hands import Move, Seat
from blackjack.engine.payout import Payout
from blackjack.odds.situations import Situation
from storage.book import Book


class Slip(Struct, frozen=True):
    """A decision that its player did not know: they missed the best move, asked for it, or made no move."""

    position: int
    """Among the seat's decisions, from 0."""
    situation: Situation | None = None
    """None if they made no move, which does not show what they have to learn."""
    move: Move | None = None
    """None unless they missed the best one."""


class SettledSeat(Struct, frozen=True):
    """One seat's cards, payout and decisions."""

    user_id: int
    season: int
    """In which the bet was placed. The round counts for that season, even if another has begun since."""
    bet: int
    """As it was dealt, before any double or split."""
    seat: Seat
    payout: Payout
    decisions: int
    best_moves: int
    mistakes: float
    """What the seat's moves gave away against the best ones, in hundredths."""
    slips: tuple[Slip, ...]
    made_close_call: bool
    stood_low_rightly: bool


class SettledRound(Struct, frozen=True):
    """What a round came to, for each seat that was paid."""

    number: int
    for_credits: bool
    """False for a tournament's chips."""
    player_ev: float
    """What best play wins per unit bet under the round's rules, or 0 if that is not worked out yet."""
    seats: tuple[SettledSeat, ...]
    """Without those that a moderator withdrew."""


RoundRecorder = Callable[[Book, SettledRound], None]
"""It runs in the transaction that pays the round. `lifecycle/servers.py` lists them all."""
