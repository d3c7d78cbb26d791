"""Why something from the past cannot be shown."""

from blackjack.core.refusals import Refusal


class NoRound(Refusal):
    number: int


class NoRoundYet(Refusal): ...


class NoSeason(Refusal):
    current: int


class PrivateRound(Refusal):
    number: int
