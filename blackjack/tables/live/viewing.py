"""Makes the view of a table. This is the one place that decides what players may see."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from blackjack.engine.round import Round
from blackjack.engine.shoe import commitment
from blackjack.tables.phases import Phase
from blackjack.tables.stakes.chips import STARTING_CHIPS, can_bet
from blackjack.tables.stakes.pot import MIN_ENTRANTS, pot_of
from blackjack.tables.stored import TableKind, TableState
from blackjack.tables.view import (
    EntrantView,
    PlayerView,
    RoundView,
    SeatView,
    SharedView,
    SoloView,
    TableView,
    TournamentStatus,
    TournamentView,
    view_of_round,
    view_of_side_bets,
)

if TYPE_CHECKING:
    from blackjack.tables.live.table import Table


def view_of_table(table: "Table", seat_of: int | None) -> TableView:
    state, settings, waits = table.state, table.server.settings, table.waits
    return TableView(
        key=table.key,
        table_id=state.id,
        is_open=state.open,
        settings=settings,
        limits=table.stakes.limits(settings),
        occupants=_OCCUPANTS[TableKind.of(table.key)](table),
        phase=table.phase,
        round=_round(table, None if seat_of is None else state.seat_of(seat_of)),
        round_number=state.round_number,
        dealt_at=state.record.at if state.record else None,
        moment=table.moment(),
        moves=frozenset([move for index in waits.deadlines for move in table.choices(index)]),
        offers_hints=settings.table.hints and table.stakes.are_credits,
        deal_at=_on_the_wall(table, waits.deal_at),
        next_seal=commitment(state.seed) if state.open else None,
    )


def _on_the_wall(table: "Table", monotonic_at: float | None) -> float | None:
    return None if monotonic_at is None else table.server.clock.to_wall(monotonic_at)


def _round(table: "Table", only_seat: int | None) -> RoundView | None:
    round_, record = table.round, table.state.record
    if round_ is None or record is None or table.phase is Phase.BETTING:
        return None
    shown = range(len(round_.seats)) if only_seat is None else [only_seat]
    seats = [_seat(table, round_, index) for index in shown]
    return view_of_round(record, seats, round_.dealer[: table.reveal.dealer_cards])


def _seat(table: "Table", round_: Round, index: int) -> SeatView:
    holder, seat = table.state.holders[index], table.reveal.seat(round_, index)
    side_bets = view_of_side_bets(round_, seat)
    if table.phase is not Phase.RESULTS:
        deadline = _on_the_wall(table, table.waits.deadlines.get(index))
        return SeatView(index + 1, holder.name, seat, side_bets, deadline)
    balance = holder.balance if table.stakes.are_credits and not seat.withdrawn else None
    return SeatView(index + 1, holder.name, seat, side_bets, payout=round_.payout(index), balance=balance)


def _players(state: TableState) -> tuple[PlayerView, ...]:
    return tuple([PlayerView(p.user_id, p.name, p.usual_bet, p.bet) for p in state.players.values()])


def _solo(table: "Table") -> SoloView:
    state = table.state
    first_seal = commitment(state.record.deal.seed) if state.record and state.rounds == 1 else None
    return SoloView(next(iter(_players(state)), None), first_seal)


def _shared(table: "Table") -> SharedView:
    return SharedView(_players(table.state))


def _tournament(table: "Table") -> TournamentView | None:
    state, tournament = table.state, table.state.tournament
    if tournament is None:
        return None
    entrants = tuple([EntrantView(p.name, p.chips, bool(p.bet), can_bet(p), p.prize) for p in state.players.values()])
    status = TournamentStatus(tournament.stage, pot_of(state), entrants, may_start=len(entrants) >= MIN_ENTRANTS)
    return TournamentView(
        buy_in=tournament.buy_in,
        hands=tournament.hands,
        hand_number=tournament.hands_played + 1 if state.round_is_unpaid else tournament.hands_played,
        starting_chips=STARTING_CHIPS,
        most_entrants=tournament.most_entrants,
        status=status if table.between_rounds else None,
    )


_OCCUPANTS: dict[TableKind, Callable[["Table"], SoloView | SharedView | TournamentView | None]] = {
    TableKind.SOLO: _solo,
    TableKind.SHARED: _shared,
    TableKind.TOURNAMENT: _tournament,
}
