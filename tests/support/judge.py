"""Holds one server of the bot against the model: each answer as it comes, and the wallets and boards on demand."""

import itertools

from blackjack.core.refusals import Refusal
from blackjack.moderation import new_season
from blackjack.reports import leaderboards
from blackjack.reports.leaderboards import BoardRequest
from blackjack.wallets import seasons
from storage.boards import Measure
from tests.support.model import boards
from tests.support.model.books import Books
from tests.support.model.moderators import Moderators
from tests.support.model.players import Players
from tests.support.model.tables import Tables

USERS = range(1, 9)
_MEASURES = (Measure.CREDITS, Measure.NET, Measure.BIGGEST, Measure.STREAK)
"""The model knows no odds, and so no skill."""


async def read_board(server, measure, period, season, user):
    """Every page, and the user's own ranking as each page gives it."""
    rankings, own, number, has_more = [], set(), 1, True
    while has_more:
        page = await leaderboards.leaderboard(server, BoardRequest(measure, period, number, season), user)
        rankings += [(ranking.user_id, (ranking.rank, ranking.value)) for ranking in page.rankings]
        own.add(page.own and (page.own.rank, page.own.value))
        number, has_more = number + 1, page.has_more
    return rankings, own


def every_board(current_season):
    """Each measure over each period, and over the last two seasons that have ended."""
    past = [(leaderboards.Period.SEASON, season) for season in range(1, current_season)[-2:]]
    spans = [(period, None) for period in leaderboards.Period] + past
    return [(measure, period, season) for measure in _MEASURES for period, season in spans]


class Judge:
    def __init__(self, world, server_id, tally):
        self.world, self.server_id, self.tally = world, server_id, tally
        self.books = Books(world.clock.now)
        self.tables = Tables(self.books)
        self.players = Players(self.books, self.tables, screen=self)
        self.moderators = Moderators(self.books, self.tables, self.players)

    @property
    def server(self):
        return self.world.servers.get(self.server_id)

    @property
    def bots_tables(self):
        return self.world.servers.tables_of(self.server_id)

    def shows_cards(self, key):
        return key in self.bots_tables.by_key and not self.bots_tables.by_key[key].between_rounds

    def shows_cards_of(self, user, key):
        return key in self.bots_tables.by_key and self.bots_tables.by_key[key].has_cards(user)

    async def hear(self, name, verdict, request, report=lambda _answer: None):
        """Returns whether the bot accepted. `report` picks from its answer what the model's `accept` returns."""
        try:
            answer = await request
        except Refusal as refusal:
            code = refusal.code
            assert code in verdict.refusals, f"{name} was refused as {code}, not {verdict.refusals or 'accepted'}"
            self.tally[f"refused as {code}"] += 1
            return False
        assert not verdict.refusals, f"{name} was accepted, not refused as {verdict.refusals}"
        expected, reported = verdict.accept(), report(answer)
        assert reported == expected, f"{name} reported {reported}, not {expected}"
        self.tally[name] += 1
        return True

    async def check_wallets(self):
        server, books = self.server, self.books
        accounts = await server.dry_run(USERS, lambda book: [book.open_account(user) for user in USERS])
        for account in accounts:
            member = books.look_at(account.user_id)
            stored = account.worth, account.held, account.table_key, account.rescued, account.banned
            modelled = member.worth, member.held, member.table, member.marks, member.limits.banned
            assert stored == modelled, f"wrong credits: user {account.user_id} has {stored}, not {modelled}"

    async def check_server(self):
        standing = await seasons.counted(self.server)
        stored, modelled = (len(standing), standing[-1].ends_at), (self.books.season, self.books.season_ends_at)
        assert stored == modelled, f"wrong season: {stored}, not {modelled}"
        assert self.server.overrides == self.books.own_settings, "wrong settings"
        totals = await new_season.totals(self.bots_tables)
        assert (totals.members, totals.credits) == boards.totals(self.books), "wrong totals"

    async def check_board(self, measure, period, season, user):
        rankings, own = await read_board(self.server, measure, period, season, user)
        expected = boards.board(self.books, measure, period, season)
        wrong = f"wrong board of {measure} for {season or period}: {rankings} and {own}, not {expected}"
        assert sorted(rankings) == sorted(expected.items()), wrong
        assert [ranking for _, ranking in rankings] == sorted(expected.values()), wrong
        assert own == {expected.get(user)}, wrong
        self.tally["boards"] += 1

    async def check_everything(self):
        await self.check_wallets()
        await self.check_server()
        for board, user in zip(every_board(self.books.season), itertools.cycle(USERS)):
            await self.check_board(*board, user)
