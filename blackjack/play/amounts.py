"""Numbers as people type and save them, read exactly into hundredths."""

import re
import unicodedata
from decimal import Decimal

from blackjack.engine.rules import CREDIT
from blackjack.play.refusals import Refusal, Why

MAX_GRANT = 10**12 * CREDIT
"""The most that a moderator can put in one wallet."""

_MULTIPLIERS = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
_NUMBER = re.compile(
    r"""(?P<whole> [0-9]{1,16} | [1-9][0-9]{0,2} (?P<group>[ ,.'’_]) (?:[0-9]{2,3}(?P=group)){0,4} [0-9]{3} | )
        (?: (?P<point>[.,]) (?P<fraction>[0-9]{1,20}) )?""",
    re.VERBOSE,
)
_THREE_DIGITS_AFTER_MARK = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_TYPED = re.compile(r"(?P<sign>[-+−]?) ?\$?(?P<number>.*?) ?(?P<suffix>[kmb]?)(?: ?(?:credits?|chips))?")


def tidy(text: str) -> str:
    """Folds letter case, wide digits and every kind of space."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def ambiguous_mark(text: str) -> str | None:
    """The mark in a number like 1,234 or 1.234, which may group thousands or begin the decimals."""
    match = _THREE_DIGITS_AFTER_MARK.fullmatch(text)
    return match[1] if match else None


def decimal_mark(text: str) -> str | None:
    """The decimal mark that a number's spelling proves, if it proves one."""
    match = _NUMBER.fullmatch(text)
    if not match or ambiguous_mark(text):
        return None
    return match["point"] or {".": ",", ",": "."}.get(match["group"])


def read_number(text: str, point: str = ".") -> Decimal | None:
    """`point` settles the one spelling that could mean two things."""
    if mark := ambiguous_mark(text):
        return Decimal(text.replace(mark, "." if mark == point else ""))
    match = _NUMBER.fullmatch(text)
    if not text or not match or (match["point"] and match["point"] == match["group"]):
        return None
    return Decimal(f"0{re.sub('[^0-9]', '', match['whole'])}.{match['fraction'] or 0}")


def hundredths(number: Decimal) -> int | None:
    exact = number * CREDIT
    return int(exact) if exact == int(exact) else None


def read_amount(text: str, balance: int) -> int | None:
    """An amount in hundredths, perhaps negative, or None. `half`, `all` and `max` are shares of the balance."""
    match = _TYPED.fullmatch(tidy(text))
    if match is None:
        return None
    sign, spelt, suffix = -1 if match["sign"] in ("-", "−") else 1, match["number"], match["suffix"]
    if is_share(spelt + suffix):
        return sign * (balance // 2 if spelt == "half" else balance)
    # Typed alone, 1.000 is one or a thousand; before a suffix, so is 1,000.
    if ambiguous_mark(spelt) == ("," if suffix else "."):
        return None
    number = read_number(spelt)
    return None if number is None else hundredths(sign * number * _MULTIPLIERS[suffix])


def is_share(text: str) -> bool:
    return tidy(text) in ("half", "all", "all in", "all-in", "max")


def read_bet(text: str | None, usual: int, balance: int, lowest: int, highest: int) -> int:
    """A whole bet within the limits. The usual bet and shares of the balance are made to fit them."""
    bet = usual if text is None else read_amount(text, balance)
    if bet is not None and (text is None or is_share(text)):
        return max(lowest, min(bet, highest, balance) // CREDIT * CREDIT)
    if bet is None or bet % CREDIT or not lowest <= bet <= highest:
        raise Refusal(Why.BAD_BET, lowest=lowest, highest=highest)
    return bet
