"""Runs the bot with chosen cards in its first round: `python stacked.py "CARDS" [ARGUMENT...]`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[2]))
    from blackjack import cli
    from blackjack.engine import shoe
    from tests.support.fakes import Stacker

    shoe.hmac = Stacker()
    shoe.hmac(sys.argv.pop(1))
    cli.main()
