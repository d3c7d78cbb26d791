"""The commands and buttons, one feature to a module. Handlers only turn an interaction into a call of `play`."""

from blackjack.ui.commands import account, boards, confirm, learn, moderate, pickers, settings, tables, wallet

FEATURES = [module.routes for module in (tables, learn, wallet, boards, account, moderate, settings, pickers, confirm)]
