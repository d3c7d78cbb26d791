"""A second opinion on credits. It shares no arithmetic with the bot, and keeps every wallet eagerly."""

from collections import defaultdict
from fractions import Fraction

from blackjack.engine.cards import NAMES


def total(cards):
    ranks = [NAMES[card][0] for card in cards]
    points = sum(11 if rank == "A" else 10 if rank in "TJQK" else int(rank) for rank in ranks)
    for _ in range(ranks.count("A")):
        points -= 10 * (points > 21)
    return points


def net_of(rules, seat, dealer):
    if seat.withdrawn:
        return 0
    dealer_natural = len(dealer) == 2 and total(dealer) == 21
    net = seat.insurance * (2 if dealer_natural else -1)
    for hand in seat.hands:
        mine, theirs = total(hand.cards), total(dealer)
        if len(seat.hands) == 1 and len(hand.cards) == 2 and mine == 21:
            share = 0 if dealer_natural else Fraction(rules.blackjack_pays.replace(":", "/"))
        elif hand.surrendered:
            share = Fraction(-1, 2)
        elif mine > 21 or dealer_natural:
            share = -1
        else:
            share = 1 if theirs > 21 else (mine > theirs) - (mine < theirs)
        net += share * hand.bet
    assert net == int(net)
    return int(net)


class Model:
    """One server. It learns of cards and bets by watching tables, and of all else from what was accepted."""

    def __init__(self, users, starting):
        self.starting = starting
        self.worth = dict.fromkeys(users, starting)
        """The balance, and all that is at stake."""
        self.stakes = {}
        self.changes = {}
        """What each moderator's action did to each wallet."""
        self.open_rounds, self.settled = {}, set()
        self._chips = defaultdict(lambda: defaultdict(lambda: 100_000))
        self._forfeits = defaultdict(int)
        self._ended = set()
        self.deleting = None

    def held(self, user):
        return sum(stakes.get(user, 0) for stakes in self.stakes.values())

    def change(self, number, amounts):
        self.changes[number] = amounts
        for user, amount in amounts.items():
            self.worth[user] += amount

    def set(self, number, balances):
        assert not any(self.held(user) for user in balances), "a reset left a stake out"
        self.change(number, {user: balance - self.worth[user] for user, balance in balances.items()})

    def undo(self, number):
        for user, amount in self.changes.pop(number, {}).items():
            self.worth[user] -= min(amount, self.worth[user] - self.held(user))

    def delete(self, user):
        self.worth[user] = 0
        for amounts in self.changes.values():
            amounts.pop(user, None)

    def see(self, key, state, played):
        record, tournament = state.record, state.tournament
        if record and record.number not in self.settled:
            assert self.open_rounds.setdefault(key, record.number) == record.number, "a hand was lost"
            if played.over:
                self.settled.add(self.open_rounds.pop(key))
                wallets = self._chips[state.id] if tournament else self.worth
                for seated, seat in zip(state.seated, played.seats, strict=True):
                    if seated.user_id:
                        wallets[seated.user_id] += net_of(played.rules, seat, played.dealer)
        if tournament:
            self._see_tournament(key, state)
            return
        stakes = self.stakes[key] = defaultdict(int, {user: player.bet for user, player in state.players.items()})
        for seated, seat in zip(state.seated, played.seats, strict=True) if key in self.open_rounds else ():
            if not seat.withdrawn:
                stakes[seated.user_id] += seat.insurance + sum(hand.bet for hand in seat.hands)

    def _see_tournament(self, key, state):
        tournament = state.tournament
        buy_in = tournament.buy_in
        self.stakes[key] = dict.fromkeys(state.players, buy_in) if state.open else {}
        if state.id in self._ended:
            return
        for user in tournament.forfeits[self._forfeits[state.id] :]:
            self._forfeits[state.id] += 1
            self.worth[user or self.deleting] -= buy_in
        if state.open:
            return
        self._ended.add(state.id)
        self.open_rounds.pop(key, None)
        chips = self._chips.pop(state.id, None) or defaultdict(int)
        if tournament.stage == "cancelled":
            for user in filter(None, tournament.forfeits):
                self.worth[user] += buy_in
            return
        pot = buy_in * (len(state.players) + len(tournament.forfeits))
        winners = [user for user in state.players if chips[user] == max(chips[other] for other in state.players)]
        for user in state.players:
            self.worth[user] -= buy_in
        for place, user in enumerate(winners):
            self.worth[user] += pot // len(winners) + (place < pot % len(winners))
