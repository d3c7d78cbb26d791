"""Kills the real bot at random instants under load, and checks all that players saw against the database.

python -m tests.kills --kills 200
"""

import argparse
import asyncio
import random
import re
import sqlite3
import tempfile
from collections import Counter, defaultdict
from contextlib import closing, suppress
from pathlib import Path

from blackjack.engine.cards import NAMES
from blackjack.tables.stored import decode_record
from tests.support.model.cards import net_of
from tests.support.players import balance, server_id, user_id
from tests.support.process import BotProcess, cli, until
from tests.support.standin import StandIn

STARTING = 1_000_000
CONFIG = f"""
[table]
deal_delay_seconds = 0.05
turn_seconds = 2
solo_turn_seconds = 2
betting_seconds = 0.3
[economy]
starting_credits = {STARTING}
"""
PRESSED = ("Hit", "Stand", "Double", "Split", "Surrender", "Insure", "Even money", "No insurance", "Deal")
ROUND_IN_ID = re.compile(r"(move|bet):\w+:(\d+)")
"""A table's first such button is a move while cards are out, and a bet once the round is paid."""


class Witness:
    """Keeps each round's cards and balances as they were shown, and each channel's newest table."""

    def __init__(self):
        self.cards, self.balances, self.newest = defaultdict(Counter), {}, {}

    def see(self, message):
        if message.private or not message["embeds"]:
            return
        channel = int(message["channel_id"])
        self.newest[channel] = max(message, self.newest.get(channel, message), key=lambda shown: int(shown["id"]))
        if "\n# " in message.text and (found := ROUND_IN_ID.search(" ".join(message.controls))):
            key = channel >> 22 << 22, int(found[2])
            text = message.text.translate(str.maketrans("♠♥♦♣", "SHDC"))
            names = re.findall(r"<:(\w\w):", text) or re.findall(r"(10\w|\w\w)\ufe0e", text)
            self.cards[key] |= Counter(name.replace("10", "T") for name in names)
            if found[1] == "bet" and (credits := balance(message)) is not None:
                self.balances[key] = [round(100 * credits)]


async def play(standin, witness, number, chance):
    """Presses any button of the table as last seen, also from before a kill, and sometimes twice."""
    user, server, shared = user_id(number), server_id(number % 4), number % 3 == 0
    channel = server + (1 if shared else 2 + number)
    while True:
        table = witness.newest.get(channel)
        if table and table["id"] not in standin.messages:
            del witness.newest[channel]
            continue
        buttons = [id for label, id in table.buttons.items() if label.startswith(PRESSED)] if table else []
        if not standin.shards:
            await asyncio.sleep(0.05)
            continue
        if buttons and chance.random() < 0.97:
            pressed, seen = chance.choice(buttons), table.snapshot()
            for _ in range(1 + (chance.random() < 0.1)):
                interaction = await standin.click(user, server, seen, pressed)
        elif not table or chance.random() < 0.05:
            interaction = await standin.slash(user, server, channel, "table" if shared else "blackjack")
        else:
            await asyncio.sleep(0.03)
            continue
        with suppress(TimeoutError):
            await asyncio.wait_for(interaction.answered, 1)
        await asyncio.sleep(0.15 if shared else 0)


def rows(folder, query):
    with closing(sqlite3.connect(Path(folder) / "data/blackjack.db")) as connection:
        return connection.execute(query).fetchall()


def judge(folder, witness):
    wallets, stored = defaultdict(lambda: STARTING * 100), {}
    worth = "balance + sum(held) OVER (PARTITION BY server_id, user_id ORDER BY sequence)"
    paid = {row[:3]: row[3] for row in rows(folder, f"SELECT server_id, round, user_id, {worth} FROM entries")}
    for server, number, players, record in rows(folder, "SELECT server_id, number, players, record FROM rounds"):
        round_, users = decode_record(record).replay(), [int(user) for user in players.strip(",").split(",")]
        hands = [hand.cards for seat in round_.seats for hand in seat.hands]
        stored[server, number] = Counter(NAMES[card] for cards in [round_.dealer, *hands] for card in cards)
        for user, seat in zip(users, round_.seats, strict=True):
            wallets[user] += net_of(round_.rules, seat, round_.dealer)
        balances = [paid[server, number, user] for user in users]
        assert witness.balances.get((server, number), balances) == balances, "a shown balance was not stored"
    assert witness.cards, "no round was read"
    assert witness.balances, "no balance was read"
    for key, shown in witness.cards.items():
        assert shown, "no cards were read"
        assert shown <= stored.get(key, Counter()), f"round {key} was lost, or changed its cards"
    assert len(stored) == rows(folder, "SELECT sum(rounds) FROM servers")[0][0], "a dealt round never ended"
    assert dict(rows(folder, "SELECT user_id, balance FROM accounts")) == wallets, "credits were lost or made"
    return len(stored)


async def run(folder, kills, seed, players=40):
    chance, witness, resumed = random.Random(seed), Witness(), 0
    async with StandIn(rate_limits=False) as standin, BotProcess(standin, folder, CONFIG) as bot:
        standin.on_frame = witness.see
        tasks = [asyncio.create_task(play(standin, witness, n, random.Random(seed + n))) for n in range(players)]
        for _ in range(kills):
            await asyncio.sleep(chance.uniform(0.05, 1.5))
            await bot.kill()
            await bot.start()
            resumed += int(re.findall(r"(\d+) tables resumed", bot.log)[-1])
        for task in tasks:
            assert not task.done(), task.exception()
            task.cancel()
        await asyncio.sleep(1)
        await until(lambda: not rows(folder, "SELECT 1 FROM accounts WHERE held > 0"))
        assert await bot.stop() == 0
        assert "ERROR" not in bot.log, bot.log
        assert "refunded" not in bot.log.lower()
    audit = await cli(folder, "audit")
    assert audit.returncode == 0, audit.stderr
    return {"kills": kills, "rounds": judge(folder, witness), "tables resumed": resumed}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print(
            "No credit lost or made, and no hand lost:",
            asyncio.run(run(scratch, options.kills, options.seed)),
        )
