import asyncio

import pytest

from blackjack.engine.hands import Move
from blackjack.tables.actions import bets, moves
from blackjack.tables.phases import Phase
from blackjack.tables.refusals import TooSoon, TournamentJustEnded
from blackjack.tables.stored import Stage
from blackjack.text.amounts import read_amount
from storage.errors import UnavailableError
from tests.support.world import ADA, BO, CY, refused


class Audience:
    def __init__(self, clock):
        self.clock = clock
        self.reminders = []
        """Who was reminded, and when."""

    def changed(self):
        pass

    def remind(self, user_ids):
        self.reminders.append((user_ids, self.clock.now()))


@pytest.fixture
def url(sqlite_url):
    """Timers are the same on every database, and only a file is easy to take away."""
    return sqlite_url


async def test_a_move_renews_the_movers_time_and_keeps_the_others_deadlines(world, stack, clock):
    stack("2 T 7 3 T T 4")
    table = await world.shared_round(ADA, BO)
    dealt_at = clock.monotonic()
    await clock.advance(20)
    await moves.move(world.tables, table.key, ADA, Move.HIT)
    assert table.waits.deadlines == {0: dealt_at + 50, 1: dealt_at + 30}
    await clock.advance(10)
    assert list(table.waits.deadlines) == [0]


@pytest.mark.parametrize(("betting_seconds", "shown_seconds"), [(15, 5), (2, 2)])
async def test_results_stay_up_when_everyone_has_bet_again(world, stack, clock, betting_seconds, shown_seconds):
    await world.set(betting_seconds=betting_seconds)
    stack("T 7 T T")
    table = await world.shared_round(ADA)
    await world.join(ADA, 10)
    await moves.move(world.tables, table.key, ADA, Move.STAND)
    await clock.advance(shown_seconds - 0.1)
    assert (table.phase, table.state.round_number) == (Phase.RESULTS, 1)
    await clock.advance(0.1)
    assert table.state.round_number == 2


async def test_an_idle_table_is_not_evicted_while_a_change_waits_for_it(world, stack, clock):
    await world.win(stack, ADA)
    [table] = world.tables.by_key.values()
    stack("T 7 T T")
    async with world.runtime.database.transaction():
        betting = asyncio.create_task(world.solo(ADA, 100))
        await clock.advance(60)
    assert await betting is table is world.tables.of_player(ADA)
    await clock.advance(120)
    assert await world.balance(ADA) == 1110


@pytest.mark.parametrize("failing", ["move", "timeout"])
async def test_timers_start_afresh_after_a_failed_commit(world, stack, clock, tmp_path, failing):
    stack("T T 7 T T T")
    table = await world.shared_round(ADA, BO)
    await clock.advance(29)
    moved = (tmp_path / "blackjack.db").rename(tmp_path / "gone")

    def put_back_after_one_try(_seconds):
        if moved.exists():
            moved.rename(tmp_path / "blackjack.db")

    world.runtime.ledger.on_commit = put_back_after_one_try
    if failing == "move":
        with pytest.raises(UnavailableError):
            await moves.move(world.tables, table.key, ADA, Move.STAND)
    else:
        await clock.advance(1)
    assert table.waits.deadlines == dict.fromkeys([0, 1], clock.monotonic() + 30)
    await clock.advance(30)
    assert table.phase is Phase.RESULTS


async def test_a_second_bet_does_not_put_off_the_deal(world, clock):
    table = await world.join(ADA)
    await clock.advance(10)
    await world.join(BO)
    assert table.waits.deal_at == clock.monotonic() + 5


async def test_in_seat_order_each_seat_gets_the_full_time(world, stack, clock):
    await world.set(turns="in_order")
    stack("T T 7 T T T")
    table = await world.shared_round(ADA, BO)
    await clock.advance(30)
    assert table.waits.deadlines == {1: clock.monotonic() + 30}


async def test_those_who_run_out_together_share_one_reminder_ten_seconds_before(world, stack, clock):
    stack("T 2 2 7 T 3 3 T 4 4")
    table = await world.shared_round(ADA, BO, CY)
    dealt_at = clock.now()
    table.audience = audience = Audience(clock)
    for user in (BO, CY):
        await clock.advance(3)
        await moves.move(world.tables, table.key, user, Move.HIT)
    await clock.advance(30)
    assert audience.reminders == [([ADA, BO], dealt_at + 20), ([CY], dealt_at + 26)]


async def test_a_lobby_of_two_starts_after_a_minute_and_then_gives_time_to_bet(world, clock):
    for user in (ADA, BO):
        table = await world.enter(user)
        await clock.advance(29.5)
    assert table.state.tournament.stage is Stage.LOBBY
    await clock.advance(1)
    assert (table.state.tournament.stage, table.waits.deal_at) == (Stage.RUNNING, clock.monotonic() + 30)


async def test_a_bet_that_may_mean_chips_stakes_credits_again_after_ten_minutes(world, clock):
    await world.enter(ADA)
    await clock.advance(60 + 599)
    with refused(TournamentJustEnded):
        await bets.bet_credits_or_chips(world.tables, world.caller(ADA), "c5", read_amount("10"))
    await clock.advance(1)
    await bets.bet_credits_or_chips(world.tables, world.caller(ADA), "c5", read_amount("10"))
    assert await world.balance(ADA) == 990


async def test_a_shared_table_closes_after_five_minutes_without_a_bet(world, stack, clock):
    stack("T 7 T T")
    table = await world.shared_round(ADA)
    await moves.move(world.tables, table.key, ADA, Move.STAND)
    await clock.advance(299)
    assert table.state.open
    await clock.advance(1)
    assert not table.state.open
    await clock.advance(60)
    assert (world.tables.by_key, world.runtime.table_count) == ({}, 0)


@pytest.mark.parametrize(("answered", "gap_seconds"), [(True, 0.3), (False, 3)])
async def test_the_click_gap_ends_soon_after_the_answer_or_by_itself(world, stack, clock, answered, gap_seconds):
    stack("2 T 7 3 T T 2 2")
    table = await world.shared_round(ADA, BO)
    await moves.move(world.tables, table.key, ADA, Move.HIT, table.moment())
    if answered:
        table.was_shown_to(ADA)
    await clock.advance(gap_seconds - 0.01)
    with refused(TooSoon):
        await moves.move(world.tables, table.key, ADA, Move.HIT, table.moment())
    await clock.advance(0.02)
    await moves.move(world.tables, table.key, ADA, Move.HIT, table.moment())
    assert len(table.round.seats[0].hands[0].cards) == 4


async def test_cards_are_revealed_while_discord_is_away_but_no_time_runs_out(world, stack, clock):
    stack("8 T 6 8 T T 3")
    table = await world.shared_round(ADA, BO)
    await clock.advance(29.5)
    await moves.move(world.tables, table.key, ADA, Move.SPLIT)
    world.servers.set_online(0, False)
    await clock.advance(5)
    assert list(table.waits.deadlines) == [0, 1]
