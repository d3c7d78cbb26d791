"""Why there is no hint."""

from blackjack.core.refusals import Refusal


class HintsOff(Refusal): ...


class NoHintsInTournaments(Refusal): ...
