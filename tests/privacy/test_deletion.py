import asyncio

from blackjack.moderation import members
from blackjack.privacy import deletion
from blackjack.privacy.refusals import CardsOut
from blackjack.reports import history
from blackjack.text.amounts import read_amount
from blackjack.wallets.refusals import (
    Banned,
    CannotReceive,
    DailyClaimed,
)
from tests.support.world import ADA, BO, CY, DI, MOD, refused


async def test_deletion_leaves_only_a_hash_and_gains_nothing(world, stack):
    user = 987654321987654321
    await world.daily(user)
    await members.adjust(world.server, world.caller(MOD), world.caller(user), read_amount("5"), "a prize")
    await members.adjust(world.server, world.caller(user), world.caller(DI), read_amount("5"), "")
    stack("A 7 K T")
    await world.solo(user)
    stack("T T 7 9 9 T")
    await world.shared_round(user, BO)
    with refused(CardsOut):
        await deletion.delete(world.tables, user)
    await world.clock.advance(30)
    await deletion.delete(world.tables, user)

    with refused(DailyClaimed):
        await world.daily(user)
    with refused(CannotReceive):
        await world.give(CY, user, 5)
    await members.set_banned(world.tables, world.caller(MOD), world.caller(user), True, "")
    with refused(Banned):
        await world.solo(user)
    assert await world.balance(user) == 0
    assert str(user) not in await world.everything_stored()
    assert "a prize" in await world.everything_stored()
    assert (await history.past_round(world.server, 2, BO)).user_ids == [0, BO]


async def test_a_deletion_keeps_the_others_in_their_seats(world, stack):
    stack("T T 7 T T T")
    table = await world.shared_round(ADA, BO)
    await world.clock.advance(31)
    await deletion.delete(world.tables, ADA)
    assert [seated.user_id for seated in table.state.holders] == [0, BO]


async def test_only_ones_own_cards_hold_up_a_deletion(world, stack):
    stack("T 7 T T")
    table = await world.shared_round(ADA)
    await world.join(BO, 100)
    await deletion.delete(world.tables, BO)
    assert (list(table.state.players), table.state.round_is_unpaid) == ([ADA], True)


async def test_a_gift_just_behind_a_deletion_does_not_reach_the_account(world):
    await world.set_balance(ADA, 70)
    _, gift = await asyncio.gather(deletion.delete(world.tables, ADA), world.give(BO, ADA, 5), return_exceptions=True)
    assert (type(gift), await world.balance(BO)) == (CannotReceive, 1000)
