"""A tournament's credits: buy-ins in, and refunds or prizes out.

A buy-in counts as a gift given and a prize as one received, or else a tournament would be a way round the gift caps.
"""

from msgspec.structs import replace

from blackjack.core.settings import Settings
from blackjack.engine.rules import CREDIT, MAX_SEATS
from blackjack.tables.change import TableChange
from blackjack.tables.refusals import BadBuyIn, BuyInOverCap, FreeTournamentsOnly, PrizeOverCap
from blackjack.tables.stored import TableState, Tournament
from blackjack.text.amounts import TypedAmount, hundredths_of, may_be_fitted
from blackjack.wallets.limits import (
    allowance_to_give,
    allowance_to_receive,
    count_as_given,
    count_as_received,
    giveable,
)
from blackjack.wallets.own_limits import count_play, require_allowed
from blackjack.wallets.reasons import EntryReason
from blackjack.wallets.statistics import record_tournament_win
from storage.rows import Account

DEFAULT_BUY_IN = 50 * CREDIT
MIN_ENTRANTS = 2


def pot_of(state: TableState) -> int:
    assert state.tournament
    return state.tournament.buy_in * (len(state.players) + len(state.tournament.forfeits))


class Pot:
    """The buy-ins of the tournament that one change concerns."""

    def __init__(self, change: TableChange) -> None:
        assert change.state.tournament
        self._change = change
        self._state = change.state
        self._book = change.book
        self._buy_in = change.state.tournament.buy_in

    @property
    def season(self) -> int:
        """The season in which the buy-ins were paid. A held buy-in keeps its entrant in that season."""
        return min(self._book.open_account(user_id).season for user_id in self._state.players)

    def pay_in(self, account: Account) -> None:
        """Take the buy-in of a player who has just sat down."""
        change, economy = self._change, self._change.settings.economy
        if self._buy_in and not economy.gifts:
            raise FreeTournamentsOnly
        require_allowed(self._book, account, self._buy_in, self._tournament.hands)
        self._reserve_for_each_entrant()
        count_as_given(self._book, account, economy, self._buy_in)
        self._book.hold(account, change.key, EntryReason.BUY_IN, change.next_entry_key(), self._buy_in)
        paid_on = self._tournament.paid_on | {account.user_id: self._book.today.number}
        self._state.tournament = replace(self._tournament, paid_on=paid_on)

    def refund(self, user_id: int) -> None:
        self._uncount_gift(self._release(user_id, EntryReason.REFUND, paid=self._buy_in))

    def forfeit(self, user_id: int) -> None:
        """The buy-in leaves its entrant, and stays in the pot."""
        self._release(user_id, EntryReason.TOURNAMENT_END, paid=0)
        self._state.tournament = replace(self._tournament, forfeits=(*self._tournament.forfeits, user_id))

    def refund_forfeits(self, season: int) -> None:
        for user_id in self._tournament.refundable:
            account = self._book.open_account(user_id)
            self._book.post_in_season(account, season, EntryReason.REFUND, self._change.next_entry_key(), self._buy_in)
            if self._tournament.paid_on.get(user_id) == self._book.today.number:
                count_play(self._book, account, self._buy_in)
            self._uncount_gift(account)

    def disown_forfeit(self, user_id: int) -> None:
        """Make sure that no refund reaches an account that was reset or deleted since it forfeited."""
        forfeits = tuple(0 if user == user_id else user for user in self._tournament.forfeits)
        self._state.tournament = replace(self._tournament, forfeits=forfeits)
        self._drop_payment(user_id)

    def update_reserves(self) -> None:
        for user_id in self._state.players:
            self._book.open_account(user_id).reserved = pot_of(self._state)

    def pay_out(self) -> None:
        """Those with the most chips share the pot. The first of them get the hundredths that are left over."""
        players = self._state.players
        most = max(player.chips for player in players.values())
        winners = [user_id for user_id, player in players.items() if player.chips == most]
        share, left_over = divmod(pot_of(self._state), len(winners))
        prizes = {user_id: share + 1 if place < left_over else share for place, user_id in enumerate(winners)}
        for user_id in players:
            prize = prizes.get(user_id, 0)
            count_as_received(self._book, self._release(user_id, EntryReason.TOURNAMENT_END, paid=prize), prize)
            self._change.update_player(user_id, prize=prize, bet=0)
        # A walkover, before any hand was played, takes the pot but is no win.
        if self._tournament.hands_played:
            for user_id in winners:
                record_tournament_win(self._book.open_account(user_id))
        self._state.tournament = replace(self._tournament, rematch_buy_in=self._buy_in_for_all_again())

    @property
    def _tournament(self) -> Tournament:
        assert self._state.tournament
        return self._state.tournament

    def _buy_in_for_all_again(self) -> int:
        economy, players = self._change.settings.economy, self._state.players
        most = self._buy_in if economy.gifts else 0
        for user_id in players:
            account = self._book.open_account(user_id)
            winnable = allowance_to_receive(self._book, account, economy) // len(players)
            most = min(most, winnable, allowance_to_give(self._book, account, economy))
        return most if most == self._buy_in else most // CREDIT * CREDIT

    def _reserve_for_each_entrant(self) -> None:
        """Any entrant may win the pot, so it must fit in what each can still receive today."""
        players, pot = self._state.players, pot_of(self._state)
        allowances = []
        for user_id, player in players.items():
            entrant = self._book.open_account(user_id)
            entrant.reserved = 0
            allowance = allowance_to_receive(self._book, entrant, self._change.settings.economy)
            if len(players) < MIN_ENTRANTS and allowance < MIN_ENTRANTS * self._buy_in:
                raise BuyInOverCap(allowance=allowance, highest=allowance // MIN_ENTRANTS)
            if allowance < pot:
                raise PrizeOverCap(name=player.name, pot=pot, allowance=allowance)
            entrant.reserved = pot
            allowances.append(allowance)
        most_entrants = min(allowances) // self._buy_in if self._buy_in else MAX_SEATS
        self._state.tournament = replace(self._tournament, most_entrants=most_entrants)

    def _release(self, user_id: int, reason: EntryReason, paid: int) -> Account:
        account = self._book.open_account(user_id)
        self._book.release(account, self._change.key, reason, self._change.next_entry_key(), self._buy_in, paid)
        count_play(self._book, account, paid - self._buy_in)
        return account

    def _uncount_gift(self, account: Account) -> None:
        paid_on = self._tournament.paid_on.get(account.user_id, self._tournament.opened_on)
        if account.gift_day == paid_on:
            account.given = max(account.given - self._buy_in, 0)
        self._drop_payment(account.user_id)

    def _drop_payment(self, user_id: int) -> None:
        paid_on = {user: day for user, day in self._tournament.paid_on.items() if user != user_id}
        self._state.tournament = replace(self._tournament, paid_on=paid_on)


def default_buy_in(settings: Settings) -> int:
    """Small enough that a full table's pot fits under the gift cap."""
    if not settings.economy.gifts:
        return 0
    return min(DEFAULT_BUY_IN, settings.economy.daily_give_limit // settings.table.seats * CREDIT)


def typed_buy_in(change: TableChange, account: Account, typed: TypedAmount) -> int:
    buy_in, economy = hundredths_of(typed, giveable(account)), change.settings.economy
    if buy_in is None or buy_in < 0:
        raise BadBuyIn
    if not may_be_fitted(typed):
        return buy_in
    winnable = allowance_to_receive(change.book, account, economy) // MIN_ENTRANTS
    return min(buy_in, winnable, allowance_to_give(change.book, account, economy))
