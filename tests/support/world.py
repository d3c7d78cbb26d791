"""The game without Discord: its servers on a real database, and short ways to act in it."""

import itertools
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from blackjack.app import open_servers
from blackjack.config import Config, StorageConfig
from blackjack.core.member import Caller
from blackjack.core.settings import Settings, overridden
from blackjack.engine.cards import NAMES
from blackjack.engine.hands import Move
from blackjack.engine.rules import Rules
from blackjack.moderation import imports, members, new_season, undo
from blackjack.moderation.settings import change_setting
from blackjack.moderation.sheets import Balance
from blackjack.reports import leaderboards
from blackjack.reports.leaderboards import BoardRequest
from blackjack.tables.actions import bets, finding, moves, seats
from blackjack.tables.betting import UsualBet
from blackjack.tables.kinds import stakes_of
from blackjack.tables.seating.tournament import AskedTerms
from blackjack.tables.stored import TableKind
from blackjack.text.amounts import read_amount
from blackjack.wallets import claims, gifts
from blackjack.wallets.accounts import account_of
from blackjack.worker import jobs
from storage.boards import Measure
from storage.maintenance import audit
from storage.schema import metadata
from tests.support.fakes import run_job

SERVER, CHANNEL = 10 << 22, 77
ADA, BO, CY, DI, MOD = 101, 102, 103, 104, 199
HOUR, DAY = 3600, 86_400


def refused(kind):
    return pytest.raises(kind)


def asked_bet(typed):
    return UsualBet() if typed is None else read_amount(str(typed))


def asked_terms(buy_in, hands):
    return AskedTerms(None if buy_in is None else read_amount(buy_in), hands)


async def leave(tables, user):
    """As someone who confirms, if they are warned that it costs their buy-in."""
    try:
        await seats.leave(tables, user)
    except seats.ForfeitError as warning:
        await seats.forfeit(tables, user, warning.table_id)


def cards(hand):
    return " ".join(NAMES[card] for card in hand)


class World:
    def __init__(self, url, clock, **defaults):
        self.config = Config(Path(), storage=StorageConfig(url), defaults=overridden(Settings(), defaults))
        self.clock = clock
        self.names = {}
        """For the users whose names matter."""
        self._interactions = itertools.count(1)

    async def __aenter__(self):
        self._stack = AsyncExitStack()
        self.servers = await self._stack.enter_async_context(open_servers(self.config, self.clock))
        self.runtime = self.servers.runtime
        self.runtime.odds.learn(run_job(jobs.analyse, Rules()))
        self.servers.set_online(0, True)
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    async def restart(self):
        """Nothing is stored on the way out, so this is all that a crash between two commits would leave."""
        await self.__aexit__()
        await self.__aenter__()

    @property
    def server(self):
        return self.servers.get(SERVER)

    @property
    def tables(self):
        return self.servers.tables_of(SERVER)

    def caller(self, user, channel=CHANNEL):
        return Caller(user, self.names.get(user, f"user{user}"), channel, next(self._interactions))

    async def set(self, **settings):
        for key, value in settings.items():
            action = await change_setting(self.server, self.caller(MOD), key, value)
        return action

    async def account(self, user):
        return await account_of(self.server, user)

    async def balance(self, user):
        return (await self.account(user)).balance / 100

    async def set_balance(self, user, credits):
        change = credits - await self.balance(user)
        return await members.adjust(self.server, self.caller(MOD), self.caller(user), read_amount(f"{change:.2f}"), "")

    async def daily(self, user):
        return await claims.daily(self.server, self.caller(user))

    async def rescue(self, user):
        return await claims.rescue(self.server, self.caller(user))

    async def give(self, sender, receiver, amount):
        return await gifts.give(self.server, self.caller(sender), self.caller(receiver), read_amount(str(amount)))

    async def solo(self, user, bet=None, channel=CHANNEL):
        return await self._bet(user, TableKind.SOLO.key(user), bet, channel)

    async def join(self, user, bet=None, channel=CHANNEL):
        return await self._bet(user, TableKind.SHARED.key(channel), bet, channel)

    async def _bet(self, user, key, bet, channel):
        return (await bets.bet_by_command(self.tables, self.caller(user, channel), key, asked_bet(bet))).table

    async def enter(self, user, buy_in=None, hands=None):
        return await seats.enter_tournament(self.tables, self.caller(user), asked_terms(buy_in, hands))

    async def lobby(self, *users, buy_in="100", hands=1):
        for user in users:
            table = await self.enter(user, buy_in, hands)
        return table

    async def leave(self, user):
        await leave(self.tables, user)

    async def shared_round(self, *users, bet=None):
        for user in users:
            table = await self.join(user, bet)
        if table.waits.deal_at:
            await self.clock.advance(table.waits.deal_at - self.clock.monotonic())
        return table

    async def play(self, user, names):
        """Make each move, and wait for whatever it reveals."""
        for move in names.split():
            await moves.move(self.tables, finding.key_of_hand(self.tables, user), user, Move(move))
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
        """Its first page, with each value in credits, wins, points or per cent."""
        asked = BoardRequest(Measure(measure), leaderboards.Period(period), season=season)
        found = await leaderboards.leaderboard(self.servers.get(server), asked, 0)
        unit = {"streak": 1, "challenge": 1, "skill": 10}.get(measure, 100)
        return {ranking.user_id: ranking.value / unit for ranking in found.rankings}

    async def boards(self):
        return {
            (measure, period): await self.board(measure, period)
            for measure in Measure
            for period in leaderboards.Period
        }

    async def ban(self, user, banned=True, reason=""):
        return await members.set_banned(self.tables, self.caller(MOD), self.caller(user), banned, reason)

    async def reset(self, user):
        return await members.reset(self.tables, self.caller(MOD), self.caller(user), "")

    async def reset_all(self):
        return await new_season.reset_all(self.tables, self.caller(MOD), "", await new_season.totals(self.tables))

    async def import_balances(self, credits_by_user):
        rows = [Balance(user, round(credits * 100), "") for user, credits in credits_by_user.items()]
        return (await imports.import_balances(self.tables, self.caller(MOD), "", rows)).action

    async def undo(self, action=None):
        found = await undo.find(self.server, action and action.number)
        return (await undo.undo(self.tables, self.caller(MOD), found.number, "")).action

    async def everything_stored(self):
        def read(connection):
            return [tuple(row) for table in metadata.sorted_tables for row in connection.execute(table.select())]

        return str(await self.runtime.database.read(read))

    async def assert_books_balance(self):
        problems = (await audit.check_books(self.runtime.database, stakes_of)).problems
        assert not problems, problems
