"""An amount as someone typed it: `25`, `2.5k`, `half`. It is read once, and the game gets the value."""

import re

from msgspec import Struct

from blackjack.text.names import emoji_name
from blackjack.text.numbers import ambiguous_mark, count_decimals, read_hundredths, tidy_number

_MULTIPLIERS = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
_TYPED = re.compile(r"(?P<sign>[-+−]?) ?\$?(?P<number>.*?) ?(?P<suffix>[kmb]?)(?: ?(?:credits?|chips))?")
_SHARES = {"half": 2, "all": 1, "all in": 1, "all-in": 1, "max": 1}
"""What each word divides a balance by."""


class Exact(Struct, frozen=True):
    hundredths: int


class Share(Struct, frozen=True):
    """A part of a balance."""

    divisor: int
    sign: int = 1
    may_be_fitted: bool = True
    """The word stood alone, so it asks for as much of that part as the limits allow."""


class Unreadable(Struct, frozen=True):
    """It is refused where it is used, by words that can name the limits there."""


TypedAmount = Exact | Share | Unreadable


def read_amount(text: str, currency: str = "credits") -> TypedAmount:
    """The currency's name may follow it. A name that could be part of a number, such as `k`, is read as that."""
    amount = _read(tidy_number(text))
    return _read(_without_currency(text, currency)) if isinstance(amount, Unreadable) else amount


def _without_currency(text: str, currency: str) -> str:
    tidied, name = tidy_number(text), tidy_number(currency)
    emoji = tidy_number(emoji_name(currency) or "")
    spellings = [name, f":{emoji}:", emoji] if emoji else [name, name.removesuffix("s"), f"{name}s"]
    for spelling in spellings:
        # A name of digits or marks would cut the number itself short, unless a space sets it apart.
        ending = spelling if spelling[:1] not in "0123456789.,'’_" else f" {spelling}"
        if spelling and tidied.endswith(ending):
            return tidied.removesuffix(ending).rstrip()
    return tidied


def _read(tidied: str) -> TypedAmount:
    match = _TYPED.fullmatch(tidied)
    if match is None:
        return Unreadable()
    sign = -1 if match["sign"] in ("-", "−") else 1
    spelt, suffix = match["number"], match["suffix"]
    if divisor := _SHARES.get(spelt + suffix):
        return Share(divisor, sign, may_be_fitted=tidied in _SHARES)
    if _may_mean_thousands(spelt, suffix):
        return Unreadable()
    hundredths = read_hundredths(spelt, multiplier=sign * _MULTIPLIERS[suffix])
    return Unreadable() if hundredths is None else Exact(hundredths)


def hundredths_of(amount: TypedAmount, balance: int) -> int | None:
    """What it comes to for someone with this balance, or None if it is unreadable. It can be negative."""
    if isinstance(amount, Share):
        return amount.sign * (balance // amount.divisor)
    return amount.hundredths if isinstance(amount, Exact) else None


def may_be_fitted(amount: TypedAmount) -> bool:
    return isinstance(amount, Share) and amount.may_be_fitted


def _may_mean_thousands(spelt: str, suffix: str) -> bool:
    """Whether a mark that would be read as the start of the decimals could as well group thousands."""
    if suffix:
        # 1.250k is plainly 1,250, but 1,250k is that or a thousand times as much.
        return bool(re.search(r",[0-9]{3,}$", spelt))
    if mark := ambiguous_mark(spelt):
        return mark == "."
    # No amount has three decimals, so 1,0000 and 1000,000 are slips.
    return count_decimals(spelt) > 2
