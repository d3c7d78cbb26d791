from blackjack.ui.table_frames import TableFrames
from tests.support.wire import ADA, SERVER


async def test_a_frame_that_is_still_to_be_sent_keeps_its_own_buttons(wire, stack, clock):
    stack("2 9 3 T 4")
    message = await wire.deal()
    tables = wire.bot.servers.tables_of(SERVER)
    frames = TableFrames(tables.of_player(ADA), wire.bot.context, tables.server, is_resumed=False)
    waiting = frames.next_frame()["view"]
    as_drawn = waiting.to_components()
    await clock.advance(1)
    await wire.click(ADA, message, "Hit")
    assert frames.next_frame()["view"].to_components() != as_drawn
    assert waiting.to_components() == as_drawn
