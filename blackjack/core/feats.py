"""The feats. None rewards betting more or playing longer, and none pays."""

from enum import IntFlag

from storage.rows import Account


class Feat(IntFlag):
    """An account stores its feats as these bits, so a value is never changed or used again."""

    COOL_HEAD = 1 << 0
    CLOSE_CALL = 1 << 1
    FIFTY_RUNNING = 1 << 2
    LESSON_LEARNT = 1 << 3
    PERFECT_CHALLENGE = 1 << 4
    TOURNAMENT_WON = 1 << 5
    FIVE_CARD_21 = 1 << 6
    THREE_SEVENS = 1 << 7
    SIX_SEVEN_EIGHT = 1 << 8
    BLACK_JACK = 1 << 9
    TWIN_ACES = 1 << 10
    FOUR_HANDS = 1 << 11

    @property
    def key(self) -> str:
        """What the catalogue and an export call one feat."""
        return str(self.name).lower()


NO_FEATS = Feat(0)


def award(account: Account, feats: Feat) -> Feat:
    """Returns those of the feats that are new."""
    new = Feat(feats.value & ~account.feats)
    account.feats |= new.value
    return new
