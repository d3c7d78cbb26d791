"""A tournament is a shared table whose bets are chips. Only the buy-ins and the prizes touch the ledger."""

from collections.abc import Set

from msgspec.structs import replace

from blackjack.core.member import Caller
from blackjack.engine.hands import Move, Seat
from blackjack.engine.payout import Payout
from blackjack.engine.rules import CREDIT, MAX_SEATS
from blackjack.tables.betting import Asked, agreed_bet
from blackjack.tables.change import Dealer
from blackjack.tables.refusals import (
    BadBuyIn,
    BetsClosed,
    BuyInOverCap,
    FreeTournamentsOnly,
    LastSeasonsTournament,
    NotEntered,
    OutOfChips,
    PrizeOverCap,
    ShortOfChips,
    Stale,
    TooFewEntrants,
    TournamentNotStarted,
    TournamentOver,
    TournamentRunning,
    TournamentTerms,
)
from blackjack.tables.stored import CHIP_LIMITS, MIN_CHIP_BET, STARTING_CHIPS, SeatHolder, Stage, TableState, Tournament
from blackjack.text.numbers import is_share, read_amount
from blackjack.wallets.limits import count_as_given, count_as_received, giveable, room_to_give, room_to_receive
from blackjack.wallets.reasons import Reason
from storage.rows import Account

DEFAULT_BUY_IN = 50 * CREDIT
DEFAULT_HANDS = 10
MAX_TOURNAMENT_HANDS = 50
MIN_ENTRANTS = 2


def pot(state: TableState) -> int:
    assert state.tournament
    return state.tournament.buy_in * (len(state.players) + len(state.tournament.forfeits))


