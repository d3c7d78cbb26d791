"""Why there is no hint, drill or challenge."""

from blackjack.core.refusals import Refusal


class HintsOff(Refusal): ...


class NoHintsInTournaments(Refusal): ...


class RulesChanged(Refusal): ...


class ChallengeOver(Refusal): ...


class AttemptUsed(Refusal):
    until: int
