"""Watches tables for who sits where and for the cards, and decides what that does to credits and chips."""

from dataclasses import dataclass, field

from tests.support.model.cards import net_of

STARTING_CHIPS, LOWEST_CHIP_BET, HIGHEST_CHIP_BET = 100_000, 1000, 50_000


@dataclass
class Tournament:
    buy_in: int
    hands: int
    season: int
    started: bool = False
    chips: dict = field(default_factory=dict)
    """Of those who are still in, in order of entry."""
    paid_on: dict = field(default_factory=dict)
    forfeits: int = 0
    refundable: set = field(default_factory=set)
    """Those who forfeited, and get their buy-in back if it is called off."""

    @property
    def pot(self):
        return self.buy_in * (len(self.chips) + self.forfeits)


@dataclass
class Table:
    id: str = ""
    channel: int = 0
    open: bool = False
    players: set = field(default_factory=set)
    bets: dict = field(default_factory=dict)
    """On the next round."""
    last_bets: dict = field(default_factory=dict)
    round: int = 0
    live: bool = False
    dealt: dict = field(default_factory=dict)
    """The seat of each user in the latest round."""
    tournament: Tournament | None = None

    def plays(self, user):
        return self.live and user in self.dealt and not self.dealt[user].withdrawn

    def in_play(self, user):
        seat = self.dealt[user] if self.plays(user) else None
        return sum(wager.stake for wager in seat.side_wagers) + sum(hand.bet for hand in seat.hands) if seat else 0


