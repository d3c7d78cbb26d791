"""Every kind of refusal that can be raised, and an example of each."""

from dataclasses import fields

from msgspec import inspect

import blackjack.ui.client  # noqa: F401  It imports every package that has refusals.
from blackjack.core.refusals import Refusal
from blackjack.tables.refusals import Offers
from blackjack.wallets.refusals import WayBack


def kinds_of(base):
    """A class that only gathers others has no words of its own."""
    return [kind for child in base.__subclasses__() for kind in kinds_of(child) or [child]]


REFUSALS = kinds_of(Refusal)

_EXAMPLES = {
    int: 123_456,
    str: "*x*",
    tuple[int, ...]: (7, 8),
    inspect.Type: inspect.BoolType(),
    Offers: Offers("u1", 3, (500, 1000)),
    WayBack | None: WayBack(None),
}


def types_of(kind):
    return {field.name: field.type for field in fields(kind)}


def example_of(kind):
    return kind(**{name: _EXAMPLES[field_type] for name, field_type in types_of(kind).items()})
