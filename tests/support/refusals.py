"""Every kind of refusal that can be raised."""

import blackjack.ui.client  # noqa: F401  It imports every package that has refusals.
from blackjack.core.refusals import Refusal


def kinds_of(base):
    """A class that only gathers others has no words of its own."""
    return [kind for child in base.__subclasses__() for kind in kinds_of(child) or [child]]


REFUSALS = kinds_of(Refusal)
