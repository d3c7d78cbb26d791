"""A table's phases, as its players see them, and what moves it from one to the next.

The ledger runs ahead of the phases. A round is paid with its last move, and DEALER only reveals what is already
stored. So a phase is never stored: `phase_of` works it out from the round, and from how much of it is revealed.

    From        To          When
    BETTING     (a deal)    The seating says so: at once when alone, else when all have bet or the countdown ends
    (a deal)    INSURANCE   The upcard is an ace, and the rules offer insurance
    (a deal)    PLAYING     Otherwise
    INSURANCE   PLAYING     Every seat has answered, or timed out
    PLAYING     DEALER      Every seat has finished or timed out, and its last card is shown
    DEALER      RESULTS     The dealer's last card is shown
    RESULTS     BETTING     Someone bets at a shared table, which has to wait for the others
    RESULTS     BETTING     A finished tournament's last hand gives way to its podium
    RESULTS     (a deal)    As from BETTING
    any         BETTING     A tournament is called off, or a closed table opens again

A phase with nothing to wait for is passed at once: a dealer's blackjack goes from the deal to RESULTS.
`seating/tournament.py` has the stages of a tournament, which span many rounds.
"""

from enum import Enum, auto
from typing import Protocol

from blackjack.engine.round import Round


class Phase(Enum):
    BETTING = auto()
    INSURANCE = auto()
    PLAYING = auto()
    DEALER = auto()
    RESULTS = auto()


BETWEEN_ROUNDS = (Phase.BETTING, Phase.RESULTS)


class Revealed(Protocol):
    """How much of a round its players have seen. `live/reveal.py` keeps this."""

    cleared: bool
    dealer_cards: int

    @property
    def is_dealing_to_seats(self) -> bool: ...


def phase_of(round_: Round | None, reveal: Revealed) -> Phase:
    if round_ is None or reveal.cleared:
        return Phase.BETTING
    if round_.insuring:
        return Phase.INSURANCE
    if not round_.over or reveal.is_dealing_to_seats:
        return Phase.PLAYING
    if reveal.dealer_cards < len(round_.dealer):
        return Phase.DEALER
    return Phase.RESULTS
