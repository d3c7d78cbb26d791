"""Starts the command line from a checkout: `uv run bot.py`."""

import sys

if __name__ == "__main__":
    # Before any import that an older Python could not read.
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The bot needs Python 3.11 or later. Run `pip install uv`, then `uv run bot.py`, which fetches one.")

    from blackjack.cli import main

    main()
