from blackjack.engine.hands import Move
from blackjack.tables.actions import moves
from blackjack.tables.phases import Phase
from blackjack.tables.refusals import (
    CardComing,
)
from tests.support.world import ADA, cards, refused


async def test_the_payout_is_stored_before_the_dealer_is_shown(world, stack, clock):
    stack("T 2 9 3 4 5 4")
    table = await world.solo(ADA, 100)
    assert table.reveal.dealer_cards == 1
    await moves.move(world.tables, table.key, ADA, Move.STAND)
    assert await world.balance(ADA) == 1100
    shown = []
    for _ in range(4):
        shown.append((table.reveal.dealer_cards, table.phase))
        await clock.advance(0.75)
    assert shown == [(2, Phase.DEALER), (3, Phase.DEALER), (4, Phase.DEALER), (5, Phase.RESULTS)]


async def test_a_split_hand_cannot_move_until_its_card_is_shown(world, stack, clock):
    stack("8S 6 8H T 3S")
    table = await world.solo(ADA)
    await moves.move(world.tables, table.key, ADA, Move.SPLIT)
    assert cards(table.reveal.seat(table.round, 0).hands[0].cards) == "8S"
    with refused(CardComing):
        await moves.move(world.tables, table.key, ADA, Move.HIT)
    await clock.advance(0.75)
    assert (cards(table.reveal.seat(table.round, 0).hands[0].cards), list(table.waits.deadlines)) == ("8S 3S", [0])
