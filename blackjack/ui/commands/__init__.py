"""The commands and buttons, one feature to a module. None imports another.

A handler checks who may ask, calls the game, and answers with a screen.
"""

from blackjack.ui.commands import account, boards, confirm, learn, moderate, settings, tables, wallet

FEATURES = [feature.routes for feature in (tables, learn, wallet, boards, account, moderate, settings, confirm)]
