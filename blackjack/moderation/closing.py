"""`/mod close-table`: ends the play in one channel."""

from blackjack.core.member import Member
from blackjack.moderation.log import ActionKind, log_action
from blackjack.moderation.refusals import NoTable
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_tables
from blackjack.tables.registry import Tables
from storage.book import Book
from storage.rows import Action


async def close_tables(tables: Tables, moderator: Member, channel_id: int, reason: str) -> Action:
    """Close the channel's shared table and tournament, and stand its solo hands."""

    def act(book: Book, changes: list[TableChange]) -> Action:
        for change in changes:
            change.seating.call_off(change)
        return log_action(book, ActionKind.CLOSE_TABLE, moderator, reason, subject=str(channel_id))

    async with tables.server.moderating:
        in_channel = tables.in_play(channel_id)
        if not in_channel:
            raise NoTable
        return await change_tables(tables, in_channel, (), act)
