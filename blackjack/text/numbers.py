"""Numbers as people type and save them, read exactly into hundredths."""

import re
import unicodedata

from blackjack.engine.rules import CREDIT

_MULTIPLIERS = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
_NUMBER = re.compile(
    r"""(?P<whole>
            [0-9]{0,17}
          | [1-9][0-9]{0,2} (?P<group>[ ,.'’_]) (?:[0-9]{3}(?P=group)){0,4} [0-9]{3}
          | [1-9][0-9]? (?P<lakh_group>,) (?:[0-9]{2},){1,6} [0-9]{3}  # As in India: 12,34,567
        )
        (?: (?P<point>[.,]) (?P<fraction>[0-9]{1,20}) )?""",
    re.VERBOSE,
)
_NOT_A_DIGIT = re.compile(r"[^0-9]")
_THREE_DIGITS_AFTER_MARK = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_TYPED = re.compile(r"(?P<sign>[-+−]?) ?\$?(?P<number>.*?) ?(?P<suffix>[kmb]?)(?: ?(?:credits?|chips))?")
_WIDE_TO_ASCII = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}


def tidy(text: str) -> str:
    """For comparing words. It turns 10² into 102, so numbers go through `tidy_number`."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def tidy_number(text: str) -> str:
    """Folds letter case, wide characters and every kind of space, and nothing that only looks like a digit."""
    return " ".join(text.translate(_WIDE_TO_ASCII).casefold().split())


def ambiguous_mark(text: str) -> str | None:
    """The mark in a number like 1,234 or 1.234, which may group thousands or begin the decimals."""
    match = _THREE_DIGITS_AFTER_MARK.fullmatch(text)
    return match[1] if match else None


def decimal_mark(text: str) -> str | None:
    """The decimal mark that a number's spelling proves, if it proves one."""
    match = _NUMBER.fullmatch(text)
    if not match or ambiguous_mark(text):
        return None
    return match["point"] or {".": ",", ",": "."}.get(match["group"] or match["lakh_group"])


def read_hundredths(text: str, point: str = ".", multiplier: int = 1) -> int | None:
    """None unless it is a number, and no finer than a hundredth. `point` settles what `ambiguous_mark` finds."""
    if mark := ambiguous_mark(text):
        whole, _, decimals = text.partition(mark) if mark == point else (text, "", "")
    else:
        match = _NUMBER.fullmatch(text)
        if not text or not match or (match["point"] and match["point"] in match["whole"]):
            return None
        whole, decimals = match["whole"], match["fraction"] or ""
    digits = int(_NOT_A_DIGIT.sub("", whole) + decimals)
    hundredths, finer = divmod(digits * multiplier * CREDIT, int(10 ** len(decimals)))
    return None if finer else hundredths


def read_amount(text: str, balance: int) -> int | None:
    """An amount in hundredths, perhaps negative, or None. `half`, `all` and `max` are shares of the balance."""
    match = _TYPED.fullmatch(tidy_number(text))
    if match is None:
        return None
    sign, spelt, suffix = -1 if match["sign"] in ("-", "−") else 1, match["number"], match["suffix"]
    if is_share(spelt + suffix):
        return sign * (balance // 2 if spelt == "half" else balance)
    if _may_mean_thousands(spelt, suffix):
        return None
    return read_hundredths(spelt, multiplier=sign * _MULTIPLIERS[suffix])


def _may_mean_thousands(spelt: str, suffix: str) -> bool:
    """Whether a mark that would be read as the start of the decimals could as well group thousands."""
    if suffix:
        # 1.250k is plainly 1,250, but 1,250k is that or a thousand times as much.
        return bool(re.search(r",[0-9]{3,}$", spelt))
    if mark := ambiguous_mark(spelt):
        return mark == "."
    # No amount has three decimals, so 1,0000 and 1000,000 are slips.
    match = _NUMBER.fullmatch(spelt)
    return match is not None and len(match["fraction"] or "") > 2


def is_share(text: str) -> bool:
    return tidy_number(text) in ("half", "all", "all in", "all-in", "max")
