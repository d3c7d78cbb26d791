"""Who may do what. A rank is checked when a command runs, and again at its Confirm."""

from enum import Enum, auto

from blackjack.core.settings import MOD_ROLE


class Rank(Enum):
    MEMBER = auto()
    MODERATOR = auto()
    """Has the server's moderator role, or is a manager."""
    MANAGER = auto()
    """Has the Manage Server permission."""


def rank_to_change(setting: str) -> Rank:
    """It holds for undoing a change too. Only a manager decides who moderates."""
    return Rank.MANAGER if setting == MOD_ROLE else Rank.MODERATOR
