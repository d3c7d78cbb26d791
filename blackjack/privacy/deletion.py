"""The deletion of one's account. Only a keyed hash stays, with any ban, break and cooldown."""

from blackjack.privacy.refusals import CardsOut
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_user
from blackjack.tables.registry import Tables
from blackjack.tables.stored import TableKind
from storage.book import Book


async def delete(tables: Tables, user_id: int) -> None:
    def act(book: Book, changes: list[TableChange]) -> None:
        for change in changes:
            if change.unpaid_seat(user_id) is not None:
                raise CardsOut
            change.seating.leave(change, user_id)
            change.seating.forget(change, user_id)
        book.drop_table(TableKind.SOLO.key(user_id))
        book.erase(user_id)

    async with tables.server.moderating:
        await change_user(tables, user_id, act, alone=True)
