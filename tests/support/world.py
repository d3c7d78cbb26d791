"""The game without Discord: a casino on a real database, and short ways to act in it."""

import itertools
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from blackjack.app import open_casino
from blackjack.config import Config, StorageConfig
from blackjack.core.member import Caller
from blackjack.core.settings import Settings, overridden
from blackjack.engine.cards import NAMES
from blackjack.engine.hands import Move
from blackjack.engine.rules import Rules
from blackjack.lifecycle.servers import stakes_of
from blackjack.moderation import imports, members, new_season, undo
from blackjack.moderation.settings import change_setting
from blackjack.moderation.sheets import Balance
from blackjack.reports import leaderboards
from blackjack.tables import actions
from blackjack.tables.stored import TableKind
from blackjack.wallets import claims
from blackjack.worker import jobs
from storage.boards import Measure
from storage.maintenance import audit
from storage.schema import metadata
from tests.support.fakes import run_job

SERVER, CHANNEL = 10 << 22, 77
ADA, BO, CY, DI, MOD = 101, 102, 103, 104, 199


def refused(kind):
    return pytest.raises(kind)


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
            action = await change_setting(self.room, self.caller(MOD), key, value)
        return action

    async def account(self, user):
        return await claims.account_of(self.room, user)

    async def balance(self, user):
        return (await self.account(user)).balance / 100

    async def set_balance(self, user, credits):
        change = credits - await self.balance(user)
        return await members.adjust(self.room, self.caller(MOD), self.caller(user), f"{change:.2f}", "")

    async def solo(self, user, bet=None, channel=CHANNEL):
        return await self._bet(user, TableKind.SOLO.key(user), bet, channel)

    async def join(self, user, bet=None, channel=CHANNEL):
        return await self._bet(user, TableKind.SHARED.key(channel), bet, channel)

    async def _bet(self, user, key, bet, channel):
        text = None if bet is None else str(bet)
        return (await actions.bet(self.room, self.caller(user, channel), key, text)).table

    async def shared_round(self, *users, bet=None):
        for user in users:
            table = await self.join(user, bet)
        if table.deal_at:
            await self.clock.advance(table.deal_at - self.clock.monotonic())
        return table

    async def play(self, user, moves):
        """Make each move, and wait for whatever it reveals."""
        for move in moves.split():
            await actions.move(self.room, actions.hand_table(self.room, user), user, Move(move))
            await self.clock.advance(4)

    async def win(self, stack, user, bet=10):
        await self._stand_on(stack, "T 7 T T", user, bet)

    async def lose(self, stack, user, bet=10):
        await self._stand_on(stack, "T T 7 T", user, bet)

    async def _stand_on(self, stack, names, user, bet):
        stack(names)
        await self.solo(user, bet)
        await self.play(user, "stand")

    async def board(self, measure="credits", period="season", season=None, server=SERVER):
        """Its first page, with each value in credits or as a count of wins."""
        room = self.casino.room(server)
        found = await leaderboards.leaderboard(room, Measure(measure), leaderboards.Period(period), 1, 0, season)
        return {place.user_id: place.value / (1 if measure == "streak" else 100) for place in found.places}

    async def boards(self):
        return {
            (measure, period): await self.board(measure, period)
            for measure in Measure
            for period in leaderboards.Period
        }

    async def ban(self, user, banned=True, reason=""):
        return await members.set_banned(self.room, self.caller(MOD), self.caller(user), banned, reason)

    async def reset(self, user):
        return await members.reset(self.room, self.caller(MOD), self.caller(user), "")

    async def reset_all(self):
        return await new_season.reset_all(self.room, self.caller(MOD), "", await new_season.totals(self.room))

    async def import_balances(self, credits_by_user):
        rows = [Balance(user, round(credits * 100), "") for user, credits in credits_by_user.items()]
        return (await imports.import_balances(self.room, self.caller(MOD), "", rows)).action

    async def undo(self, action=None):
        found = await undo.find(self.room, action and action.number)
        return (await undo.undo(self.room, self.caller(MOD), found.number, "")).action

    async def everything_stored(self):
        def read(connection):
            return [tuple(row) for table in metadata.sorted_tables for row in connection.execute(table.select())]

        return str(await self.house.database.read(read))

    async def assert_books_balance(self):
        problems = (await audit.check(self.house.database, stakes_of)).problems
        assert not problems, problems
