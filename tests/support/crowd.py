"""The players and moderators of one server, who act at random before a Judge."""

import asyncio
import hashlib
import random
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from unittest.mock import patch

from blackjack.core.member import Caller
from blackjack.core.refusals import Refusal
from blackjack.engine import shoe
from blackjack.engine.hands import Move
from blackjack.moderation import closing, imports, members, new_season, undo
from blackjack.moderation.settings import change_setting
from blackjack.moderation.sheets import Balance
from blackjack.privacy import breaks, deletion, limits
from blackjack.reports import leaderboards
from blackjack.tables.actions import bets, moves, seats, solo
from blackjack.tables.betting import BetOnButton, BetOnShow, UsualBet
from blackjack.tables.live.table import Table
from blackjack.tables.stored import Stage, TableKind
from blackjack.text.amounts import read_amount
from blackjack.wallets import claims, gifts, seasons
from blackjack.worker.pool import Worker
from storage import ledger
from tests.support.fakes import run_job_inline
from tests.support.judge import USERS, Judge, every_board
from tests.support.model.players import Bet
from tests.support.world import asked_bet, asked_terms, leave

CHANNELS = (71, 72)
MODERATOR = Caller(99, "mod")
SETTINGS = {
    "turns": ["together", "in_order"],
    "deal_delay_seconds": [0, 0.75],
    "shuffle_every_round": [True, False],
    "seats": [3, 7],
    "min_bet": [1, 10, 60],
    "max_bet": [30, 1000],
    "starting_credits": [40, 300, 1000],
    "daily_credits": [0, 33, 100],
    "daily_hour": [0, 6, 18, 23],
    "gifts": [True, True, False],
    "daily_give_limit": [0, 120, 900],
    "rescue_credits": [0, 20, 50],
    "rescue_minutes": [0, 1],
    "rescues_per_day": [0, 1, 1, 5],
    "monthly_seasons": [True, True, True, False],
}
IN_ONE_COMMIT = {
    "bet": 25,
    "choose_bet": 4,
    "stale": 4,
    "leave": 8,
    "gift": 10,
    "claim": 10,
    "tournament": 8,
    "start": 3,
    "look": 6,
    "reset": 1.5,
    "adjust": 3,
    "ban": 2,
    "close": 1,
    "delete": 1,
    "take_break": 0.5,
    "set_limits": 2,
}
IN_SEVERAL_COMMITS = {"setting": 5, "reset_all": 1.2, "import_balances": 1.5, "windfall": 2, "undo": 6}
"""Such an action is half done when a commit fails, which tests of its own cover."""


@contextmanager
def watched(crowds):
    """Show each stored change of a table to its server's model, and make a run quick and repeatable."""
    adopt = Table.adopt

    def watch(table, change):
        crowds[table.server.id].see(table, change.state, change.round)
        adopt(table, change)

    # Secret seeds cannot be replayed, so here the cards follow from the public string alone.
    stream = SimpleNamespace(digest=lambda _seed, message, _: hashlib.sha256(message).digest())
    with ExitStack() as patches:
        for target, name, value in (
            (shoe, "hmac", stream),
            (Table, "adopt", watch),
            (Worker, "run", run_job_inline),
            (ledger, "_BUSY_INTERVAL_SECONDS", 0),
            # So that eight users fill several pages.
            (leaderboards, "PAGE_SIZE", 3),
        ):
            patches.enter_context(patch.object(target, name, value))
        yield


async def let_time_pass(clock, chance):
    """Mostly seconds. Hours, days and weeks pass with no timer run, so that hands stay open across them."""
    clock.step(chance.choices([0, 7 * 3600, 86_400, 20 * 86_400], [91, 3, 3.5, 2.5])[0])
    await clock.advance(chance.choices([0.375, 0.75, 3, 21, 132, 4000], [15, 40, 38, 5, 1.5, 0.1])[0])


async def together(actions):
    """Lets all of them end before the first failure is raised."""
    results = await asyncio.gather(*actions, return_exceptions=True)
    failures = [result for result in results if isinstance(result, Exception)]
    if failures:
        raise next((failure for failure in failures if isinstance(failure, AssertionError)), failures[0])


