"""Plays rounds with an installed copy, from an empty folder: `python -m tests.installed VENV/bin`."""

import asyncio
import sys
import tempfile
from pathlib import Path

from tests.support.players import Crowd, server_id, user_id
from tests.support.process import BotProcess, until
from tests.support.standin import StandIn


async def play(scripts, folder):
    installed = {"script": scripts / "blackjack-bot", "python": scripts / "python"}
    async with (
        StandIn(rate_limits=False) as standin,
        BotProcess(standin, folder, **installed) as bot,
        Crowd(standin, [user_id(1)], [server_id(1)]) as player,
    ):
        await until(lambda: player.rounds and len(standin.emoji) == 53, 60)
        assert (await bot.stop(), "ERROR" in bot.log) == (0, False), bot.log
    print(f"The installed bot played {player.rounds} rounds.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(play(Path(sys.argv[1]), scratch))
