"""The bot, with no least time between a player's clicks, so that it can be played flat out."""

from blackjack.cli import main
from blackjack.tables.live import clicks

if __name__ == "__main__":
    clicks.CLICK_GAP_SECONDS = clicks.UNANSWERED_CLICK_SECONDS = 0
    main()
