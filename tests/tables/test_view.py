"""A view gives away nothing that is hidden: whatever that is changed to, the view stays the same."""

from collections import Counter
from copy import copy
from enum import Enum

import pytest
from msgspec import Struct
from msgspec.structs import astuple, replace

from blackjack.engine.cards import NAMES, is_natural
from blackjack.engine.hands import Hand, Move
from blackjack.engine.shoe import commitment
from blackjack.tables.actions import bets, moves, seats
from blackjack.tables.phases import Phase
from blackjack.tables.stored import Stage, TableKind
from blackjack.tables.view import SharedView, SoloView
from tests.support.random_play import RandomPlay
from tests.support.world import ADA, BO, asked_bet

TWO, KING = NAMES.index("2C"), NAMES.index("KS")
OTHER_SEED = bytes(32)


@pytest.fixture
def url(sqlite_url):
    """A view is made in memory, and is the same on every database."""
    return sqlite_url


def other_dealer_cards(twin):
    """Once the dealer has peeked, all know that the hole card makes no natural."""
    round_, face_up = twin.round, twin.reveal.dealer_cards
    if round_ and face_up < len(round_.dealer):
        could_be_king = round_.insuring and not is_natural(round_.dealer)
        round_.dealer = (*round_.dealer[:face_up], KING if could_be_king else TWO)
        return True
    return False


def other_split_cards(twin):
    waiting = [index for index in range(len(twin.state.holders)) if twin.reveal.is_dealing_to(index)]
    for index in waiting:
        seat = twin.round.seats[index]
        twin.round.seats[index] = replace(seat, hands=tuple(Hand.of((TWO, TWO), hand.bet) for hand in seat.hands))
    return bool(waiting)


def other_seeds_and_shoe(twin):
    state = twin.state
    state.seed, state.shoe = OTHER_SEED, bytes([TWO])
    if state.record:
        twin.round.shoe = None
        shoe = state.record.deal.shoe and bytes([TWO]) * len(state.record.deal.shoe)
        state.record = replace(state.record, deal=replace(state.record.deal, seed=OTHER_SEED, shoe=shoe))
    return True


def other_secret_bets(twin):
    players = twin.state.players
    bettors = [player for player in players.values() if player.bet and twin.state.tournament]
    for player in bettors:
        players[player.user_id] = replace(player, bet=player.bet + 1, usual_bet=player.usual_bet + 1)
    return bool(bettors)


def other_results(twin):
    state = twin.state
    if state.round_is_unpaid or twin.between_rounds:
        return False
    state.record = replace(state.record, nets=tuple(net + 1 for net in state.record.nets))
    state.holders = tuple(replace(holder, balance=holder.balance + 1) for holder in state.holders)
    for user, player in state.players.items():
        twin.balances[user] = twin.balances.get(user, 0) + 1
        state.players[user] = replace(
            player, chips=player.chips + 1, prize=player.prize + 1, sits_out=not player.sits_out
        )
    if state.tournament:
        state.open = not state.open
    return True


SECRETS = {other_dealer_cards, other_split_cards, other_seeds_and_shoe, other_secret_bets, other_results}


def twin_of(table):
    twin = copy(table)
    twin.state = replace(table.state, players=dict(table.state.players))
    twin.round = table.round and table.round.fork()
    twin.balances = dict(table.balances)
    return twin


def without_seal(view):
    return replace(view, next_seal=view.next_seal is not None)


def assert_nothing_is_early(table, view):
    """The twins take the table's word for what is revealed. This goes by the cards."""
    round_, shown = table.round, view.round
    seats_are_finished = round_.over and [seat.seat for seat in shown.seats] == round_.seats
    assert seats_are_finished or len(shown.dealer) == 1
    if not (seats_are_finished and shown.dealer == round_.dealer):
        assert {seat.payout for seat in shown.seats} == {None}
        assert getattr(view.occupants, "status", None) is None
        if isinstance(view.occupants, SharedView):
            last = view.occupants.last_round
            assert last is None or last.number < shown.number
            assert not any(player.sits_out for player in view.occupants.players)


def funds_on_show(view):
    """By seat, with what it has staked. Only the results may change these."""
    if isinstance(view.occupants, SoloView):
        return {1: view.occupants.balance + view.round.seats[0].seat.staked}
    return {seat.number: seat.chips + seat.seat.staked for seat in view.round.seats if seat.chips is not None}


def assert_frozen(value):
    """No seed or shoe can pass either, since they are bytes."""
    if isinstance(value, Struct):
        with pytest.raises(AttributeError):
            setattr(value, value.__struct_fields__[0], None)
        value = astuple(value)
    if isinstance(value, tuple | frozenset):
        for part in value:
            assert_frozen(part)
    else:
        assert value is None or isinstance(value, int | float | str | Enum)


@pytest.mark.parametrize("kind", TableKind, ids=lambda kind: kind.name)
@pytest.mark.parametrize("settings", [{}, {"turns": "in_order", "shuffle_every_round": False}], ids=["usual", "shoe"])
async def test_no_view_in_random_play_depends_on_a_secret_or_can_be_changed(world, monkeypatch, kind, settings):
    hidden, funds_at_deal = Counter(), {}

    def see(table):
        view = table.view()
        assert_frozen(view)
        assert view.next_seal in (None, commitment(table.state.seed))
        if view.round:
            assert_nothing_is_early(table, view)
        if view.round and view.phase is not Phase.RESULTS:
            funds = funds_on_show(view)
            assert funds.items() <= funds_at_deal.setdefault(view.round_number, funds).items()
        for change_secret in SECRETS:
            twin = twin_of(table)
            if change_secret(twin):
                hidden[change_secret] += 1
                for seat_of in (None, ADA):
                    assert without_seal(twin.view(seat_of)) == without_seal(table.view(seat_of)), change_secret

    if settings:
        await world.set(**settings)
    await RandomPlay(world, monkeypatch, kind, seed=1, see=see).run(turns=500)
    assert set(hidden) == (SECRETS if kind is TableKind.TOURNAMENT else SECRETS - {other_secret_bets})
    assert any(funds_at_deal.values()) == (kind is not TableKind.SHARED)


async def test_a_view_stays_as_it_was_when_the_table_moves_on(world, stack):
    stack("2 7 3 T 4")
    table = await world.solo(ADA)
    view = table.view()
    before = repr(view)
    await world.play(ADA, "hit stand")
    assert repr(view) == before != repr(table.view())


async def test_a_knockout_does_not_show_before_the_dealers_last_card(world, stack):
    table = await world.lobby(ADA, BO, hands=5)
    await seats.start_tournament(world.tables, world.caller(ADA))
    stack("5 T 2 6 T 3 2 T 4")
    for user, chips in ((ADA, 500), (BO, 10)):
        await bets.bet_by_command(world.tables, world.caller(user), table.key, asked_bet(chips))
    await world.play(ADA, "double")
    await moves.move(world.tables, table.key, BO, Move.STAND)
    view = table.view()
    assert (view.phase, table.state.tournament.stage) == (Phase.DEALER, Stage.FINISHED)
    assert view.is_open and view.next_seal
