"""`/mod close-table`: ends the play in one channel."""

from blackjack.core.member import Caller
from blackjack.moderation.log import ActionKind, log_action
from blackjack.moderation.refusals import NoTable
from blackjack.tables.change import Dealer
from blackjack.tables.registry import Room
from storage.book import Book
from storage.rows import Action


async def close_tables(room: Room, moderator: Caller, channel_id: int, reason: str) -> Action:
    """Close the channel's shared table and tournament, and stand its solo hands."""

    def act(book: Book, dealers: list[Dealer]) -> Action:
        for dealer in dealers:
            dealer.call_off()
        return log_action(book, ActionKind.CLOSE_TABLE, moderator, reason, subject=str(channel_id))

    async with room.moderating:
        tables = [table for table in room.tables.values() if table.channel_id == channel_id and table.must_resume]
        if not tables:
            raise NoTable
        return await room.change(tables, (), act)
