"""Starts the command line from a checkout: `uv run bot.py`."""

from blackjack.cli import main

if __name__ == "__main__":
    main()
