"""Many tables, duplicate and stale clicks, timeouts, moderators, failed commits and restarts, against a model.

    python -m tests.simulation --moves 1000000 --seed 7

The same seed replays the same run. Each server acts once in a wave, so batches mix while no order is left open.
"""

import argparse
import asyncio
import hashlib
import logging
import random
import sqlite3
import tempfile
from collections import Counter, defaultdict
from contextlib import ExitStack, suppress
from types import SimpleNamespace
from unittest.mock import patch

from blackjack.engine import shoe
from blackjack.engine.hands import Move
from blackjack.play import economy, games, moderation, privacy, undo
from blackjack.play.refusals import Refusal
from blackjack.play.sheets import Balance
from blackjack.play.state import Caller, Kind
from blackjack.play.table import Table
from blackjack.worker.pool import Worker
from storage import ledger
from storage.errors import UnavailableError
from tests.support.fakes import FakeClock, run_job_inline
from tests.support.model import Model
from tests.support.world import World

USERS = range(1, 9)
CHANNELS = (71, 72)
MODERATOR = Caller(99, "mod")
SETTINGS = [
    *[("turns", turns) for turns in ("together", "in_order")],
    *[("deal_delay_seconds", seconds) for seconds in (0, 0.75)],
    *[("shuffle_every_round", shuffle) for shuffle in (True, False)],
    *[("seats", seats) for seats in (3, 7)],
]


