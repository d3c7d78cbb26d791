"""A break from play, which nobody can lift."""

from blackjack.core.member import Caller
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_user
from blackjack.tables.registry import Tables
from storage.book import Book


async def take_break(tables: Tables, caller: Caller, seconds: int) -> int:
    """Returns when it ends. A break can be made longer, but never shorter."""

    def act(book: Book, changes: list[TableChange]) -> int:
        for change in changes:
            change.seating.leave(change, caller.user_id)
        account = book.open_account(caller.user_id, caller.name)
        account.break_until = max(account.break_until, int(book.now) + seconds)
        return account.break_until

    return await change_user(tables, caller.user_id, act)