class Tables:
    def __init__(self, books):
        self.books = books
        self.by_key = {}
        self.rounds = 0
        self.results = 0
        """Counts the rounds, prizes, forfeits and refunds that changed a wallet or a board."""
        self.handed_back = {}
        """The table at which each user had a stake returned, since this was last cleared."""

    def __getitem__(self, key):
        return self.by_key.get(key) or Table()

    def running(self):
        return [table.tournament for table in self.by_key.values() if table.tournament]

    def see(self, key, channel, state, round_):
        """Take in one stored change to a table."""
        table = self[key]
        if table.id != state.id:
            assert not table.live, "a hand was lost"
            table = self.by_key[key] = Table(state.id, channel)
            if state.tournament and state.open:
                table.tournament = Tournament(state.tournament.buy_in, state.tournament.hands, self.books.season)
        if state.tournament and not table.tournament:
            table.dealt = {}
            return
        table.open = state.open
        had_stakes = {user for user in table.players | table.dealt.keys() if user in table.bets or table.plays(user)}
        results = self._see_round(table, state, round_)
        for user in results:
            self.books.open(user).limits.rounds[self.books.calendar.today] += 1
        table.players = set(state.players) if state.open else set()
        table.bets = {user: state.players[user].bet for user in table.players if state.players[user].bet}
        table.last_bets = {user: bet for user, bet in (table.last_bets | table.bets).items() if user in table.players}
        if table.tournament:
            self._see_tournament(key, table, state, results)
        else:
            self._see_credits(key, table, results, had_stakes)

    def _see_round(self, table, state, round_):
        """Returns each user's result, if this change ended the round."""
        record = state.record
        if record is None:
            assert not table.live or state.tournament.stage == "cancelled", "a hand was lost"
            table.live, table.round, table.dealt = False, 0, {}
            return {}
        users = [seated.user_id for seated in state.holders]
        if record.number != table.round:
            assert not table.live, "a hand was lost"
            table.round, table.live = record.number, True
            table.last_bets |= zip(users, record.deal.bets, strict=True)
        table.dealt = {user: seat for user, seat in zip(users, round_.seats, strict=True) if user}
        if not (table.live and round_.over):
            return {}
        table.live = False
        self.rounds += 1
        seats = {user: seat for user, seat in table.dealt.items() if not seat.withdrawn}
        return {user: net_of(round_.rules, seat, round_.dealer) for user, seat in seats.items()}

    def _sit(self, user, key):
        member = self.books.open(user)
        if member.table != key:
            # A bet elsewhere is returned in the same change, whichever of the two tables is seen first.
            self.books.release(member)
            member.table = key
        return member

    def _see_credits(self, key, table, results, had_stakes):
        for user, net in results.items():
            member = self._sit(user, key)
            member.add(net)
            member.limits.net[self.books.calendar.today] += net
            member.has_played = True
            self.books.note(member, net)
            self.results += 1
        stakes = {user: table.bets.get(user, 0) + table.in_play(user) for user in table.players | table.dealt.keys()}
        for user in had_stakes | results.keys() | stakes.keys():
            if stakes.get(user):
                self._sit(user, key).held = stakes[user]
            elif self.books.look_at(user).table == key:
                self.books.release(self.books.members[user])
                if user not in results:
                    self.handed_back[user] = key

    def _see_tournament(self, key, table, state, results):
        tournament, stage = table.tournament, state.tournament.stage
        for user in state.players:
            if user not in tournament.chips:
                self._enter(key, tournament, user)
        for user in [user for user in tournament.chips if user not in state.players]:
            if len(state.tournament.forfeits) > tournament.forfeits:
                assert tournament.started, "a buy-in was forfeited in the lobby"
                self._forfeit(tournament, user)
            elif len(tournament.chips) > 1:
                self._refund(key, tournament, user)
        for user in results.keys() & tournament.chips.keys():
            tournament.chips[user] += results[user]
        tournament.started = stage != "lobby"
        if stage == "cancelled":
            self._call_off(key, tournament)
        elif stage == "finished":
            self._award(tournament)
        if not state.open:
            table.tournament = None

    def _enter(self, key, tournament, user):
        member = self._sit(user, key)
        member.held = tournament.buy_in
        tournament.chips[user] = STARTING_CHIPS
        today = tournament.paid_on[user] = self.books.calendar.today
        member.limits.given[today] += tournament.buy_in

    def _forfeit(self, tournament, user):
        del tournament.chips[user]
        tournament.forfeits += 1
        tournament.refundable.add(user)
        self._end_stake(user, -tournament.buy_in)

    def _refund(self, key, tournament, user):
        del tournament.chips[user]
        member = self.books.members[user]
        member.limits.given[tournament.paid_on[user]] -= tournament.buy_in
        self.books.release(member)
        self.handed_back[user] = key

    def _call_off(self, key, tournament):
        for user in list(tournament.chips):
            self._refund(key, tournament, user)
            self.books.members[user].tournament_ended_at = int(self.books.now())
        for user in tournament.refundable:
            member = self.books.members[user]
            member.limits.given[tournament.paid_on[user]] -= tournament.buy_in
            if tournament.paid_on[user] == self.books.calendar.today:
                member.limits.net[self.books.calendar.today] += tournament.buy_in
            self.results += 1
            if member.season > tournament.season:
                member.closed_at[tournament.season] += tournament.buy_in
            else:
                self.books.pay(member, tournament.buy_in)

    def _award(self, tournament):
        winners = [user for user, chips in tournament.chips.items() if chips == max(tournament.chips.values())]
        prizes, left = dict.fromkeys(tournament.chips, 0), tournament.pot
        while winners:
            # Rounding down for the latest entrants leaves the odd hundredths to the earliest.
            prize = left // len(winners)
            prizes[winners.pop()] = prize
            left -= prize
        for user, prize in prizes.items():
            member = self.books.members[user]
            member.limits.received[self.books.calendar.today] += prize
            member.tournament_ended_at = int(self.books.now())
            self._end_stake(user, prize - tournament.buy_in)

    def _end_stake(self, user, net):
        member = self.books.members[user]
        member.limits.net[self.books.calendar.today] += net
        self.books.pay(member, net)
        self.books.release(member)
        self.results += bool(net)
