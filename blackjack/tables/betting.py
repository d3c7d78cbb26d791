"""The one rule for what a bet stakes: the amount that the player typed or was shown, or else nothing.

A bet that cannot be kept to is never adjusted. The refusal offers amounts for the player to choose from.
"""

from msgspec import Struct

from blackjack.core.settings import BetLimits
from blackjack.engine.rules import CREDIT
from blackjack.tables.refusals import (
    BadBet,
    BetAtLimit,
    BetNotShown,
    BetOutOfRange,
    BetOutsideLimits,
    BetOverFunds,
    Offers,
)
from blackjack.text.amounts import TypedAmount, hundredths_of, may_be_fitted

_ROUND_BETS = sorted({15, 25, 75, *[step * 10**power for power in range(10) for step in (1, 2, 3, 5)]})
_SUGGESTED_MULTIPLES = (2, 5, 10, 20, 50)


class UsualBet(Struct, frozen=True):
    """A command that leaves the amount out, or a tournament's button."""


class BetOnButton(Struct, frozen=True):
    """A button whose label names its amount."""

    amount: int


class BetOnShow(Struct, frozen=True):
    """A button that everyone shares. It stakes one's usual bet, if that is what its message showed."""

    amount: int | None


AskedBet = TypedAmount | UsualBet | BetOnButton | BetOnShow


class Bettor(Struct, frozen=True):
    """Someone about to bet: where, what they usually bet, and the credits or chips that they have."""

    table_key: str
    after_round: int
    usual_bet: int
    funds: int

    def offers(self, limits: BetLimits, *wishes: int) -> Offers:
        """Those of the wishes that can be met, or else the lowest bet."""
        most = min(limits.highest, self.funds)
        amounts = tuple(bet for bet in dict.fromkeys(wishes) if limits.lowest <= bet <= most)
        return Offers(self.table_key, self.after_round, amounts or (limits.lowest,))


def agreed_bet(asked: AskedBet, bettor: Bettor, limits: BetLimits) -> int:
    """A typed bet may be more than the bettor has, and is refused when it is staked."""
    if isinstance(asked, TypedAmount):
        return typed_bet(asked, bettor.funds, limits)
    bet = asked.amount if isinstance(asked, BetOnButton) else bettor.usual_bet
    if isinstance(asked, BetOnShow) and asked.amount != bet:
        raise BetNotShown(offers=bettor.offers(limits, bet, limits.default))
    if not limits.lowest <= bet <= limits.highest:
        offers = bettor.offers(limits, limits.default)
        raise BetOutsideLimits(bet=bet, lowest=limits.lowest, highest=limits.highest, offers=offers)
    if bet > bettor.funds:
        raise BetOverFunds(bet=bet, funds=bettor.funds, offers=bettor.offers(limits, limits.default))
    return bet


def typed_bet(typed: TypedAmount, funds: int, limits: BetLimits) -> int:
    """A whole bet within the limits. `half` and `all` are made to fit them."""
    bet = hundredths_of(typed, funds)
    if bet is not None and may_be_fitted(typed):
        return max(limits.lowest, _whole_credits(min(bet, limits.highest)))
    if bet is None or bet % CREDIT:
        raise BadBet(lowest=limits.lowest, highest=limits.highest)
    if not limits.lowest <= bet <= limits.highest:
        raise BetOutOfRange(lowest=limits.lowest, highest=limits.highest)
    return bet


def stepped_bet(bet: int, up: bool, funds: int, limits: BetLimits) -> int:
    """The next round number above or below a bet, within the limits and the funds."""
    lowest = limits.lowest
    highest = max(lowest, min(limits.highest, _whole_credits(funds)))
    ladder = _ladder(lowest, highest, [step * CREDIT for step in _ROUND_BETS])
    beyond = [rung for rung in ladder if rung > bet] if up else [rung for rung in reversed(ladder) if rung < bet]
    if not beyond:
        raise BetAtLimit(lowest=lowest, highest=highest)
    return beyond[0]


def suggested_bets(limits: BetLimits) -> list[int]:
    """A few bets that span the limits, for someone who is typing one."""
    return _ladder(limits.lowest, limits.highest, [limits.lowest * times for times in _SUGGESTED_MULTIPLES])


def _ladder(lowest: int, highest: int, rungs: list[int]) -> list[int]:
    return sorted({lowest, highest, *[rung for rung in rungs if lowest < rung < highest]})


def _whole_credits(hundredths: int) -> int:
    return hundredths // CREDIT * CREDIT
