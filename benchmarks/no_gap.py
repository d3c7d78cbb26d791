"""The bot, with no least time between a player's clicks, so that it can be played flat out."""

from blackjack.cli import main
from blackjack.tables.live import table

if __name__ == "__main__":
    table.CLICK_GAP_SECONDS = table.UNANSWERED_CLICK_SECONDS = 0
    main()
