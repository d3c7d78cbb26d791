"""A player's say over their own account: a break from play, a copy of their data, and its deletion."""

from collections.abc import AsyncIterator, Callable
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict

from blackjack.engine.cards import NAMES
from blackjack.play import history
from blackjack.play.dealer import Dealer
from blackjack.play.refusals import Refusal, Why
from blackjack.play.room import Room
from blackjack.play.state import Caller, Kind
from storage.book import Book

T = TypeVar("T")

_ENTRIES_PER_READ = 500
_ENTRIES_PER_FILE = 20_000


async def change_user(room: Room, user_id: int, act: Callable[[Book, list[Dealer]], T], alone: bool = False) -> T:
    """One change to an account and to every table that knows of its user."""

    def act_on_all(book: Book, dealers: list[Dealer]) -> T:
        key = book.account(user_id).table_key if book.has_account(user_id) else None
        if key is not None and all(dealer.table.key != key for dealer in dealers):
            raise Refusal(Why.SERVER_BUSY)
        return act(book, dealers)

    try:
        return await room.change(room.tables_knowing(user_id), [user_id], act_on_all, alone=alone)
    except Refusal as refusal:
        if refusal.why is not Why.SERVER_BUSY:
            raise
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
                raise Refusal(Why.CARDS_OUT)
            dealer.leave(user_id)
            dealer.forget(user_id)
        book.drop_table(Kind.SOLO.key(user_id))
        book.erase(user_id)

    async with room.moderating:
        await change_user(room, user_id, act, alone=True)


async def export(room: Room, user_id: int) -> AsyncIterator[bytes]:
    """All that this server stores about a user, as JSON files that each fit in a message."""
    records = room.house.records
    account = await records.account(room.server_id, user_id)
    if account is None:
        raise Refusal(Why.NO_ACCOUNT)
    actions = await records.actions(room.server_id, 0, 10_000, target_id=user_id)
    about = {
        "amounts": "hundredths of a credit",
        "times": "Unix seconds",
        "account": asdict(account) | {"user_id": str(user_id), "server_id": str(room.server_id)},
        "leaderboards": [_without_ids(row) for row in await records.board_rows_of(room.server_id, user_id)],
        "moderation": [_without_ids(action) for action in actions],
    }
    for start in range(1, account.entries + 1, _ENTRIES_PER_FILE):
        entries = []
        for first in range(start, min(start + _ENTRIES_PER_FILE, account.entries + 1), _ENTRIES_PER_READ):
            for line in await history.lines(room, user_id, range(first, first + _ENTRIES_PER_READ)):
                entries.append(_without_ids(line.entry) | _cards(line))
        yield msgspec.json.format(msgspec.json.encode(about | {"entries": entries}), indent=1)
        about = {}


def _without_ids(row: msgspec.Struct) -> dict[str, Any]:
    return {key: value for key, value in asdict(row).items() if not key.endswith("_id")}


def _cards(line: history.Line) -> dict[str, Any]:
    if line.dealer is None:
        return {}
    hands = [" ".join(NAMES[card] for card in hand.cards) for hand in line.hands]
    return {"hands": hands, "dealer": " ".join(NAMES[card] for card in line.dealer)}