class Server:
    def __init__(self, world, number, seed, tally):
        self.world, self.id, self.tally = world, (number + 1) << 22, tally
        self.random = random.Random(f"{seed}:{number}")
        self.model = Model(USERS, 100_000)
        self.clicks = []

    @property
    def room(self):
        return self.world.casino.room(self.id)

    async def act(self, commits_fail):
        rare = ["reset", "adjust", "ban", "close", "setting", "delete", "reset_all", "import_", "undo"]
        weights = {"play": 300, "bet": 30, "stale": 12, "leave": 8, "gift": 10, "claim": 10, "tournament": 8}
        # An action of several commits is half done when one fails, which tests of its own cover.
        weights |= dict.fromkeys(rare[:4] if commits_fail else rare, 1.2)
        [name] = self.random.choices(list(weights), list(weights.values()))
        user = self.random.choice(USERS)
        caller = Caller(user, f"user{user}", self.random.choice(CHANNELS), self.random.getrandbits(60))
        try:
            await getattr(self, name)(caller)
        except Refusal:
            self.tally["refused"] += 1
        except UnavailableError:
            assert commits_fail
            self.tally["failed commits"] += 1
        else:
            self.tally[name.rstrip("_")] += 1

    async def play(self, _caller):
        """Most of those awaited move at once, and most of those with nothing to do bet."""
        tables = sorted(self.room.tables.items())
        awaited = [(table, seat) for _, table in tables for seat in table.deadlines if self.random.random() < 0.9]
        await self.together([self.move(*turn, random.Random(self.random.random())) for turn in awaited])
        bets = []
        for user in USERS:
            seat, channel = self.room.table_of(user), self.random.choice(CHANNELS)
            key = seat.key if seat else self.random.choice([Kind.SOLO.key(user)] * 4 + [Kind.SHARED.key(channel)])
            if not seat or (seat.between_rounds and user in seat.state.players and not seat.state.players[user].bet):
                caller = Caller(user, f"user{user}", channel, self.random.getrandbits(60))
                bets.append(games.bet(self.room, caller, key, self.random.choice(["10", "11", "25"])))
        await self.together(bets)

    @staticmethod
    async def together(actions):
        for result in await asyncio.gather(*actions, return_exceptions=True):
            if isinstance(result, Exception) and not isinstance(result, Refusal):
                raise result

    async def move(self, table, seat, chance):
        legal = table.round.legal(seat)
        move = Move.SPLIT if Move.SPLIT in legal else chance.choice(legal)
        click = table.key, table.state.seated[seat].user_id, move, table.frame
        self.clicks = [*self.clicks[-20:], click]
        twice = chance.random() < 0.15
        attempts = [games.move(self.room, table, *click[1:]) for _ in range(1 + twice)]
        results = await asyncio.gather(*attempts, return_exceptions=True)
        table.was_shown_to(click[1])
        self.tally["double clicks"] += twice
        assert results.count(None) <= 1, "a double click acted twice"
        for result in results:
            if result and (None not in results or not isinstance(result, Refusal)):
                raise result
        self.tally["moves"] += 1

    async def stale(self, _caller):
        for key, user, move, frame in self.random.sample(self.clicks, min(len(self.clicks), 1)):
            table = self.room.tables.get(key)
            if table and table.round and frame != table.frame:
                with suppress(Refusal):
                    await games.move(self.room, table, user, move, frame)
                    raise AssertionError("a stale click acted")

    async def bet(self, caller):
        seat = self.room.table_of(caller.user_id)
        keys = [
            Kind.SOLO.key(caller.user_id),
            Kind.SHARED.key(caller.channel_id),
            *([seat.key] * 4 if seat else []),
        ]
        text = self.random.choice([None, None, "5", "25", "33", "half", "all", "0"])
        await games.bet(self.room, caller, self.random.choice(keys), text)

    async def leave(self, caller):
        await games.leave(self.room, caller.user_id)

    async def tournament(self, caller):
        terms = (None, None) if self.room.open_table(f"t{caller.channel_id}") else ("10.01", 3)
        await games.enter_tournament(self.room, caller, *terms)
        for user in self.random.sample(USERS, 3):
            with suppress(Refusal):
                await games.enter_tournament(self.room, Caller(user, f"user{user}", caller.channel_id, user))

    async def gift(self, caller):
        receiver = self.random.choice(USERS)
        amount = await economy.give(self.room, caller, Caller(receiver, "friend"), self.random.choice(["7.5", "all"]))
        self.model.worth[caller.user_id] -= amount
        self.model.worth[receiver] += amount

    async def claim(self, caller):
        claim = await self.random.choice([economy.daily, economy.rescue])(self.room, caller)
        self.model.worth[caller.user_id] += claim.amount

    async def reset(self, caller):
        action = await moderation.reset(self.room, MODERATOR, caller, "")
        self.model.set(action.number, {caller.user_id: self.model.starting})

    async def adjust(self, caller):
        credits = self.random.choice([-300, 500, 2000])
        action = await moderation.adjust(self.room, MODERATOR, caller, str(credits), "")
        self.model.change(action.number, {caller.user_id: credits * 100})

    async def ban(self, caller):
        for banned in (True, False):
            await moderation.set_banned(self.room, MODERATOR, caller, banned, "")

    async def close(self, caller):
        await moderation.close_tables(self.room, MODERATOR, caller.channel_id, "")

    async def setting(self, _caller):
        await moderation.change_setting(self.room, MODERATOR, *self.random.choice(SETTINGS))

    async def delete(self, caller):
        self.model.deleting = caller.user_id
        await self.room.run([caller.user_id], lambda book: book.account(caller.user_id))
        await privacy.delete(self.room, caller.user_id)
        self.model.delete(caller.user_id)
        await self.room.run([caller.user_id], lambda book: book.account(caller.user_id))

    async def reset_all(self, _caller):
        action = await moderation.reset_all(self.room, MODERATOR, "", await moderation.totals(self.room))
        self.model.set(action.number, dict.fromkeys(USERS, self.model.starting))

    async def import_(self, _caller):
        balances = {user: self.random.randrange(300_000) for user in self.random.sample(USERS, 3)}
        rows = [Balance(user, amount, "") for user, amount in balances.items()]
        self.model.set((await moderation.import_balances(self.room, MODERATOR, "", rows)).action.number, balances)

    async def undo(self, _caller):
        if self.model.changes:
            number = self.random.choice(sorted(self.model.changes)[-3:])
            await undo.undo(self.room, MODERATOR, number, "")
            self.model.undo(number)

    async def check(self):
        accounts = await self.room.preview(USERS, lambda book: [book.account(user) for user in USERS])
        stored = {account.user_id: (account.balance + account.held, account.held) for account in accounts}
        assert stored == {user: (self.model.worth[user], self.model.held(user)) for user in USERS}, "wrong credits"

    def open_rounds(self):
        return {
            key: (
                table.state.seed,
                table.round.seats,
                table.round.dealer,
                table.round.shoe,
                table.state.seated,
            )
            for key, table in self.room.tables.items()
            if table.state.live
        }


