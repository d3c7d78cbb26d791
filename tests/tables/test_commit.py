"""What every change to a table is held to, whoever makes it."""

import pytest
from msgspec.structs import replace

from blackjack.engine.hands import Move
from blackjack.tables.commit import change_table
from blackjack.wallets.reasons import EntryReason
from blackjack.worker.pool import Worker, WorkerError
from storage.errors import LedgerError
from tests.support.fakes import run_job
from tests.support.world import ADA, BO, CY


def hold_more(change):
    change.book.hold(change.book.open_account(ADA), change.key, EntryReason.BET, change.next_entry_key(), 1)


def drop_a_player(change):
    del change.state.players[BO]


def raise_a_bet(change):
    change.update_player(ADA, bet=change.state.players[ADA].bet + 1)


def swap_the_bets(change):
    ada, bo = change.state.players[ADA], change.state.players[BO]
    change.update_player(ADA, bet=bo.bet)
    change.update_player(BO, bet=ada.bet)


def double_for_free(change):
    change.round = change.round.fork()
    change.round.apply(0, Move.DOUBLE)


def raise_the_buy_in(change):
    change.state.tournament = replace(change.state.tournament, buy_in=change.state.tournament.buy_in + 1)


def close_without_paying(change):
    change.state.open = False


async def assert_refused_whole(world, table, act):
    before = await world.everything_stored(), repr(table.state), table.view()
    with pytest.raises(LedgerError, match="at stake, but the ledger holds"):
        await change_table(world.tables, table, act)
    assert (await world.everything_stored(), repr(table.state), table.view()) == before


@pytest.mark.parametrize("act", [hold_more, drop_a_player, raise_a_bet, swap_the_bets])
async def test_bets_that_differ_from_the_holds_are_not_stored(world, act):
    await world.join(ADA, 10)
    await assert_refused_whole(world, await world.join(BO, 20), act)


@pytest.mark.parametrize("act", [hold_more, double_for_free])
async def test_hands_that_differ_from_the_holds_are_not_stored_and_the_round_goes_on(world, stack, act):
    stack("T T 7 9 9 T")
    await assert_refused_whole(world, await world.shared_round(ADA, BO, bet=10), act)
    await world.play(ADA, "stand")
    await world.play(BO, "stand")
    assert await world.balance(ADA) == 1010


@pytest.mark.parametrize("act", [hold_more, drop_a_player, raise_the_buy_in, close_without_paying])
async def test_buy_ins_that_differ_from_the_holds_are_not_stored(world, act):
    await assert_refused_whole(world, await world.lobby(ADA, BO, CY), act)


@pytest.fixture
def analysed(world, monkeypatch):
    """The decks of each rule set that the worker is asked about. It fails the first time."""
    asked = []

    async def run(_worker, job, rules):
        asked.append(rules.decks)
        if len(asked) == 1:
            raise WorkerError
        return run_job(job, rules)

    monkeypatch.setattr(Worker, "run", run)
    return asked


@pytest.fixture
def started_while_deciding(world, clock, monkeypatch):
    started, run = [], world.runtime.ledger.run

    def run_watched(terms, user_ids, decide, *more, **named):
        def watched(book):
            with monkeypatch.context() as deciding:
                deciding.setattr(clock, "spawn", started.append)
                return decide(book)

        return run(terms, user_ids, watched, *more, **named)

    monkeypatch.setattr(world.runtime.ledger, "run", run_watched)
    return started


async def test_work_on_new_rules_starts_after_a_commit_and_never_inside_one(
    world, stack, clock, analysed, started_while_deciding
):
    """The first job fails, so the move is graded and the round is paid with the odds still unknown."""
    world.server.settings = replace(world.server.settings, rules=replace(world.server.settings.rules, decks=1))
    stack("T 7 T T", decks=1)
    await world.solo(ADA)
    await clock.advance(60)
    assert (analysed, started_while_deciding) == ([1], [])
    await world.play(ADA, "stand")
    assert (analysed, started_while_deciding) == ([1, 1], [])
    assert world.runtime.odds.known(world.server.settings.rules)


async def test_a_deal_that_is_not_stored_starts_no_work(world, stack, clock, analysed):
    world.server.settings = replace(world.server.settings, rules=replace(world.server.settings.rules, decks=1))
    table = await world.join(ADA)

    def deal_wrongly(change):
        change.seating.betting_ended(change)
        hold_more(change)

    stack("T 7 T T", decks=1)
    await assert_refused_whole(world, table, deal_wrongly)
    await clock.advance()
    assert analysed == []
