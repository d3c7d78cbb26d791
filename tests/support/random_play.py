"""Seeded random play at one table, watched at every revision."""

import random
from contextlib import suppress
from types import SimpleNamespace

from blackjack.core.refusals import Refusal
from blackjack.engine.hands import Move
from blackjack.moderation.closing import close_tables
from blackjack.tables import stored
from blackjack.tables.actions import bets, moves, seats
from blackjack.tables.stored import TableKind
from tests.support.world import ADA, BO, CHANNEL, CY, MOD, asked_bet


class _Audience:
    def __init__(self, table, see):
        self._table, self._see = table, see
        see(table)

    def changed(self):
        self._see(self._table)

    def remind(self, user_ids):
        pass


class RandomPlay:
    """Bets, moves, waits, leaves and closes the table. `see` is given the table whenever players could see a change."""

    def __init__(self, world, monkeypatch, kind, seed, see):
        self._world, self._kind, self._see = world, kind, see
        self._chance = random.Random(seed)
        self._users = [ADA] if kind is TableKind.SOLO else [ADA, BO, CY]
        self._key = kind.key(ADA if kind is TableKind.SOLO else CHANNEL)
        secret = random.Random(f"secrets {seed}").randbytes
        seeded = SimpleNamespace(token_bytes=secret, token_hex=lambda size: secret(size).hex())
        monkeypatch.setattr(stored, "secrets", seeded)

    async def run(self, turns):
        await self._world.set(starting_credits=100_000)
        weights = {self._bet: 30, self._move: 50, self._pause: 20, self._idle: 2, self._leave: 1, self._close: 1}
        for act in self._chance.choices(list(weights), list(weights.values()), k=turns):
            table = await self._world.tables.load(self._key, CHANNEL)
            if table.audience is None:
                table.watch(_Audience(table, self._see))
            with suppress(Refusal):
                await act(table, self._chance.choice(self._users))
            await self._world.clock.advance(0.2)

    async def _bet(self, table, user):
        world = self._world
        if self._kind is not TableKind.TOURNAMENT or (user in table.state.players and table.state.open):
            if table.state.tournament and table.state.tournament.stage is stored.Stage.LOBBY:
                await seats.start_tournament(world.tables, world.caller(user))
            bet = asked_bet(self._chance.choice([10, 25, 100, 500]))
            await bets.bet_by_command(world.tables, world.caller(user), self._key, bet)
        else:
            await world.enter(user, "1", 4)

    async def _move(self, table, _user):
        if table.waits.deadlines:
            index = self._chance.choice(sorted(table.waits.deadlines))
            choices = table.choices(index)
            move = Move.SPLIT if Move.SPLIT in choices else self._chance.choice(choices)
            await moves.move(self._world.tables, self._key, table.state.holders[index].user_id, move)

    async def _pause(self, _table, _user):
        await self._world.clock.advance(self._chance.choice([0.5, 1, 3]))

    async def _idle(self, _table, _user):
        await self._world.clock.advance(self._chance.choice([20, 40, 400]))

    async def _leave(self, _table, user):
        await self._world.leave(user)

    async def _close(self, _table, _user):
        await close_tables(self._world.tables, self._world.caller(MOD), CHANNEL, "")
