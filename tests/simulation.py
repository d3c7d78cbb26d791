"""Many tables, duplicate and stale clicks, timeouts, moderators, failed commits and restarts, against a model.

    python -m tests.simulation --moves 1000000 --seed 7

The same seed replays the same run. Each server acts once in a wave, so batches mix while no order is left open.
"""

import argparse
import asyncio
import logging
import random
import sqlite3
import tempfile
from collections import Counter
from types import SimpleNamespace

from storage.errors import UnavailableError
from tests.support.crowd import Crowd, let_time_pass, together, watched
from tests.support.fakes import FakeClock
from tests.support.world import World

PLAY_SHARE = 0.75
"""How often a server's turn is ordinary play, and not something rarer."""


def break_commits(world, fault):
    """Make commits fail as a full disk does, or go through and lose their acknowledgement."""
    dialect = world.runtime.database.backend.writer.sync_engine.dialect
    commit, changes = dialect.do_commit, {}

    def do_commit(connection):
        driver = connection.driver_connection
        wrote = changes.get(driver, 0) != driver.total_changes
        changes[driver] = driver.total_changes
        if not (wrote and fault.kind == "refused"):
            commit(connection)
        if wrote and fault.kind:
            error = sqlite3.OperationalError("database or disk is full")
            error.sqlite_errorcode = sqlite3.SQLITE_FULL
            raise error

    dialect.do_commit = do_commit


def open_rounds(crowds):
    return {
        (server_id, key): (
            table.state.seed,
            table.round.seats,
            table.round.dealer,
            table.round.shoe,
            table.state.holders,
        )
        for server_id, crowd in crowds.items()
        for key, table in crowd.tables.by_key.items()
        if table.state.round_is_unpaid
    }


async def take_turn(crowd, play_share, commits_fail):
    try:
        await crowd.act(play_share, commits_fail)
    except UnavailableError:
        assert commits_fail
        crowd.tally["failed commits"] += 1


async def check_the_end(world, crowds):
    await world.clock.advance(3600)
    await world.assert_books_balance()
    assert await world.runtime.queries.staked_accounts() == [], "a stake never ended"
    for crowd in crowds.values():
        assert not any(table.live for table in crowd.judge.tables.by_key.values()), "a hand never ended"
        await crowd.judge.check_wallets()
        await crowd.judge.check_server()
        await crowd.look(crowd.someone())
        crowd.tally["rounds"] += crowd.judge.tables.rounds
        crowd.tally["timeouts"] += sum(crowd.timeouts.values())


async def simulate(folder, moves, seed, server_count=24, restart_chance=0.01, play_share=PLAY_SHARE):
    """Returns how often each thing happened, and the model's members."""
    chance, tally, fault = random.Random(seed), Counter(), SimpleNamespace(kind=None)
    world = World(f"sqlite:///{folder}/simulation.db", FakeClock())
    crowds = {number << 22: Crowd(world, number << 22, seed, tally) for number in range(1, server_count + 1)}
    with watched(crowds):
        async with world:
            await together(crowd.change_setting("monthly_seasons", True) for crowd in list(crowds.values())[::2])
            break_commits(world, fault)
            while tally["moves"] < moves:
                [fault.kind] = chance.choices([None, "refused", "unacknowledged"], [96, 2, 2])
                await together(take_turn(crowd, play_share, fault.kind == "refused") for crowd in crowds.values())
                await let_time_pass(world.clock, chance)
                fault.kind = None
                if chance.random() < restart_chance:
                    before = open_rounds(crowds)
                    await world.restart()
                    assert open_rounds(crowds) == before, "a hand was lost"
                    break_commits(world, fault)
                    tally["restarts"] += 1
                if chance.random() < 0.03:
                    # An audit reads the whole ledger, so it grows rarer as that grows.
                    if chance.random() * tally["moves"] < 10_000:
                        await world.assert_books_balance()
                    await together(crowd.judge.check_wallets() for crowd in crowds.values())
            await check_the_end(world, crowds)
    return tally, [crowd.judge.books.members for crowd in crowds.values()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--moves", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--servers", type=int, default=60)
    parser.add_argument("--play-share", type=float, default=PLAY_SHARE, help="lower it for more of all else")
    options = parser.parse_args()
    logging.getLogger("storage.ledger").setLevel(logging.CRITICAL)
    print(f"Seed {options.seed}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        run = simulate(scratch, options.moves, options.seed, options.servers, play_share=options.play_share)
        counts, _ = asyncio.run(run)
    print(
        "No credit lost or made, no hand lost, and every answer and board as predicted:",
        *(f"{count:,} {name}" for name, count in sorted(counts.items())),
        sep="\n",
    )