def break_commits(world, fault):
    """Make commits fail as a full disk does, or go through and lose their acknowledgement."""
    dialect = world.house.database.backend.writer.sync_engine.dialect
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


async def simulate(folder, moves, seed, server_count=24, restart_chance=0.01):
    chance, tally, fault = random.Random(seed), Counter(), SimpleNamespace(kind=None)
    world = World(f"sqlite:///{folder}/simulation.db", FakeClock())
    servers = {server.id: server for server in (Server(world, n, seed, tally) for n in range(server_count))}
    adopt, timeouts = Table.adopt, defaultdict(int)

    def watch(table, state, played, *rest):
        servers[table.venue.server_id].model.see(table.key, state, played)
        adopt(table, state, played, *rest)
        if state.record and (count := sum(move.timed_out for move in state.record.moves)):
            timeouts[table.venue.server_id, state.record.number] = count

    async def check():
        fault.kind = None
        # An audit reads the whole ledger, so it grows rarer as that grows.
        if chance.random() * tally["moves"] < 20_000:
            await world.assert_books_balance()
        for server in servers.values():
            await server.check()

    with ExitStack() as patches:
        # Secret seeds cannot be replayed, so here the cards follow from the public string alone.
        stream = SimpleNamespace(digest=lambda _seed, message, _: hashlib.sha256(message).digest())
        for target, name, value in (
            (shoe, "hmac", stream),
            (Table, "adopt", watch),
            (Worker, "run", run_job_inline),
            (ledger, "_BUSY_INTERVAL_SECONDS", 0),
        ):
            patches.enter_context(patch.object(target, name, value))
        async with world:
            break_commits(world, fault)
            while tally["moves"] < moves:
                [fault.kind] = chance.choices([None, "refused", "unacknowledged"], [96, 2, 2])
                await asyncio.gather(*(server.act(fault.kind == "refused") for server in servers.values()))
                await world.clock.advance(
                    chance.choices([0.375, 0.75, 3, 21, 132, 90_000], [15, 40, 38, 5, 1.5, 0.1])[0]
                )
                if chance.random() < restart_chance:
                    before = [server.open_rounds() for server in servers.values()]
                    await world.restart()
                    assert [server.open_rounds() for server in servers.values()] == before, "a hand was lost"
                    break_commits(world, fault)
                    tally["restarts"] += 1
                if chance.random() < 0.02:
                    await check()
            fault.kind = None
            await world.clock.advance(3600)
            await check()
            await world.assert_books_balance()
            assert await world.house.records.staked_accounts() == [], "a stake never ended"
    for server in servers.values():
        assert not server.model.open_rounds, "a hand never ended"
        tally["rounds"] += len(server.model.settled)
    tally["timeouts"] = sum(timeouts.values())
    return tally, [server.model.worth for server in servers.values()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--moves", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    logging.getLogger("storage.ledger").setLevel(logging.CRITICAL)
    print(f"Seed {options.seed}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        counts, _ = asyncio.run(simulate(scratch, options.moves, options.seed, server_count=60))
    print(
        "No credit lost or made, and no hand lost:",
        *(f"{count:,} {name}" for name, count in counts.items()),
        sep="\n",
    )
