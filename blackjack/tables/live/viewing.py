"""Makes the view of a table. This is the one place that decides what players may see."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from blackjack.core.feats import Feat
from blackjack.engine.hands import Move
from blackjack.engine.round import Round
from blackjack.engine.shoe import commitment
from blackjack.tables.phases import Phase
from blackjack.tables.seating.walk_in import still_to_bet
from blackjack.tables.stakes.chips import STARTING_CHIPS, can_bet
from blackjack.tables.stakes.pot import MIN_ENTRANTS, pot_of
from blackjack.tables.stored import Player, RoundRecord, TableKind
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
    view_of_seat,
)

if TYPE_CHECKING:
    from blackjack.tables.live.table import Table


def view_of_table(table: "Table", seat_of: int | None) -> TableView:
    state, settings, waits = table.state, table.server.settings, table.waits
    # A last round that closes the table must not say so before it is revealed.
    is_open = state.open or not table.between_rounds
    return TableView(
        key=table.key,
        table_id=state.id,
        is_open=is_open,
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
        turn_seconds=table.seating.turn_seconds(settings.table),
        deal_at=None if waits.deal_at is None else table.server.clock.to_wall(waits.deal_at),
        deal_seconds=waits.deal_seconds,
        next_seal=commitment(state.seed) if is_open else None,
    )


def view_of_results(table: "Table") -> RoundView | None:
    """The table's last round in full, if it is over. It is for when something newer has taken its place."""
    round_, record = table.round, table.state.record
    if round_ is None or record is None or not round_.over:
        return None
    return view_of_round(
        record, [_paid_seat(table, record, round_, i) for i in range(len(round_.seats))], round_.dealer
    )


def _round(table: "Table", only_seat: int | None) -> RoundView | None:
    round_, record = table.round, table.state.record
    if round_ is None or record is None or table.phase is Phase.BETTING:
        return None
    shown = range(len(round_.seats)) if only_seat is None else [only_seat]
    view_seat = _paid_seat if table.phase is Phase.RESULTS else _seat_in_play
    seats = [view_seat(table, record, round_, index) for index in shown]
    return view_of_round(record, seats, round_.dealer[: table.reveal.dealer_cards])


def _seat_in_play(table: "Table", record: RoundRecord, round_: Round, index: int) -> SeatView:
    holder, chips = table.state.holders[index], _chips(table, index)
    seat = view_of_seat(record, round_, index, holder.name, table.reveal.seat(round_, index))
    if chips is not None:
        unrevealed = record.nets[index] if record.nets else 0
        chips -= unrevealed + seat.seat.staked
    is_awaited = index in table.waits.deadlines
    can_insure = is_awaited and round_.insuring and Move.INSURE in table.choices(index)
    return replace(seat, user_id=holder.user_id, is_awaited=is_awaited, can_insure=can_insure, chips=chips)


def _paid_seat(table: "Table", record: RoundRecord, round_: Round, index: int) -> SeatView:
    holder = table.state.holders[index]
    seat = view_of_seat(record, round_, index, holder.name, round_.seats[index])
    payout, chips = round_.payout(index), _chips(table, index)
    return replace(seat, user_id=holder.user_id, payout=payout, chips=chips, feats=Feat(holder.feats))


def _chips(table: "Table", index: int) -> int | None:
    if table.stakes.are_credits:
        return None
    player = table.state.players.get(table.state.holders[index].user_id)
    return player.chips if player else None


def _player(table: "Table", player: Player) -> PlayerView:
    # Who sits out follows from the results, so it waits for them.
    return PlayerView(
        player.user_id, player.name, player.usual_bet, player.bet, player.sits_out and table.between_rounds
    )


def _solo(table: "Table") -> SoloView:
    state, round_ = table.state, table.round
    player = next((_player(table, player) for player in state.players.values()), None)
    if round_ is None or state.record is None:
        return SoloView(player, balance=0)
    [holder] = state.holders
    balance = table.balances.get(holder.user_id, holder.balance)
    if state.record.nets and not table.between_rounds:
        balance = max(balance - round_.seats[0].staked - state.record.nets[0], 0)
    return SoloView(player, balance)


def _shared(table: "Table") -> SharedView:
    state, in_play = table.state, not table.between_rounds
    last_round = table.last_round if in_play else None
    if table.phase is Phase.BETTING:
        last_round = view_of_results(table)
    return SharedView(
        players=tuple([_player(table, player) for player in state.players.values()]),
        last_round=last_round,
        unseated=() if table.phase is Phase.BETTING else tuple(table.unseated),
        may_deal_now=table.waits.deal_at is not None and not still_to_bet(state),
    )


def _tournament(table: "Table") -> TournamentView | None:
    state, tournament = table.state, table.state.tournament
    if tournament is None:
        return None
    feats = {holder.user_id: holder.feats for holder in state.holders}
    entrants = tuple(
        EntrantView(p.name, p.chips, bool(p.bet), can_bet(p), p.prize, Feat(feats.get(p.user_id, 0)))
        for p in state.players.values()
    )
    status = TournamentStatus(
        tournament.stage,
        pot_of(state),
        entrants,
        may_start=len(entrants) >= MIN_ENTRANTS,
        rematch_buy_in=tournament.rematch_buy_in,
    )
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
