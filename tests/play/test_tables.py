import asyncio
import shutil

import pytest
from sqlalchemy import text

from blackjack.core.refusals import Overloaded
from blackjack.engine.hands import Move
from blackjack.learning.hints import hint
from blackjack.moderation import closing, members
from blackjack.reports import history
from blackjack.reports.refusals import NoRound
from blackjack.tables import actions
from blackjack.tables.betting import BetOnButton, BetOnShow, UsualBet
from blackjack.tables.phases import Phase
from blackjack.tables.refusals import (
    BadBet,
    BetNotShown,
    CardComing,
    NotSeated,
    NotYourTurn,
    PlayingElsewhere,
    Spectator,
    Stale,
    TableFull,
    TooSoon,
)
from blackjack.text.amounts import read_amount
from blackjack.wallets import claims
from blackjack.wallets.refusals import Short
from tests.support.world import ADA, BO, CHANNEL, CY, DI, MOD, World, cards, refused


async def test_the_payout_is_stored_before_the_dealer_is_shown(world, stack, clock):
    stack("T 2 9 3 4 5 4")
    table = await world.solo(ADA, 100)
    assert table.reveal.dealer_cards == 1
    await actions.move(world.tables, table.key, ADA, Move.STAND)
    assert await world.balance(ADA) == 1100
    frames = []
    for _ in range(4):
        frames.append((table.reveal.dealer_cards, table.phase))
        await clock.advance(0.75)
    assert frames == [(2, Phase.DEALER), (3, Phase.DEALER), (4, Phase.DEALER), (5, Phase.RESULTS)]


async def test_a_split_hand_cannot_move_until_its_card_is_shown(world, stack, clock):
    stack("8S 6 8H T 3S")
    table = await world.solo(ADA)
    await actions.move(world.tables, table.key, ADA, Move.SPLIT)
    assert cards(table.reveal.seat(table.round, 0).hands[0].cards) == "8S"
    with refused(CardComing):
        await actions.move(world.tables, table.key, ADA, Move.HIT)
    await clock.advance(0.75)
    assert (cards(table.reveal.seat(table.round, 0).hands[0].cards), list(table.waits.deadlines)) == ("8S 3S", [0])


@pytest.mark.parametrize(
    ("names", "move", "short"),
    [("5 6 6 T", "double", 100), ("8 6 8 T", "split", 100), ("9 A 9 5", "insure", 50)],
)
async def test_a_move_that_cannot_be_afforded_draws_no_card(world, stack, names, move, short):
    await world.set_balance(ADA, 100)
    stack(names)
    table = await world.solo(ADA, 100)
    with refused(Short) as caught:
        await world.play(ADA, move)
    assert (caught.value.short, len(table.round.shoe.cards)) == (short * 100, 204)


async def test_two_clicks_from_one_frame_act_once(world, stack, clock):
    await world.set(deal_delay_seconds=0)
    stack("8 6 8 T 3 2 3")
    table = await world.solo(ADA, 100)
    await world.play(ADA, "split")
    clicks = [actions.move(world.tables, table.key, ADA, Move.DOUBLE, table.moment()) for _ in range(2)]
    first, second = await asyncio.gather(*clicks, return_exceptions=True)
    assert (first, type(second), await world.balance(ADA)) == (table, Stale, 700)


async def test_two_clicks_on_deal_stake_once_even_if_the_round_ends_at_once(world, stack):
    stack("A 6 K 9")
    stack("A 6 K 9")
    table = await world.solo(ADA, 100)
    clicks = [
        actions.bet_by_button(world.tables, world.caller(ADA), table.key, BetOnButton(10_000), 1) for _ in range(2)
    ]
    _, second = await asyncio.gather(*clicks, return_exceptions=True)
    assert (type(second), await world.balance(ADA)) == (Stale, 1300)


async def test_friends_clicks_all_count_and_a_double_click_does_not(world, stack, clock):
    stack("2 2 7 3 3 T 2 2 2")
    table = await world.shared_round(ADA, BO)
    clicks = [actions.move(world.tables, table.key, user, Move.HIT, table.moment()) for user in (ADA, BO, ADA)]
    *counted, doubled = await asyncio.gather(*clicks, return_exceptions=True)
    assert (counted, type(doubled)) == ([table, table], TooSoon)
    table.was_shown_to(ADA)
    await clock.advance(0.31)
    await actions.move(world.tables, table.key, ADA, Move.HIT, table.moment())
    assert [len(seat.hands[0].cards) for seat in table.round.seats] == [4, 3]


