"""Why an account cannot be exported or deleted."""

from blackjack.core.refusals import Refusal


class NoAccount(Refusal): ...


class CardsOut(Refusal): ...
