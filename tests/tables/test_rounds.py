import pytest

from blackjack.engine.hands import Move
from blackjack.moderation import closing, members
from blackjack.tables.actions import moves
from blackjack.tables.phases import Phase
from blackjack.tables.refusals import (
    TableFull,
)
from blackjack.wallets import claims
from blackjack.wallets.refusals import Short
from tests.support.world import ADA, BO, CHANNEL, CY, DI, MOD, refused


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
    await moves.move(world.tables, table.key, BO, Move.STAND)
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