async def test_bets_in_two_channels_at_once_are_one_bet_though_the_wallet_covers_both(world):
    first, second = await asyncio.gather(world.join(ADA, 100), world.join(ADA, 30, channel=5), return_exceptions=True)
    assert (type(second), second.channel_id) == (PlayingElsewhere, first.channel_id)
    account = await world.account(ADA)
    assert (account.balance, account.held, world.tables.by_key["c5"].state.open) == (90_000, 10_000, False)


async def test_a_bet_elsewhere_leaves_a_table_only_if_it_is_accepted(world):
    first = await world.join(ADA, 100)
    with refused(BadBet):
        await world.join(ADA, "abc", channel=5)
    assert ADA in first.state.players
    await world.join(ADA, 30, channel=5)
    assert (first.state.open, await world.balance(ADA)) == (False, 970)


@pytest.mark.parametrize("way_out", ["timeout", "leave", "ban", "close"])
async def test_a_bad_hand_is_never_refunded(world, stack, clock, way_out):
    stack("T T 6 T")
    await world.solo(ADA, 100)
    await {
        "timeout": lambda: clock.advance(120),
        "leave": lambda: world.leave(ADA),
        "ban": lambda: members.set_banned(world.tables, world.caller(MOD), world.caller(ADA), True, ""),
        "close": lambda: closing.close_tables(world.tables, world.caller(MOD), CHANNEL, ""),
    }[way_out]()
    account = await world.account(ADA)
    assert (account.balance, account.held) == (90_000, 0)


async def test_the_table_needs_no_host_and_stands_a_silent_seat(world, stack, clock):
    stack("T T 7 T 6 T")
    table = await world.shared_round(ADA, BO, bet=100)
    await world.leave(ADA)
    deadlines = dict(table.waits.deadlines)
    with refused(Spectator):
        await actions.move(world.tables, table.key, CY, Move.STAND, table.moment())
    assert table.waits.deadlines == deadlines
    await clock.advance(30)
    assert [await world.balance(user) for user in (ADA, BO)] == [1100, 900]
    assert list(table.state.players) == [BO]


async def test_unanswered_insurance_is_declined_and_the_hand_goes_on(world, stack, clock):
    stack("T A 9 7")
    table = await world.solo(ADA)
    await clock.advance(120)
    assert (table.phase, table.round.seats[0].side_wagers, list(table.waits.deadlines)) == (Phase.PLAYING, (), [0])


async def test_seats_act_in_order(world, stack):
    await world.set(turns="in_order")
    stack("T A T 7 9 K 8 T")
    table = await world.shared_round(ADA, BO, CY)
    with refused(NotYourTurn):
        await world.play(CY, "stand")
    frame = table.moment()
    await world.join(DI, 10)
    await actions.move(world.tables, table.key, ADA, Move.STAND, frame)
    assert list(table.waits.deadlines) == [2]


async def test_an_evening(world, stack, clock):
    for names in ("T T 7 9 9 T", "T T T 7 9 9 9 T", "T 7 9 T", "T 7 9 T"):
        stack(names)
    await world.set(seats=3)
    table = await world.join(ADA, 20)
    await world.join(BO)
    await clock.advance(14.9)
    assert table.phase is Phase.BETTING
    await clock.advance(0.1)
    await world.join(CY, 10)
    with refused(TableFull):
        await world.join(DI, 10)
    await clock.advance(20)
    await world.play(ADA, "stand")
    assert table.waits.deal_at is None
    await actions.move(world.tables, table.key, BO, Move.STAND)
    assert table.waits.deal_at == clock.monotonic() + 15

    await world.join(ADA)
    assert table.phase is Phase.BETTING
    await world.join(BO)
    assert table.state.record.deal.bets == (2000, 1000, 1000)
    await clock.advance(30)

    for seated in ([ADA, BO, CY], [ADA]):
        await world.shared_round(ADA)
        await world.play(ADA, "stand")
        assert list(table.state.players) == seated
    assert await world.balance(BO) == 1020
    await clock.advance(400)
    assert (table.state.open, world.tables.by_key) == (False, {})


async def test_a_round_keeps_its_rules(world, stack):
    stack("T 6 8 A 4")
    await world.solo(ADA, 100)
    await world.set(hit_soft_17=True)
    await world.play(ADA, "stand")
    assert await world.balance(ADA) == 1100
    assert not world.servers.get(5).settings.rules.hit_soft_17


