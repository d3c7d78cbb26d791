"""The commands and buttons, one feature to a module. None imports another.

A handler checks who may ask, calls the game, and answers with a screen.
"""

from blackjack.ui.commands import account, boards, challenge, confirm, learn, moderate, practice, settings, wallet
from blackjack.ui.commands.tables import betting, moving, seating

FEATURES = [
    feature.routes
    for feature in (
        betting,
        moving,
        seating,
        learn,
        practice,
        challenge,
        wallet,
        boards,
        account,
        moderate,
        settings,
        confirm,
    )
]
