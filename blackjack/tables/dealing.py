"""A round from its deal to its settlement, as changes to a table. It is the same for every kind of table."""

from msgspec.structs import replace

from blackjack.core.settled import SettledRound, SettledSeat
from blackjack.engine.hands import Move
from blackjack.engine.payout import Payout
from blackjack.engine.round import Deal, Round
from blackjack.engine.rules import Rules
from blackjack.tables.change import TableChange
from blackjack.tables.grading import grade, note_unanswered, situation_to_judge
from blackjack.tables.stored import (
    RecordedMove,
    RoundRecord,
    SeatHolder,
    TableKind,
    TableState,
    encode_record,
    new_seed,
)
from storage.rows import RoundRow, players_text


def deal(change: TableChange) -> None:
    """Deal to everyone who has bet."""
    state, settings, server_row = change.state, change.settings, change.book.server_row
    playing = [player for player in state.players.values() if player.bet]
    bets = tuple([player.bet for player in playing])
    public = ",".join([str(player.interaction_id) for player in playing])
    cards = Deal(settings.rules, bets, state.seed, public, _lasting_shoe(state, settings.rules))
    server_row.rounds += 1
    state.rounds += 1
    in_order = settings.table.turns == "in_order"
    state.record = RoundRecord(server_row.rounds, int(change.book.now), TableKind.of(change.key), in_order, cards)
    state.holders = tuple([SeatHolder(player.user_id, player.name) for player in playing])
    # Made now, not at settlement, so that it is sealed before anyone can bet on the next round.
    state.seed = new_seed()
    for user_id, player in state.players.items():
        missed = 0 if player.bet else player.missed + 1
        change.update_player(user_id, bet=0, interaction_id=0, played_last=bool(player.bet), missed=missed)
    change.seating.after_deal(change)
    change.round = Round(cards)
    change.steps = {}
    if change.round.over:
        _settle(change)


def play(change: TableChange, index: int, move: Move, timed_out: bool = False) -> None:
    """Make a seat's move, staking what it costs. The round's last move settles it."""
    record = change.state.record
    assert change.round and record
    situation = situation_to_judge(change, index)
    if cost := change.round.cost(index, move):
        change.stakes.add_to_stake(change, index, move, cost)
    grade(change, index, situation, move, timed_out)
    change.round = change.round.fork()
    change.steps[index] = change.steps.get(index, []) + change.round.apply(index, move)
    after_seconds = round(max(change.book.now - record.at, 0), 1)
    change.state.record = replace(record, moves=(*record.moves, RecordedMove(index, move, after_seconds, timed_out)))
    if change.round.over:
        _settle(change)


def stand(change: TableChange, user_id: int) -> None:
    """Stand on every hand that the user has yet to finish."""
    index = change.unpaid_seat(user_id)
    if index is None or change.round is None:
        return
    if change.round.awaits(index) or not change.round.seats[index].done:
        play(change, index, Move.STAND_ALL)


def walk_away(change: TableChange, user_id: int) -> None:
    """Stand as someone who leaves, and so leaves any open decision unanswered."""
    if (index := change.unpaid_seat(user_id)) is not None:
        note_unanswered(change, index, situation_to_judge(change, index))
    stand(change, user_id)


def _lasting_shoe(state: TableState, rules: Rules) -> bytes | None:
    """The cards that the last round left, if this one goes on with them."""
    if rules.shuffle_every_round or state.record is None or state.record.deal.rules.decks != rules.decks:
        return None
    return state.shoe


def _settle(change: TableChange) -> None:
    state, round_, book = change.state, change.round, change.book
    assert round_ and state.record
    payouts = [round_.payout(index) for index in range(len(round_.seats))]
    settled = _as_settled(change, payouts)
    change.stakes.pay(change, settled)
    for record_round in change.recorders:
        record_round(book, settled)
    change.show_new_feats()
    private = change.seating.is_private(state, change.settings.table)
    record = state.record = replace(state.record, nets=tuple([payout.net for payout in payouts]), private=private)
    state.shoe = None if round_.rules.shuffle_every_round else round_.shoe.remainder()
    players = players_text([holder.user_id for holder in state.holders])
    book.save(RoundRow(book.server_row.server_id, record.number, record.at, players, encode_record(record)))
    change.seating.after_round(change)


def _as_settled(change: TableChange, payouts: list[Payout]) -> SettledRound:
    round_, record = change.round, change.state.record
    assert round_ and record
    seats = [
        SettledSeat(
            user_id=holder.user_id,
            season=change.book.open_account(holder.user_id).season,
            bet=bet,
            seat=seat,
            payout=payout,
            decisions=holder.decisions,
            best_moves=holder.best_moves,
            mistakes=holder.mistakes,
            slips=holder.slips,
            made_close_call=holder.made_close_call,
            stood_low_rightly=holder.stood_low_rightly,
        )
        for holder, bet, seat, payout in zip(change.state.holders, record.deal.bets, round_.seats, payouts, strict=True)
        if not seat.withdrawn
    ]
    odds = change.odds.known(round_.rules)
    return SettledRound(record.number, change.stakes.are_credits, odds.player_ev if odds else 0, tuple(seats))