class TournamentDealer(Dealer):
    @property
    def _tournament(self) -> Tournament:
        if not self.state.open or self.state.tournament is None:
            raise TournamentOver
        return self.state.tournament

    def enter(self, caller: Caller, buy_in_text: str | None, hands: int | None, saw_terms: bool) -> None:
        """Open the tournament, or join the one that is open. No more than the default is staked unasked."""
        if not self.table.between_rounds or (self.state.open and self._tournament.stage is not Stage.LOBBY):
            raise TournamentRunning
        if self.state.open and self._season() < self.book.server.season:
            raise LastSeasonsTournament
        account = self._admit(caller)
        buy_in = None if buy_in_text is None else self._read_buy_in(buy_in_text, account)
        if self.state.tournament is None:
            buy_in = self._default_buy_in() if buy_in is None else buy_in
            self.state.tournament = Tournament(buy_in, hands or DEFAULT_HANDS, self.book.today.number)
        tournament, economy = self._tournament, self.settings.economy
        if buy_in is None and (saw_terms or tournament.buy_in <= DEFAULT_BUY_IN):
            buy_in = tournament.buy_in
        if buy_in != tournament.buy_in or hands not in (None, tournament.hands):
            raise TournamentTerms(
                buy_in=tournament.buy_in, hands=tournament.hands, table_key=self.table.key, table_id=self.state.id
            )
        if tournament.buy_in and not economy.gifts:
            raise FreeTournamentsOnly
        self._reserve_the_pot()
        count_as_given(self.book, account, economy, tournament.buy_in)
        self.book.hold(account, self.table.key, Reason.BUY_IN, self._key(), tournament.buy_in)
        self._set(paid_on=tournament.paid_on | {caller.user_id: self.book.today.number})
        self._update(caller.user_id, chips=STARTING_CHIPS)
        if len(self.state.players) >= max(self.settings.table.seats, MIN_ENTRANTS):
            self.start(caller.user_id)

    def start(self, user_id: int) -> None:
        if self._tournament.stage is not Stage.LOBBY:
            raise Stale
        if user_id not in self.state.players:
            raise NotEntered
        if len(self.state.players) < MIN_ENTRANTS:
            raise TooFewEntrants
        self._set(stage=Stage.RUNNING)

    def choose_bet(self, caller: Caller, text: str) -> int:
        """Chips must be bet in any case, so choosing a bet places it."""
        self.bet(caller, text)
        return self.state.players[caller.user_id].usual_bet

    def bet(self, caller: Caller, asked: Asked) -> None:
        if self._tournament.stage is Stage.LOBBY:
            raise TournamentNotStarted
        if caller.user_id not in self.state.players:
            raise NotEntered
        if not self.table.between_rounds:
            raise BetsClosed
        player = self.state.players[caller.user_id]
        if player.chips < MIN_CHIP_BET:
            raise OutOfChips
        bet = agreed_bet(asked, self._bettor(player.usual_bet or MIN_CHIP_BET, player.chips), CHIP_LIMITS)
        if bet > player.chips:
            raise ShortOfChips(need=bet, balance=player.chips)
        self._place(caller, bet)

    def betting_ended(self) -> None:
        if self._tournament.stage is Stage.RUNNING:
            for user_id, player in self.state.players.items():
                if not player.bet and player.chips >= MIN_CHIP_BET:
                    self._update(user_id, bet=MIN_CHIP_BET, usual_bet=MIN_CHIP_BET)
            self.start_round()
        elif len(self.state.players) >= MIN_ENTRANTS:
            self._set(stage=Stage.RUNNING)
        else:
            self.call_off()

    def leave(self, user_id: int) -> None:
        """After the start, the buy-in stays in the pot. The last one left has won it already."""
        if not self.state.open or user_id not in self.state.players:
            return
        if len(self.state.players) == 1:
            self.close()
            return
        if self._tournament.stage is Stage.LOBBY:
            self._refund(user_id)
        else:
            self._release(user_id, Reason.TOURNAMENT_END, self._tournament.buy_in, net=-self._tournament.buy_in)
            self._set(forfeits=(*self._tournament.forfeits, user_id))
        self._unseat(user_id, Move.LEAVE)

    def withdraw(self, user_id: int) -> None:
        if not self.state.open or user_id not in self.state.players:
            self._drop_forfeit(user_id)
        elif len(self.state.players) == 1:
            self.call_off()
        else:
            self._refund(user_id)
            self._note_end_for(user_id)
            self._unseat(user_id, Move.WITHDRAW)

    def expel(self, user_id: int) -> None:
        """The buy-in comes back, since no undo of the ban could bring the seat back."""
        if user_id in self.state.players:
            self.withdraw(user_id)

    def withdraw_all(self, only: Set[int] | None = None) -> None:
        if only is None or self.state.user_ids() & only:
            self.call_off()

    def call_off(self) -> None:
        """Return every buy-in, in the season in which it was paid."""
        if not self.state.open:
            return
        season = self._season()
        for user_id in self.state.players:
            self._refund(user_id)
            self._note_end_for(user_id)
        for user_id in self._tournament.refundable:
            account = self.book.account(user_id)
            self.book.post_in_season(account, season, Reason.REFUND, self._key(), self._tournament.buy_in)
            self._uncount_gift(account)
        self._set(stage=Stage.CANCELLED)
        self.state.record, self.state.seated, self.round, self.state.open = None, (), None, False

    def close(self) -> None:
        """Once it has started, it ends on the standings, so that nobody gains by breaking it off."""
        if self.state.open and self._tournament.stage is Stage.LOBBY:
            self.call_off()
        for user_id in list(self.state.players):
            self._stand(user_id)
        if self.state.open:
            self._finish()

    def forget(self, user_id: int) -> None:
        super().forget(user_id)
        self._drop_forfeit(user_id)

    def _set(self, **changes: object) -> None:
        self.state.tournament = replace(self._tournament, **changes)

    def _season(self) -> int:
        """A buy-in keeps its entrant in the season in which it was paid."""
        return min(self.book.account(user_id).season for user_id in self.state.players)

    def _reserve_the_pot(self) -> None:
        """Any entrant may win it, so each must have room for it under the gift cap."""
        buy_in, rooms = self._tournament.buy_in, []
        for user_id, player in self.state.players.items():
            entrant = self.book.account(user_id)
            entrant.reserved = 0
            room = room_to_receive(self.book, entrant, self.settings.economy)
            if len(self.state.players) < MIN_ENTRANTS and room < MIN_ENTRANTS * buy_in:
                raise BuyInOverCap(allowance=room, highest=room // MIN_ENTRANTS)
            if room < pot(self.state):
                raise PrizeOverCap(name=player.name, pot=pot(self.state), allowance=room)
            entrant.reserved = pot(self.state)
            rooms.append(room)
        self._set(places=min(rooms) // buy_in if buy_in else MAX_SEATS)

    def _default_buy_in(self) -> int:
        """Small enough that a full table's pot fits under the gift cap."""
        economy = self.settings.economy
        fits = economy.daily_give_limit // self.settings.table.seats * CREDIT if economy.gifts else 0
        return min(DEFAULT_BUY_IN, fits)

    def _read_buy_in(self, text: str, account: Account) -> int:
        buy_in = read_amount(text, giveable(account))
        if buy_in is None or buy_in < 0:
            raise BadBuyIn
        room = room_to_receive(self.book, account, self.settings.economy) // MIN_ENTRANTS
        most = min(room, room_to_give(self.book, account, self.settings.economy))
        return min(buy_in, most) if is_share(text) else buy_in

    def _drop_forfeit(self, user_id: int) -> None:
        """So that no refund reaches an account that was reset or deleted since."""
        if self.state.open:
            self._set(forfeits=tuple(0 if user == user_id else user for user in self._tournament.forfeits))
            self._drop_payment(user_id)

    def _drop_payment(self, user_id: int) -> None:
        self._set(paid_on={user: day for user, day in self._tournament.paid_on.items() if user != user_id})

    def _refund(self, user_id: int) -> None:
        self._uncount_gift(self._release(user_id, Reason.REFUND, self._tournament.buy_in))

    def _note_end_for(self, user_id: int) -> None:
        """They did not choose to go, and may be typing a bet of chips at this moment."""
        self.book.account(user_id).left_tournament_at = int(self.book.now)

    def _uncount_gift(self, account: Account) -> None:
        tournament = self._tournament
        if account.gift_day == tournament.paid_on.get(account.user_id, tournament.gift_day):
            account.given = max(account.given - tournament.buy_in, 0)
        self._drop_payment(account.user_id)

    def _unseat(self, user_id: int, move: Move) -> None:
        del self.state.players[user_id]
        for entrant in self.state.players:
            self.book.account(entrant).reserved = pot(self.state)
        if (index := self._live_seat(user_id)) is not None:
            self.move(index, move)
        elif not self.state.live and not self._finish_if_decided():
            self._deal_if_all_in()

    def _stake(self, user_id: int, reason: Reason, amount: int) -> None:
        index = self._live_seat(user_id)
        assert self.round and index is not None
        free = self.state.free_chips(self.round, index)
        if amount > free:
            raise ShortOfChips(need=amount, balance=free)

    def _pay(self, seated: SeatHolder, seat: Seat, bet: int, payout: Payout) -> SeatHolder:
        if player := self.state.players.get(seated.user_id):
            self._update(player.user_id, chips=player.chips + payout.net)
        return seated

    def _settle(self) -> None:
        super()._settle()
        # These entries are how a history, and a deletion, find the round.
        number = self.state.round_number
        for seated in self.state.seated:
            if seated.user_id:
                account = self.book.account(seated.user_id)
                self.book.post(account, Reason.TOURNAMENT_HAND, f"round:{number}", 0, round=number)
        self._set(played=self._tournament.played + 1)
        self._finish_if_decided()

    def _finish_if_decided(self) -> bool:
        tournament = self._tournament
        can_bet = sum(player.chips >= MIN_CHIP_BET for player in self.state.players.values())
        if tournament.stage is Stage.LOBBY or (tournament.played < tournament.hands and can_bet >= MIN_ENTRANTS):
            return False
        self._finish()
        return True

    def _finish(self) -> None:
        tournament, players = self._tournament, self.state.players
        most = max(player.chips for player in players.values())
        winners = [user_id for user_id, player in players.items() if player.chips == most]
        share, left_over = divmod(pot(self.state), len(winners))
        for user_id in players:
            prize = share + (winners.index(user_id) < left_over) if user_id in winners else 0
            account = self._release(user_id, Reason.TOURNAMENT_END, tournament.buy_in, net=prize - tournament.buy_in)
            count_as_received(self.book, account, prize)
            self._update(user_id, prize=prize, bet=0)
            self._note_end_for(user_id)
        self._set(stage=Stage.FINISHED)
        self.state.open = False
