"""Why an entry changed a balance. The values are stored."""

from enum import StrEnum, auto

from storage import rows


class EntryReason(StrEnum):
    OPENING = rows.OPENING
    NEW_SEASON = rows.NEW_SEASON
    BET = auto()
    DOUBLE = auto()
    SPLIT = auto()
    INSURE = auto()
    PAYOUT = rows.PAYOUT
    REFUND = auto()
    DAILY = auto()
    RESCUE = auto()
    GIFT_SENT = auto()
    GIFT_RECEIVED = auto()
    BUY_IN = auto()
    TOURNAMENT_HAND = auto()
    TOURNAMENT_END = auto()
    RESET = auto()
    ADJUST = auto()
    IMPORT = rows.IMPORT
    UNDO = auto()