class Crowd:
    def __init__(self, world, server_id, seed, tally):
        self.judge = Judge(world, server_id, tally)
        self.players, self.moderators, self.hear = self.judge.players, self.judge.moderators, self.judge.hear
        self.tally = tally
        self.random = random.Random(f"{seed}:{server_id}")
        self.timeouts = {}
        self._clicks = {}
        self._preview = None

    @property
    def server(self):
        return self.judge.server

    @property
    def tables(self):
        return self.judge.bots_tables

    def see(self, table, state, round_):
        self.judge.tables.see(table.key, table.channel_id, state, round_)
        if state.record and (count := sum(move.timed_out for move in state.record.moves)):
            self.timeouts[state.record.number] = count

    def someone(self, user=None, channel=None):
        user = user or self.random.choice(USERS)
        return Caller(user, f"user{user}", channel or self.random.choice(CHANNELS), self.random.getrandbits(60))

    async def act(self, play_share, commits_fail=False):
        if self.judge.books.month_is_over and not commits_fail and self.random.random() < 0.7:
            await self.upkeep()
        elif self.random.random() < play_share:
            await self.play()
        else:
            weights = IN_ONE_COMMIT if commits_fail else IN_ONE_COMMIT | IN_SEVERAL_COMMITS
            [name] = self.random.choices(list(weights), list(weights.values()))
            await getattr(self, name)(self.someone())

    # Tables

    async def play(self):
        """Most of those awaited move, and then those with nothing to do bet. Tables go side by side."""
        tables = [table for _, table in sorted(self.tables.by_key.items()) if table.waits.deadlines]
        await together([self._moves(table, random.Random(self.random.random())) for table in tables])
        bettors = defaultdict(list)
        for user in USERS:
            seat, caller = self.tables.of_player(user), self.someone(user)
            anywhere = [TableKind.SOLO.key(user)] * 4 + [TableKind.SHARED.key(caller.channel_id)]
            if self._stays_away(user):
                continue
            if seat is None or _awaits_a_bet(seat, user):
                bettors[seat.key if seat else self.random.choice(anywhere)].append(caller)
        await together([self._bets(key, who, random.Random(self.random.random())) for key, who in bettors.items()])

    def _stays_away(self, user):
        """Those who cannot bet seldom try, and a deleted account stays deleted for a while."""
        member = self.judge.books.look_at(user)
        is_broke = member.worth < self.judge.books.credits("min_bet")
        return (member.deleted or member.limits.banned or is_broke) and self.random.random() < 0.95

    async def _moves(self, table, chance):
        for seat in list(table.waits.deadlines):
            if seat in table.waits.deadlines and chance.random() < 0.9:
                await self._move(table, seat, chance)

    async def _move(self, table, seat, chance):
        legal, user = table.round.legal(seat), table.state.holders[seat].user_id
        move = Move.SPLIT if Move.SPLIT in legal and chance.random() < 0.9 else chance.choice(legal)
        click = user, move, table.moment()
        self._clicks[table.key] = click
        verdict = self.players.move(user, table.key, move)
        clicks = [self.hear("moves", verdict, moves.move(self.tables, table.key, *click))]
        if chance.random() < 0.15:
            self.tally["double clicks"] += 1
            clicks.append(self._click_in_vain(table, click, "a double click acted twice"))
        try:
            await together(clicks)
        finally:
            table.was_shown_to(user)

    async def _click_in_vain(self, table, click, complaint):
        try:
            await moves.move(self.tables, table.key, *click)
        except Refusal:
            return
        raise AssertionError(complaint)

    async def stale(self, _caller):
        for key, click in sorted(self._clicks.items()):
            table = self.tables.by_key.get(key)
            if table and table.round and click[2] != table.moment():
                await self._click_in_vain(table, click, "a stale click acted")
                self.tally["stale clicks"] += 1

    async def _bets(self, key, callers, chance):
        for caller in callers:
            amounts = [10, 333, 500] if key[0] == TableKind.TOURNAMENT else [10, 11, 25]
            credits = max(chance.choice(amounts), self.judge.books.setting("min_bet"))
            after = self.judge.tables[key].round
            usual = self.players.usual_bet(caller.user_id, key)
            forms = [
                Bet(str(credits)),
                Bet(on_button=100 * credits, after=after),
                Bet(on_show=usual, after=after),
                Bet(),
            ]
            await self._bet(caller, key, chance.choices(forms, [14, 2, 1, 2])[0])

    async def bet(self, caller):
        """In any form and at any table, whether or not it can be taken."""
        chance, seat = self.random, self.tables.of_player(caller.user_id)
        keys = [
            TableKind.SOLO.key(caller.user_id),
            *(kind.key(caller.channel_id) for kind in (TableKind.SHARED, TableKind.TOURNAMENT)),
        ]
        key = chance.choice(keys + [seat.key] * 4 if seat else keys)
        latest = self.judge.tables[key].round
        after = chance.choice([latest, latest, latest, latest + 1000])
        amount = chance.choice([self.players.usual_bet(caller.user_id, key), 500, 1000, 40_000, 70_000])
        typed = chance.choice(["5", "25", "33", "400", "half", "all", "all", "0", "2.5", "lots"])
        forms = [Bet(typed), Bet(typed, may_mean_chips=True), Bet(on_button=amount, after=after)]
        await self._bet(caller, key, chance.choice([*forms, Bet(on_show=amount, after=after), Bet()]))

    async def _bet(self, caller, key, bet):
        verdict = self.players.bet(caller.user_id, key, bet)
        request = self._request_for(caller, key, bet)
        if await self.hear("bets", verdict, request, lambda placed: placed.amount):
            self.tables.by_key[key].was_shown_to(caller.user_id)

    def _request_for(self, caller, key, bet):
        if bet.may_mean_chips:
            return bets.bet_credits_or_chips(self.tables, caller, key, read_amount(bet.typed))
        if bet.after is None:
            return bets.bet_by_command(self.tables, caller, key, asked_bet(bet.typed))
        if bet.on_show:
            return bets.bet_by_button(self.tables, caller, key, BetOnShow(bet.on_show), bet.after)
        asked = BetOnButton(bet.on_button) if bet.on_button else UsualBet()
        return bets.bet_by_button(self.tables, caller, key, asked, bet.after)

    async def choose_bet(self, caller):
        """The bet form. Only a solo table's stakes nothing."""
        seat, text = self.tables.of_player(caller.user_id), self.random.choice(["7", "20", "half", "600"])
        if seat and seat.is_shared:
            await self._bet(caller, seat.key, Bet(text))
            return
        verdict = self.players.choose_bet(caller.user_id, text)
        request = solo.choose_bet(self.tables, caller, read_amount(text))
        await self.hear("changes of bet", verdict, request, lambda placed: placed.amount)

    async def leave(self, caller):
        await self.hear("leaves", self.players.leave(caller.user_id), leave(self.tables, caller.user_id))

    async def tournament(self, caller):
        key = TableKind.TOURNAMENT.key(caller.channel_id)
        terms = self.random.choice(["10.01", "10.01", "0", "45", "130", "300", None]), self.random.choice([2, 3])
        for user in self.random.sample(USERS, 4):
            joins = self.judge.tables[key].tournament and self.random.random() < 0.6
            asked = (None, None) if joins else terms
            request = seats.enter_tournament(self.tables, self.someone(user, caller.channel_id), asked_terms(*asked))
            await self.hear("tournament entries", self.players.enter(user, key, *asked), request)
        if self.random.random() < 0.5:
            await self.start(self.someone(user, caller.channel_id))

    async def start(self, caller):
        verdict = self.players.start(caller.user_id, TableKind.TOURNAMENT.key(caller.channel_id))
        await self.hear("tournament starts", verdict, seats.start_tournament(self.tables, caller))

    # Wallets

    async def gift(self, caller):
        await self._give(caller, self.random.choice(["7.5", "7.5", "45", "300", "half", "all", "0"]))

    async def _give(self, caller, text):
        to = self.someone()
        verdict = self.players.give(caller.user_id, to.user_id, text)
        await self.hear("gifts", verdict, gifts.give(self.server, caller, to, read_amount(text)), lambda amount: amount)

    async def claim(self, caller):
        def report(claim):
            return claim.amount, claim.balance, claim.next_at

        poorest = self.someone(min(USERS, key=lambda user: self.judge.books.look_at(user).balance))
        await self.hear("rescues", self.players.rescue(poorest.user_id), claims.rescue(self.server, poorest), report)
        # One regular comes every time, so that streaks grow long.
        for claimant in (caller, self.someone(USERS[0])):
            verdict = self.players.daily(claimant.user_id)
            await self.hear("dailies", verdict, claims.daily(self.server, claimant), report)

    async def take_break(self, caller):
        verdict = self.players.take_break(caller.user_id, 90)
        await self.hear("breaks", verdict, breaks.take_break(self.tables, caller, 90), lambda until: until)

    async def set_limits(self, caller):
        """Few users have limits, so that the rest play freely."""
        caller = self.someone(self.random.choice(USERS[-2:]), caller.channel_id)
        loss, hands = self.random.choice([0, 12, 30, 200]), self.random.choice([0, 1, 2, 20])
        request = limits.set_limits(self.tables, caller, read_amount(str(loss)), hands)
        verdict = self.players.set_limits(caller.user_id, loss, hands)
        await self.hear("own limits", verdict, request, lambda found: (found[0].net_today, found[0].rounds_today))

    async def delete(self, caller):
        await self.hear("deletions", self.players.delete(caller.user_id), deletion.delete(self.tables, caller.user_id))

    async def look(self, caller):
        await self.judge.check_board(*self.random.choice(every_board(self.judge.books.season)), caller.user_id)

    async def upkeep(self):
        await seasons.end_if_due(self.server)
        self.judge.books.end_month_if_over()
        self.tally["month ends"] += 1
        self.tally["stakes over a month's end"] += sum(
            bool(member.table) for member in self.judge.books.members.values()
        )
        await self.judge.check_server()

    # Moderators. Each action returns whether it was accepted.

    async def reset(self, caller):
        request = members.reset(self.tables, MODERATOR, caller, "")
        return await self.hear("resets", self.moderators.reset(caller.user_id), request, _before_and_after)

    async def adjust(self, caller):
        texts = ["-300", "-1500", self._everything_of(caller), "500", "500", "2000", "1000000000000"]
        return await self._adjust(caller, self.random.choice(texts))

    def _everything_of(self, caller):
        return f"-{self.judge.books.look_at(caller.user_id).balance / 100:.2f}"

    async def _adjust(self, caller, text):
        request = members.adjust(self.server, MODERATOR, caller, read_amount(text), "")
        return await self.hear("adjustments", self.moderators.adjust(caller.user_id, text), request, _before_and_after)

    async def windfall(self, caller):
        """Credits granted to an empty wallet, and partly given away or staked before their undo."""
        await self._adjust(caller, self._everything_of(caller))
        await self._adjust(caller, "200")
        if self.random.random() < 0.6:
            await self._give(caller, "half")
        key = self.random.choice([TableKind.SOLO.key(caller.user_id), TableKind.SHARED.key(caller.channel_id)])
        await self._bet(caller, key, Bet("all"))
        if self.random.random() < 0.5:
            await self.undo_action(None)

    async def ban(self, caller):
        """A ban is soon lifted, so that most users can play."""
        banned = [user for user in USERS if self.judge.books.look_at(user).limits.banned]
        if banned and self.random.random() < 0.8:
            caller, ban = self.someone(self.random.choice(banned)), self.random.random() < 0.1
        else:
            ban = self.random.random() < 0.9
        request = members.set_banned(self.tables, MODERATOR, caller, ban, "")
        return await self.hear("bans and unbans", self.moderators.set_banned(caller.user_id, ban), request)

    async def close(self, caller):
        request = closing.close_tables(self.tables, MODERATOR, caller.channel_id, "")
        return await self.hear("closed tables", self.moderators.close_tables(caller.channel_id), request)

    async def setting(self, _caller):
        key = self.random.choice([*SETTINGS, "monthly_seasons", "daily_hour", "min_bet", "max_bet"])
        return await self.change_setting(key, self.random.choice([*SETTINGS[key], None]))

    async def change_setting(self, key, value):
        request = change_setting(self.server, MODERATOR, key, value)
        return await self.hear("settings", self.moderators.change_setting(key, value), request)

    async def reset_all(self, _caller):
        if self._preview is None or self.random.random() < 0.85:
            self._preview = self.moderators.preview(), await new_season.totals(self.tables)
        promised, totals = self._preview
        request = new_season.reset_all(self.tables, MODERATOR, "", totals)
        return await self.hear("new seasons", self.moderators.reset_all(promised), request, _count_and_totals)

    async def import_balances(self, _caller):
        balances = {user: self.random.choice([0, 100_000, 4321, 250_050]) for user in self.random.sample(USERS, 3)}
        request = imports.import_balances(self.tables, MODERATOR, "", [Balance(*row, "") for row in balances.items()])
        verdict = self.moderators.import_balances(balances)
        return await self.hear("imports", verdict, request, lambda progress: _count_and_totals(progress.action))

    async def undo(self, caller):
        count = len(self.moderators.log)
        numbers = [None, None, *range(max(count - 5, 1), count + 2), *self.moderators.partly_spent() * 4]
        if await self.undo_action(self.random.choice(numbers)):
            await self.judge.check_wallets()
            await self.judge.check_server()
            await self.look(caller)

    async def undo_action(self, number):
        async def request():
            found = await undo.find(self.server, number)
            action = (await undo.undo(self.tables, MODERATOR, found.number, "")).action
            self.tally["undos that fell short"] += bool(action.shortfall)
            return action.shortfall, action.short_balances

        return await self.hear("undos", self.moderators.undo(number), request(), lambda totals: totals)


def _awaits_a_bet(table, user):
    player, tournament = table.state.players.get(user), table.state.tournament
    in_lobby = tournament and tournament.stage is Stage.LOBBY
    return table.between_rounds and player and not player.bet and not in_lobby


def _before_and_after(action):
    return action.before, action.after


def _count_and_totals(action):
    return int(action.subject), int(action.old), int(action.new)
