"""Why credits cannot be staked, claimed or given."""

from msgspec import Struct

from blackjack.core.refusals import Refusal


class WayBack(Struct, frozen=True):
    """Credits that a broke player can claim."""

    opens_at: int | None
    """None if they can be claimed now."""


class BadAmount(Refusal): ...


class Short(Refusal):
    need: int
    balance: int
    short: int


class Broke(Refusal):
    balance: int
    lowest: int
    daily: WayBack | None
    rescue: WayBack | None


class WalletFull(Refusal): ...


class Banned(Refusal): ...


class OnBreak(Refusal):
    until: int


class SeasonEnding(Refusal): ...


class DailyOff(Refusal): ...


class DailyClaimed(Refusal):
    until: int


class RescueOff(Refusal): ...


class RescueNotNeeded(Refusal): ...


class RescueWait(Refusal):
    until: int


class GiftsOff(Refusal): ...


class GiftToSelf(Refusal): ...


class GiveCap(Refusal):
    allowance: int
    until: int


class ReceiveCap(Refusal):
    name: str
    allowance: int
    until: int


class CannotReceive(Refusal):
    name: str


class RescueNotGiven(Refusal):
    giveable: int


class BadLimit(Refusal):
    highest: int


class LossLimitReached(Refusal):
    limit: int
    until: int


class OverLossLimit(Refusal):
    limit: int
    left: int
    until: int


class HandsLimitReached(Refusal):
    count: int
    until: int


class OverHandsLimit(Refusal):
    left: int
    until: int
