"""The house rules. A round keeps the rules it was dealt under."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

CREDIT = 100
"""Amounts are hundredths of a credit and bets are whole credits, so every payout divides exactly."""

MAX_SEATS = 7
MAX_DECKS = 8
MAX_SPLIT_HANDS = 4

_NATURAL_TENTHS = {"3:2": 15, "6:5": 12, "1:1": 10, "2:1": 20}
_DOUBLE_TOTALS = {"9-11": (9, 10, 11), "10-11": (10, 11)}


class Rules(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True):
    """Whatever can change a round's legal moves or payouts. It is stored with each round, and is part of its proof."""

    decks: Annotated[int, Meta(ge=1, le=MAX_DECKS)] = 4
    hit_soft_17: bool = False
    blackjack_pays: Literal["3:2", "6:5", "1:1", "2:1"] = "3:2"
    double_on: Literal["any", "9-11", "10-11"] = "any"
    double_after_split: bool = True
    max_hands: Annotated[int, Meta(ge=1, le=MAX_SPLIT_HANDS)] = 4
    resplit_aces: bool = False
    surrender: bool = True
    insurance: bool = True
    shuffle_every_round: bool = True

    def natural_winnings(self, bet: int) -> int:
        return bet * _NATURAL_TENTHS[self.blackjack_pays] // 10

    @property
    def has_even_money(self) -> bool:
        """Whether insuring a blackjack wins just the bet, whatever the dealer holds."""
        return self.blackjack_pays == "3:2"

    def may_double(self, total: int, after_split: bool) -> bool:
        """Two cards worth 9 to 11 are never soft, so the total alone decides."""
        if after_split and not self.double_after_split:
            return False
        return self.double_on == "any" or total in _DOUBLE_TOTALS[self.double_on]

    def dealer_draws(self, total: int, soft: bool) -> bool:
        return total < 17 or (total == 17 and soft and self.hit_soft_17)
