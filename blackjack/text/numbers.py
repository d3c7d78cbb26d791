"""Numbers as people type and save them, read exactly into hundredths."""

import re
import unicodedata

from blackjack.engine.rules import CREDIT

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


def count_decimals(text: str) -> int:
    match = _NUMBER.fullmatch(text)
    return len(match["fraction"] or "") if match else 0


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
