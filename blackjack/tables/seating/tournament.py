"""A tournament: entrants gather in a lobby, play a set number of hands for chips, and the most chips take the pot.

LOBBY ──Start, a full table or a minute──▶ RUNNING ──the last hand, or one player left──▶ FINISHED
  └────────too few entrants, or a moderator────┴──a moderator──▶ CANCELLED
"""

from collections.abc import Set

from msgspec import Struct
from msgspec.structs import replace

from blackjack.core.member import Caller
from blackjack.core.settings import TableSettings
from blackjack.engine.hands import Move
from blackjack.tables import dealing
from blackjack.tables.betting import AskedBet
from blackjack.tables.change import TableChange
from blackjack.tables.refusals import (
    BetsClosed,
    LastSeasonsTournament,
    NotEntered,
    OnlyWatching,
    Stale,
    TooFewEntrants,
    TournamentNotStarted,
    TournamentOver,
    TournamentRunning,
    TournamentTerms,
)
from blackjack.tables.seating.base import Seating, TakenBack, admit, deal_early, place_bet
from blackjack.tables.stakes.chips import MIN_CHIP_BET, STARTING_CHIPS, can_bet
from blackjack.tables.stakes.pot import DEFAULT_BUY_IN, MIN_ENTRANTS, Pot, default_buy_in, typed_buy_in
from blackjack.tables.stored import Stage, TableState, Tournament
from blackjack.text.amounts import TypedAmount
from blackjack.wallets.own_limits import would_allow_again

DEFAULT_HANDS = 10
MAX_TOURNAMENT_HANDS = 50
_LOBBY_SECONDS = 60
_LAST_HAND_SECONDS = 5
"""How long the last hand stays up before the podium."""


class AskedTerms(Struct, frozen=True):
    """The terms that someone asks for on entering. None leaves one to the tournament, or to its default."""

    buy_in: TypedAmount | None = None
    hands: int | None = None
    saw_terms: bool = False
    """They pressed a button that stands under the terms."""


class Entrants(Seating):
    """Those who bought in before the start. Nobody joins later, and a leaver's buy-in stays in the pot."""

    is_shared = True
    ended = TournamentOver

    def turn_seconds(self, pace: TableSettings) -> float:
        return pace.turn_seconds

    def betting_seconds(self, state: TableState, pace: TableSettings) -> float | None:
        return _LOBBY_SECONDS if _is_at(state, Stage.LOBBY) else pace.turn_seconds

    def results_seconds(self, state: TableState) -> float | None:
        return _LAST_HAND_SECONDS if _is_at(state, Stage.FINISHED) else None

    def has_to_stay(self, state: TableState, user_id: int) -> bool:
        return _is_entered(state, user_id)

    def bet(self, change: TableChange, caller: Caller, asked: AskedBet) -> int:
        if _open_tournament(change).stage is Stage.LOBBY:
            raise TournamentNotStarted
        if caller.user_id not in change.state.players:
            raise OnlyWatching
        if not change.between_rounds:
            raise BetsClosed
        bet = place_bet(change, caller, asked)
        _deal_if_all_have_bet(change)
        return bet

    def leave(self, change: TableChange, user_id: int) -> None:
        """After the start, the buy-in stays in the pot. The last one left has won it already."""
        if not _is_entered(change.state, user_id):
            return
        if len(change.state.players) == 1:
            self.close(change)
            return
        if _is_at(change.state, Stage.LOBBY):
            Pot(change).refund(user_id)
        else:
            Pot(change).forfeit(user_id)
        _unseat(change, user_id, Move.STAND_ALL)

    def keep_to_own_limits(self, change: TableChange, user_id: int) -> TakenBack | None:
        """Once it has started it plays on, as a dealt hand does."""
        if not (_is_entered(change.state, user_id) and _is_at(change.state, Stage.LOBBY)):
            return None
        terms = _open_tournament(change)
        if would_allow_again(change.book, change.book.open_account(user_id), terms.buy_in, terms.hands):
            return None
        self.leave(change, user_id)
        return TakenBack(terms.buy_in, was_buy_in=True)

    def forget(self, change: TableChange, user_id: int) -> None:
        super().forget(change, user_id)
        if change.state.open:
            Pot(change).disown_forfeit(user_id)

    def betting_ended(self, change: TableChange) -> None:
        players = change.state.players
        if _open_tournament(change).stage is Stage.RUNNING:
            for user_id, player in players.items():
                if can_bet(player) and not player.bet:
                    change.update_player(user_id, bet=MIN_CHIP_BET, usual_bet=MIN_CHIP_BET)
            dealing.deal(change)
        elif len(players) >= MIN_ENTRANTS:
            _move_to(change, Stage.RUNNING)
        else:
            self.call_off(change)

    def after_round(self, change: TableChange) -> None:
        tournament = _open_tournament(change)
        change.state.tournament = replace(tournament, hands_played=tournament.hands_played + 1)
        if _is_decided(change):
            _finish(change)

    def close(self, change: TableChange) -> None:
        """Once it has started, it ends on the standings, so that nobody gains by breaking it off."""
        if _is_at(change.state, Stage.LOBBY):
            self.call_off(change)
        for user_id in list(change.state.players):
            dealing.stand(change, user_id)
        if change.state.open:
            _finish(change)

    def expel(self, change: TableChange, user_id: int) -> None:
        """The buy-in comes back, since no undo of the ban could bring the seat back."""
        if user_id in change.state.players:
            self.withdraw(change, user_id)

    def withdraw(self, change: TableChange, user_id: int) -> None:
        if not change.state.open:
            return
        if user_id not in change.state.players:
            Pot(change).disown_forfeit(user_id)
        elif len(change.state.players) == 1:
            self.call_off(change)
        else:
            Pot(change).refund(user_id)
            _note_end_for(change, user_id)
            _unseat(change, user_id, Move.WITHDRAW)

    def withdraw_together(self, change: TableChange, user_ids: Set[int]) -> None:
        if change.state.user_ids() & user_ids:
            self.call_off(change)

    def call_off(self, change: TableChange) -> None:
        """Return every buy-in, in the season in which it was paid."""
        state = change.state
        if not state.open:
            return
        pot = Pot(change)
        season = pot.season
        for user_id in state.players:
            pot.refund(user_id)
            _note_end_for(change, user_id)
        pot.refund_forfeits(season)
        _move_to(change, Stage.CANCELLED)
        state.open, state.record, state.holders = False, None, ()
        change.round = None


