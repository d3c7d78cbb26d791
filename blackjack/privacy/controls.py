"""A player's say over their own account: a break from play, and its deletion."""

from collections.abc import Callable
from typing import TypeVar

from blackjack.core.member import Caller
from blackjack.core.refusals import ServerBusy
from blackjack.privacy.refusals import CardsOut
from blackjack.tables.change import Dealer
from blackjack.tables.registry import Room
from blackjack.tables.stored import TableKind
from storage.book import Book

T = TypeVar("T")


async def change_user(room: Room, user_id: int, act: Callable[[Book, list[Dealer]], T], alone: bool = False) -> T:
    """One change to an account and to every table that knows of its user."""

    def act_on_all(book: Book, dealers: list[Dealer]) -> T:
        account = book.find(user_id)
        key = account.table_key if account else None
        if key is not None and all(dealer.table.key != key for dealer in dealers):
            raise ServerBusy
        return act(book, dealers)

    try:
        return await room.change(room.tables_knowing(user_id), [user_id], act_on_all, alone=alone)
    except ServerBusy:
        # The user sat down at another table while this change was waiting for its turn.
        return await room.change(room.tables_knowing(user_id), [user_id], act_on_all, alone=alone)


async def take_break(room: Room, caller: Caller, seconds: int) -> int:
    """Returns when it ends. A break can be made longer, but never shorter."""

    def act(book: Book, dealers: list[Dealer]) -> int:
        for dealer in dealers:
            dealer.leave(caller.user_id)
        account = book.account(caller.user_id, caller.name)
        account.break_until = max(account.break_until, int(book.now) + seconds)
        return account.break_until

    return await change_user(room, caller.user_id, act)


async def delete(room: Room, user_id: int) -> None:
    def act(book: Book, dealers: list[Dealer]) -> None:
        for dealer in dealers:
            if dealer.state.live and dealer.table.has_cards(user_id):
                raise CardsOut
            dealer.leave(user_id)
            dealer.forget(user_id)
        book.drop_table(TableKind.SOLO.key(user_id))
        book.erase(user_id)

    async with room.moderating:
        await change_user(room, user_id, act, alone=True)
