"""The game without Discord: a casino on a real database, and short ways to act in it."""

import itertools
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path

import pytest

from blackjack.app import open_casino
from blackjack.config import Config, StorageConfig
from blackjack.engine.cards import NAMES
from blackjack.engine.hands import Move
from blackjack.engine.rules import Rules
from blackjack.play import economy, games, moderation
from blackjack.play.casino import stakes_of
from blackjack.play.refusals import Refusal
from blackjack.play.settings import Settings, overridden
from blackjack.play.state import Caller, Kind
from blackjack.worker import jobs
from storage import audit
from tests.support.fakes import run_job

SERVER, CHANNEL = 10 << 22, 77
ADA, BO, CY, DI, MOD = 101, 102, 103, 104, 199


@contextmanager
def refused(why):
    with pytest.raises(Refusal) as caught:
        yield caught
    assert caught.value.why is why


def cards(hand):
    return " ".join(NAMES[card] for card in hand)


class World:
    def __init__(self, url, clock, **defaults):
        self.config = Config(Path(), storage=StorageConfig(url), defaults=overridden(Settings(), defaults))
        self.clock = clock
        self._interactions = itertools.count(1)

    async def __aenter__(self):
        self._stack = AsyncExitStack()
        self.casino = await self._stack.enter_async_context(open_casino(self.config, self.clock))
        self.house = self.casino.house
        self.house.coach.learn(run_job(jobs.analyse, Rules()))
        self.casino.set_online(0, True)
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    async def restart(self):
        """Nothing is stored on the way out, so this is all that a crash between two commits would leave."""
        await self.__aexit__()
        await self.__aenter__()

    @property
    def room(self):
        return self.casino.room(SERVER)

    def caller(self, user, channel=CHANNEL):
        return Caller(user, f"user{user}", channel, next(self._interactions))

    async def set(self, **settings):
        for key, value in settings.items():
            await moderation.change_setting(self.room, self.caller(MOD), key, value)

    async def account(self, user):
        return await economy.account_of(self.room, user)

    async def balance(self, user):
        return (await self.account(user)).balance / 100

    async def set_balance(self, user, credits):
        change = credits - await self.balance(user)
        return await moderation.adjust(self.room, self.caller(MOD), self.caller(user), f"{change:.2f}", "")

    async def solo(self, user, bet=None, channel=CHANNEL):
        return await self._bet(user, Kind.SOLO.key(user), bet, channel)

    async def join(self, user, bet=None, channel=CHANNEL):
        return await self._bet(user, Kind.SHARED.key(channel), bet, channel)

    async def _bet(self, user, key, bet, channel):
        text = None if bet is None else str(bet)
        return (await games.bet(self.room, self.caller(user, channel), key, text)).table

    async def shared_round(self, *users, bet=None):
        for user in users:
            table = await self.join(user, bet)
        if table.deal_at:
            await self.clock.advance(table.deal_at - self.clock.monotonic())
        return table

    async def play(self, user, moves):
        """Make each move, and wait for whatever it reveals."""
        for move in moves.split():
            await games.move(self.room, games.hand_table(self.room, user), user, Move(move))
            await self.clock.advance(4)

    async def assert_books_balance(self):
        problems = (await audit.check(self.house.database, stakes_of)).problems
        assert not problems, problems