def enter(change: TableChange, caller: Caller, asked: AskedTerms) -> None:
    """Open the tournament, or join the one that is open. No more than the default is staked unasked."""
    if not change.between_rounds or _is_at(change.state, Stage.RUNNING):
        raise TournamentRunning
    if change.state.open and Pot(change).season < change.book.server_row.season:
        raise LastSeasonsTournament
    account = admit(change, caller)
    buy_in = None if asked.buy_in is None else typed_buy_in(change, account, asked.buy_in)
    if change.state.tournament is None:
        buy_in = default_buy_in(change.settings) if buy_in is None else buy_in
        change.state.tournament = Tournament(buy_in, asked.hands or DEFAULT_HANDS, change.book.today.number)
    terms = change.state.tournament
    takes_any_buy_in = buy_in is None and (asked.saw_terms or terms.buy_in <= DEFAULT_BUY_IN)
    if not (takes_any_buy_in or buy_in == terms.buy_in) or asked.hands not in (None, terms.hands):
        raise TournamentTerms(buy_in=terms.buy_in, count=terms.hands, table_key=change.key, table_id=change.state.id)
    Pot(change).pay_in(account)
    change.update_player(caller.user_id, chips=STARTING_CHIPS)
    if len(change.state.players) >= max(change.settings.table.seats, MIN_ENTRANTS):
        start(change, caller.user_id)


def start(change: TableChange, user_id: int) -> None:
    if _open_tournament(change).stage is not Stage.LOBBY:
        raise Stale
    if user_id not in change.state.players:
        raise NotEntered
    if len(change.state.players) < MIN_ENTRANTS:
        raise TooFewEntrants
    _move_to(change, Stage.RUNNING)


def _open_tournament(change: TableChange) -> Tournament:
    if not change.state.open or change.state.tournament is None:
        raise TournamentOver
    return change.state.tournament


def _is_at(state: TableState, stage: Stage) -> bool:
    return state.tournament is not None and state.tournament.stage is stage


def _is_entered(state: TableState, user_id: int) -> bool:
    return state.open and user_id in state.players


def _move_to(change: TableChange, stage: Stage) -> None:
    change.state.tournament = replace(_open_tournament(change), stage=stage)


def _deal_if_all_have_bet(change: TableChange) -> None:
    players = change.state.players.values()
    if _is_at(change.state, Stage.RUNNING) and all(player.bet for player in players if can_bet(player)):
        deal_early(change)


def _unseat(change: TableChange, user_id: int, move: Move) -> None:
    del change.state.players[user_id]
    Pot(change).update_reserves()
    if (index := change.unpaid_seat(user_id)) is not None:
        dealing.play(change, index, move)
    elif change.state.round_is_unpaid:
        return
    elif _is_decided(change):
        _finish(change)
    else:
        _deal_if_all_have_bet(change)


def _is_decided(change: TableChange) -> bool:
    tournament = _open_tournament(change)
    still_in = [player for player in change.state.players.values() if can_bet(player)]
    has_run_out = tournament.hands_played >= tournament.hands or len(still_in) < MIN_ENTRANTS
    return tournament.stage is Stage.RUNNING and has_run_out


def _finish(change: TableChange) -> None:
    Pot(change).pay_out()
    change.show_new_feats()
    for user_id in change.state.players:
        _note_end_for(change, user_id)
    _move_to(change, Stage.FINISHED)
    change.state.open = False


def _note_end_for(change: TableChange, user_id: int) -> None:
    """They did not choose to go, and may be typing a bet of chips at this moment. It must not stake credits."""
    change.book.open_account(user_id).left_tournament_at = int(change.book.now)