async def test_a_lasting_shoe_runs_down_and_is_shuffled(world, clock):
    await world.set(shuffle_every_round=False, deal_delay_seconds=0)
    sizes = []
    for _ in range(45):
        table = await world.solo(ADA, 5)
        sizes.append(len(table.state.record.deal.cards))
        await clock.advance(300)
    assert sizes[0] == 208 > sizes[1] > sizes[2]
    assert 52 <= min(sizes) < 65
    assert 208 in sizes[1:]
    await world.set(shuffle_every_round=True)
    assert len((await world.solo(ADA, 5)).state.record.deal.cards) == 208


async def test_the_seed_is_sealed_before_the_bet_and_never_used_again(world, stack, clock):
    stack("T 7 9 T")
    table = await world.solo(ADA)
    sealed = table.state.seed
    with refused(NoRound):
        await history.past_round(world.server, 1, ADA)
    await clock.advance(1000)
    assert world.tables.by_key == {}
    record = (table := await world.solo(ADA)).state.record
    assert (record.deal.seed, record.deal.public) == (sealed, "2")
    assert table.state.seed != sealed


async def test_a_restart_brings_back_five_hands_with_fresh_timers(world, stack, clock):
    stack("T T T T 8 7 9 9 9 9 8 T 3")
    before = await world.shared_round(*range(1, 6), bet=100)
    await world.play(1, "stand")
    await world.play(5, "split")
    await world.restart()
    after = world.tables.of_player(5)
    assert (after.round.seats, after.round.shoe, after.moment()) == (
        before.round.seats,
        before.round.shoe,
        before.moment(),
    )
    assert after.waits.deadlines == dict.fromkeys([1, 2, 3, 4], clock.monotonic() + 30)
    await clock.advance(60)
    await world.restart()
    assert await world.balance(1) == 1100


@pytest.mark.parametrize("damage", ["UPDATE tables SET state = :junk", "DELETE FROM tables"])
async def test_one_damaged_round_is_refunded_and_the_rest_go_on(world, stack, caplog, damage):
    for user in (ADA, BO):
        stack("T 7 T T")
        await world.solo(user, 100)
    statement = text(f"{damage} WHERE key = 'u{ADA}'")
    await world.runtime.database.write(lambda connection: connection.execute(statement, {"junk": b"{junk"}))
    with pytest.raises(AssertionError):
        await world.assert_books_balance()
    await world.restart()
    await world.play(BO, "stand")
    assert [await world.balance(user) for user in (ADA, BO)] == [1000, 1100]
    assert f"table u{ADA}" in caplog.text


@pytest.mark.parametrize("outage", ["gateway", "sleep"])
async def test_timers_start_afresh_after_an_outage(world, stack, clock, outage):
    stack("T 7 2 T")
    table = await world.solo(ADA)
    if outage == "gateway":
        world.servers.set_online(0, False)
        await clock.advance(500)
        world.servers.set_online(0, True)
    else:
        clock.time += 500
        await clock.advance()
    assert table.waits.deadlines == {0: clock.monotonic() + 120}


@pytest.mark.parametrize("seconds", [-3600, 10, 365 * 86_400])
async def test_play_goes_on_when_the_wall_clock_steps(world, stack, clock, seconds):
    stack("T 2 9 3 4 5 4")
    table = await world.solo(ADA, 100)
    clock.step(seconds)
    await clock.advance(119)
    assert list(table.waits.deadlines) == [0]
    await clock.advance(1)
    clock.step(seconds)
    await clock.advance(2.25)
    assert (table.phase, await world.balance(ADA)) == (Phase.RESULTS, 1100)


async def test_overload_refuses_new_rounds_and_finishes_open_ones(world, stack):
    stack("T 7 T T")
    await world.solo(ADA, 100)
    world.runtime.is_behind = lambda: True
    with refused(Overloaded):
        await world.solo(BO)
    await world.play(ADA, "stand")
    assert [await world.balance(user) for user in (ADA, BO)] == [1100, 1000]


async def test_pruning_keeps_the_books_the_statistics_and_open_tables(world, stack, clock):
    stack("A 7 K T")
    await world.solo(ADA, 100)
    await world.join(BO)
    await world.runtime.queries.prune(clock.now() + 1)
    with refused(NoRound):
        await history.past_round(world.server, None, ADA)
    await world.restart()
    assert ((await world.account(ADA)).net, list(world.tables.by_key)) == (15_000, [f"c{CHANNEL}"])


