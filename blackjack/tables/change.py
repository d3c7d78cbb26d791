"""Every change to a table, together with its credits.

A Dealer works on a copy of the table inside one ledger item. The copy becomes the table only after the item
is committed, so a move that was not stored did not happen and showed no card.
"""

from collections.abc import Set
from copy import copy

from msgspec.structs import replace

from blackjack.core.member import Caller
from blackjack.core.odds_cache import Coach
from blackjack.core.settings import Settings
from blackjack.engine.hands import Move, Seat
from blackjack.engine.payout import Outcome, Payout
from blackjack.engine.round import Deal, Round
from blackjack.tables.betting import Asked, Bettor, agreed_bet, read_bet
from blackjack.tables.live.table import Table, affordable
from blackjack.tables.refusals import TableFull
from blackjack.tables.stored import (
    Player,
    RecordedMove,
    RoundRecord,
    SeatHolder,
    TableKind,
    TableState,
    encode_record,
    encode_table,
    new_seed,
)
from blackjack.wallets.limits import active_account, broke, require
from blackjack.wallets.reasons import Reason
from storage.book import Book
from storage.rows import LARGEST_INTEGER, OPEN, Account, RoundRow, TableRow

MISSED_ROUNDS_TO_FREE_A_SEAT = 2
EXPECTED_PER_HUNDREDTH = 10_000


class StakeElsewhereError(Exception):
    def __init__(self, table_key: str) -> None:
        self.table_key = table_key


def store(book: Book, table: Table, state: TableState) -> None:
    state.message_id, state.era = table.message_id, table.venue.era
    active_at = OPEN if state.must_resume(table.kind) else int(book.now)
    book.save(TableRow(book.server.server_id, table.key, table.channel_id, active_at, encode_table(state)))


