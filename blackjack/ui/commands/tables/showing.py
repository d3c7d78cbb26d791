"""How the handlers here answer with a table."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from blackjack.tables.actions import finding
from blackjack.tables.handle import TableHandle
from blackjack.tables.refusals import Stale
from blackjack.ui.delivery.publisher import Publisher
from blackjack.ui.payload import Payload
from blackjack.ui.request import Request
from blackjack.ui.screens.table import pointer
from blackjack.ui.table_frames import publisher_of


def publisher_for(request: Request, table: TableHandle) -> Publisher:
    return publisher_of(request.context, request.tables, table)


async def show(request: Request, table: TableHandle, move_down: bool = False) -> None:
    await publisher_for(request, table).show(request.reply, move_down)


async def bring(request: Request, table: TableHandle, sentence: str) -> None:
    """Bring a shared table to the bottom of the channel. If it has only just moved, say this and point to it."""

    def point() -> Payload:
        link = f"https://discord.com/channels/{request.server.id}/{table.channel_id}/{table.message_id}"
        return pointer(request.words, sentence, link)

    await publisher_for(request, table).bring(request.reply, point)


@asynccontextmanager
async def clicked_or_redrawn(request: Request, key: str) -> AsyncIterator[TableHandle]:
    """The table that a button names. A stale click, from a double tap or a crash, only redraws it."""
    table = await finding.clicked_table(request.tables, request.caller, key)
    try:
        yield table
    except Stale:
        if request.reply.table_message is None:
            raise
        await show(request, table)
