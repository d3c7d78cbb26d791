"""The one rule for what a bet stakes: the amount that the player typed or was shown, or else nothing.

A bet that cannot be kept to is never adjusted. The refusal offers amounts for the player to choose from.
"""

from msgspec import Struct

from blackjack.core.settings import BetLimits
from blackjack.engine.rules import CREDIT
from blackjack.tables.refusals import BadBet, BetNotShown, BetOutOfRange, BetOutsideLimits, BetOverFunds, Offers
from blackjack.text.numbers import is_share, read_amount


class OnShow(Struct, frozen=True):
    """A button that everyone shares. It stakes one's usual bet, if that is what its message showed."""

    amount: int | None


Asked = str | int | OnShow | None
"""Typed text, the amount on a button, a shared button, or None for a command that leaves the amount out."""


class Bettor(Struct, frozen=True):
    table_key: str
    after_round: int
    usual_bet: int
    funds: int

    def offers(self, limits: BetLimits, *wishes: int) -> Offers:
        """Those of the wishes that can be met, or else the lowest bet."""
        most = min(limits.highest, self.funds)
        amounts = tuple(bet for bet in dict.fromkeys(wishes) if limits.lowest <= bet <= most)
        return Offers(self.table_key, self.after_round, amounts or (limits.lowest,))


def agreed_bet(asked: Asked, bettor: Bettor, limits: BetLimits) -> int:
    """A typed bet may be more than the bettor has, and is refused when it is staked."""
    if isinstance(asked, str):
        return read_bet(asked, bettor.funds, limits.lowest, limits.highest)
    bet = asked if isinstance(asked, int) else bettor.usual_bet
    if isinstance(asked, OnShow) and asked.amount != bet:
        raise BetNotShown(offers=bettor.offers(limits, bet, limits.default))
    if not limits.lowest <= bet <= limits.highest:
        offers = bettor.offers(limits, limits.default)
        raise BetOutsideLimits(bet=bet, lowest=limits.lowest, highest=limits.highest, offers=offers)
    if bet > bettor.funds:
        raise BetOverFunds(bet=bet, funds=bettor.funds, offers=bettor.offers(limits, limits.default))
    return bet


def read_bet(text: str, balance: int, lowest: int, highest: int) -> int:
    """A whole bet within the limits. Shares of the balance are made to fit them."""
    bet = read_amount(text, balance)
    if bet is not None and is_share(text):
        return max(lowest, min(bet, highest) // CREDIT * CREDIT)
    if bet is None or bet % CREDIT:
        raise BadBet(lowest=lowest, highest=highest)
    if not lowest <= bet <= highest:
        raise BetOutOfRange(lowest=lowest, highest=highest)
    return bet