class Dealer:
    def __init__(self, table: Table, book: Book, settings: Settings, coach: Coach) -> None:
        self.table = table
        self.book = book
        self.settings = settings
        self.state = copy(table.state)
        self.state.players = dict(table.state.players)
        self.round = table.round
        self.steps: dict[int, list[Seat]] = {}
        """How each seat that moved is to be revealed."""
        self.took_bet = False
        self._coach = coach
        self._entries = 0

    # What players and moderators do

    def bet(self, caller: Caller, asked: Asked) -> None:
        """Stake the next round, in place of any bet that is already on it."""
        account = self._admit(caller)
        self._return_bet(caller.user_id)
        limits = self.settings.table.limits
        if account.balance < limits.lowest:
            raise broke(self.book, account, self.settings.economy, limits.lowest)
        usual = self.state.players[caller.user_id].usual_bet or account.last_bet or limits.default
        bet = agreed_bet(asked, self._bettor(usual, account.balance), limits)
        self._stake(caller.user_id, Reason.BET, bet)
        account.last_bet, account.left_tournament_at = bet, 0
        self._place(caller, bet)

    def choose_bet(self, caller: Caller, text: str) -> int:
        """Change one's usual bet. Only a bet that is already placed is staked anew."""
        player = self.state.players.get(caller.user_id)
        if player and player.bet:
            self.bet(caller, text)
            return self.state.players[caller.user_id].usual_bet
        account = self.book.account(caller.user_id, caller.name)
        limits = self.settings.table.limits
        bet = read_bet(text, account.balance, limits.lowest, limits.highest)
        require(account, bet)
        account.last_bet = bet
        if player:
            self._update(caller.user_id, usual_bet=bet)
        return bet

    def move(self, index: int, move: Move, timed_out: bool = False) -> None:
        assert self.round and self.state.record
        if timed_out or move not in (Move.LEAVE, Move.WITHDRAW):
            self._grade(index, Move.STAND if move is Move.LEAVE else move, timed_out)
        if cost := self.round.cost(index, move):
            self._stake(self.state.seated[index].user_id, Reason(move), cost)
        self.round = self.round.fork()
        self.steps[index] = self.steps.get(index, []) + self.round.apply(index, move)
        record = self.state.record
        played = RecordedMove(index, move, round(max(self.book.now - record.at, 0), 1), timed_out)
        self.state.record = replace(record, moves=(*record.moves, played))
        if self.round.over:
            self._settle()

    def leave(self, user_id: int) -> None:
        """A bet not yet dealt is returned. A dealt hand stands, and is settled with the round."""
        self._stand(user_id)
        self._return_bet(user_id)
        if self.table.kind is not TableKind.SOLO and user_id in self.state.players:
            del self.state.players[user_id]
            self._deal_if_all_in()

    def expel(self, user_id: int) -> None:
        """Unseat a user who is banned."""
        self.leave(user_id)

    def withdraw(self, user_id: int) -> None:
        """Return all that a user has at stake, for a moderator. The hand neither wins nor loses."""
        self._return_bet(user_id)
        index = self._live_seat(user_id)
        if index is not None and self.round:
            self._release(user_id, Reason.REFUND, self.round.seats[index].staked, self.state.round_number)
            self.move(index, Move.WITHDRAW)

    def withdraw_each(self, user_ids: Set[int]) -> None:
        # The round ends with its last awaited seat, so that one goes last.
        for user_id in sorted(self.state.user_ids() & user_ids, key=self._is_awaited):
            self.withdraw(user_id)

    def withdraw_all(self, only: Set[int] | None = None) -> None:
        self.withdraw_each(self.state.user_ids() if only is None else only)

    def call_off(self) -> None:
        """Close the table for a moderator."""
        self.close()

    def close(self) -> None:
        """Stand and settle whatever is dealt, and return the bets that are not."""
        for user_id in self.state.user_ids():
            self._return_bet(user_id)
            self._stand(user_id)
        if self.table.kind is not TableKind.SOLO:
            self.state.players.clear()

    def forget(self, user_id: int) -> None:
        """Drop the id and name of a user who has nothing at stake."""
        self.state.players.pop(user_id, None)
        self.state.seated = tuple(SeatHolder(0, "") if s.user_id == user_id else s for s in self.state.seated)

    def start_round(self) -> None:
        """Deal to everyone who has bet."""
        state, rules = self.state, self.settings.rules
        playing = [player for player in state.players.values() if player.bet]
        lasts = state.record and state.record.deal.rules.decks == rules.decks and not rules.shuffle_every_round
        public = ",".join([str(player.interaction_id) for player in playing])
        bets = tuple([player.bet for player in playing])
        deal = Deal(rules, bets, state.seed, public, state.shoe if lasts else None)
        self.book.server.rounds += 1
        state.rounds += 1
        in_order = self.settings.table.turns == "in_order"
        state.record = RoundRecord(self.book.server.rounds, int(self.book.now), self.table.kind, in_order, deal)
        state.seated = tuple([SeatHolder(player.user_id, player.name) for player in playing])
        # Made now, not at settlement, so that it is sealed before anyone can bet on the next round.
        state.seed = new_seed()
        for user_id, player in list(state.players.items()):
            missed = 0 if player.bet else player.missed + 1
            self._update(user_id, bet=0, interaction_id=0, played_last=not missed, missed=missed)
            if missed >= MISSED_ROUNDS_TO_FREE_A_SEAT and not state.tournament:
                del state.players[user_id]
        self.round = Round(deal)
        for player in playing:
            # So that the table learns what each seat has left to play with.
            self.book.account(player.user_id)
        # Starts the work on new rules now, so that it is done by the first hint.
        self._coach.ready(rules)
        self.steps = {}
        if self.round.over:
            self._settle()

    def betting_ended(self) -> None:
        self.start_round()

    def save(self) -> None:
        state, table = self.state, self.table
        state.open = state.open and bool(state.players or state.live)
        state.version += 1
        if state.open:
            store(self.book, table, state)
        elif table.state.open:
            self.book.drop_table(table.key)

    # Seats

    def _admit(self, caller: Caller) -> Account:
        account = active_account(self.book, caller.user_id, caller.name)
        if account.table_key and account.table_key != self.table.key:
            raise StakeElsewhereError(account.table_key)
        if not self.state.open:
            self.state, self.round = TableState(open=True), None
        players = self.state.players
        if caller.user_id not in players:
            if len(players) >= self.settings.table.seats:
                raise TableFull(seats=self.settings.table.seats)
            players[caller.user_id] = Player(caller.user_id, caller.name)
        return account

    def _bettor(self, usual_bet: int, funds: int) -> Bettor:
        return Bettor(self.table.key, self.state.round_number, usual_bet, funds)

    def _update(self, user_id: int, **changes: object) -> None:
        self.state.players[user_id] = replace(self.state.players[user_id], **changes)

    def _place(self, caller: Caller, bet: int) -> None:
        self._update(caller.user_id, name=caller.name, bet=bet, usual_bet=bet, interaction_id=caller.interaction_id)
        self.took_bet = True
        if self.table.kind is TableKind.SOLO:
            self.start_round()
        else:
            self._deal_if_all_in()

    def _deal_if_all_in(self) -> None:
        # A round settled by this very change has not shown its results yet.
        if self.table.between_rounds and self.state.record is self.table.state.record and self.state.all_in:
            self.start_round()

    def _live_seat(self, user_id: int) -> int | None:
        index = self.state.seat_of(user_id) if self.state.live else None
        return None if index is None or not self.round or self.round.seats[index].withdrawn else index

    def _is_awaited(self, user_id: int) -> bool:
        index = self._live_seat(user_id)
        return bool(index is not None and self.round and self.round.awaits(index))

    def _stand(self, user_id: int) -> None:
        index = self._live_seat(user_id)
        if index is not None and self.round and (self.round.awaits(index) or not self.round.seats[index].done):
            self.move(index, Move.LEAVE)

    # Credits

    def _key(self) -> str:
        self._entries += 1
        return f"{self.state.id}:{self.state.version}:{self._entries}"

    def _stake(self, user_id: int, reason: Reason, amount: int) -> None:
        account = self.book.account(user_id)
        require(account, amount)
        self.book.hold(account, self.table.key, reason, self._key(), amount)

    def _release(self, user_id: int, reason: Reason, stake: int, number: int | None = None, net: int = 0) -> Account:
        account = self.book.account(user_id)
        # A seat's stake ends once per round, however it ends.
        key = self._key() if number is None else f"round:{number}"
        self.book.release(account, self.table.key, reason, key, stake, stake + net, number)
        return account

    def _return_bet(self, user_id: int) -> None:
        player = self.state.players.get(user_id)
        if player and player.bet:
            self._release(user_id, Reason.REFUND, player.bet)
            self._update(user_id, bet=0)

    def _settle(self) -> None:
        state, played = self.state, self.round
        assert played and state.record
        payouts = [played.payout(index) for index in range(len(played.seats))]
        state.seated = tuple(
            [
                seated if seat.withdrawn else self._pay(seated, seat, bet, payout)
                for seated, seat, bet, payout in zip(
                    state.seated, played.seats, state.record.deal.bets, payouts, strict=True
                )
            ]
        )
        record = state.record = replace(state.record, nets=tuple([payout.net for payout in payouts]))
        state.shoe = None if played.rules.shuffle_every_round else played.shoe.remainder()
        players = "".join([f",{seated.user_id}" for seated in state.seated]) + ","
        self.book.save(RoundRow(self.book.server.server_id, record.number, record.at, players, encode_record(record)))

    def _pay(self, seated: SeatHolder, seat: Seat, bet: int, payout: Payout) -> SeatHolder:
        assert self.round
        account = self._release(seated.user_id, Reason.PAYOUT, seat.staked, self.state.round_number, payout.net)
        self.book.score(account, payout.net)
        for hand in payout.hands:
            account.hands += 1
            account.wins += hand.net > 0
            account.pushes += hand.outcome is Outcome.PUSH
        account.naturals += seat.hands[0].natural
        account.decisions += seated.decisions
        account.best_moves += seated.best_moves
        odds = self._coach.ready(self.round.rules)
        expected = (odds.player_ev * bet if odds else 0) - seated.mistakes
        total = account.expected + round(expected * EXPECTED_PER_HUNDREDTH)
        account.expected = max(-LARGEST_INTEGER, min(total, LARGEST_INTEGER))
        # With any bet on the next round, so that it differs from the last one by this round's result.
        return SeatHolder(seated.user_id, seated.name, account.worth)

    def _grade(self, index: int, move: Move, timed_out: bool) -> None:
        assert self.round and self.state.record
        odds = None if self.state.tournament else self._coach.ready(self.round.rules)
        if odds is None:
            return
        seated, values = self.state.seated[index], odds.of_seat(self.round, index)
        choices = affordable(self.round, index, self.book.account(seated.user_id).balance)
        if len(choices) == 1:
            return
        cost = max([values[choice] for choice in choices]) - values[move]
        graded = replace(
            seated,
            decisions=seated.decisions + (not timed_out),
            best_moves=seated.best_moves + (not timed_out and not cost),
            mistakes=seated.mistakes + cost * self.state.record.deal.bets[index],
        )
        self.state.seated = (*self.state.seated[:index], graded, *self.state.seated[index + 1 :])
