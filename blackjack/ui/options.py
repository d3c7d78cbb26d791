"""The kinds of option that commands have in common. discord.py reads their limits from these types."""

from discord import app_commands

from blackjack.ui.screens.table_buttons import MAX_AMOUNT_LENGTH

AmountText = app_commands.Range[str, None, MAX_AMOUNT_LENGTH]
ReasonText = app_commands.Range[str, None, 200]
PageNumber = app_commands.Range[int, 1, 10**9]
RoundNumber = app_commands.Range[int, 1]