async def test_a_move_that_cannot_be_paid_for_is_neither_hinted_nor_graded(world, stack):
    await world.set_balance(ADA, 100)
    stack("5 6 6 T 9 T")
    table = await world.solo(ADA, 100)
    values = hint(world.tables, table.key, ADA).values
    assert max(values, key=values.get) is Move.HIT
    await world.play(ADA, "hit stand")
    account = await world.account(ADA)
    assert (account.decisions, account.best_moves) == (2, 2)


async def test_what_a_seat_can_pay_for_follows_its_balance_and_outlasts_a_restart(world, stack):
    await world.set_balance(ADA, 100)
    stack("5 6 6 T")
    await world.solo(ADA, 100)
    await world.restart()
    table = world.tables.of_player(ADA)
    assert Move.DOUBLE not in table.choices(0)
    revision = table.revision
    await claims.daily(world.server, world.caller(ADA))
    assert (Move.DOUBLE in table.choices(0), table.revision) == (True, revision + 1)


async def test_no_seed_deals_again_after_a_backup_is_put_back(sqlite_url, clock, inline_worker, stack, tmp_path):
    database, backup = tmp_path / "blackjack.db", tmp_path / "copy.db"
    async with World(sqlite_url, clock) as world:
        await world.win(stack, ADA)
        stack("T 7 T T")
        await world.solo(BO, 100)
        await world.join(CY)
        states = [table.state for table in world.tables.by_key.values()]
        known = {state.seed for state in states} | {state.record.deal.seed for state in states if state.record}
    await clock.advance(1000)
    shutil.copy(database, backup)
    async with World(sqlite_url, clock) as world:
        assert world.tables.of_player(BO).state.record.deal.seed in known
        await world.play(BO, "stand")
    shutil.copy(backup, database)
    async with World(sqlite_url, clock) as world:
        assert await world.balance(BO) == 1000
        tables = [await world.solo(ADA), await world.solo(BO), await world.shared_round(CY)]
        assert not known & {table.state.record.deal.seed for table in tables}
        await world.assert_books_balance()


async def test_a_seat_that_leaves_after_answering_insurance_is_not_waited_for(world, stack):
    stack("T T A T T 7")
    table = await world.shared_round(ADA, BO)
    await world.play(ADA, "decline")
    await world.leave(ADA)
    await world.play(BO, "decline")
    assert list(table.waits.deadlines) == [1]


async def test_a_command_with_no_amount_leaves_a_placed_bet_alone_and_stakes_no_spectator(world, stack, clock):
    stack("T 7 T T")
    table = await world.join(ADA, 100)
    assert (await actions.bet_by_command(world.tables, world.caller(ADA), table.key, UsualBet())).amount == 0
    await clock.advance(15)
    await world.join(BO)
    assert [await world.balance(user) for user in (ADA, BO)] == [900, 1000]


async def test_a_seat_is_given_up_by_leaving_and_by_the_end_of_a_solo_hand(world, stack):
    await world.win(stack, ADA)
    await world.join(BO)
    await world.join(CY)
    await world.leave(BO)
    for user in (ADA, BO):
        with refused(NotSeated):
            await world.leave(user)


async def test_an_earlier_rounds_button_still_seats_a_newcomer(world, stack):
    stack("T 7 T T")
    table = await world.shared_round(ADA)
    await actions.bet_by_button(world.tables, world.caller(BO), table.key, BetOnButton(2000), 0)
    assert await world.balance(BO) == 980


async def test_a_bare_bet_goes_to_the_channels_table_only_while_that_is_open(world):
    table = await world.join(BO)
    assert actions.key_for_bets(world.tables, world.caller(ADA)) == table.key
    await world.leave(BO)
    assert actions.key_for_bets(world.tables, world.caller(ADA)) == f"u{ADA}"


async def test_bets_at_either_limit_are_offered(world):
    await world.set(default_bet=5)
    table = await world.join(BO)
    await actions.choose_bet(world.tables, world.caller(ADA), table.key, read_amount("500"))
    with refused(BetNotShown) as caught:
        await actions.bet_by_command(world.tables, world.caller(ADA), table.key, BetOnShow(500))
    assert caught.value.offers.amounts == (50_000, 500)
