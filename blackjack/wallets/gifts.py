"""Gifts from one member to another, under the daily caps."""

import secrets

from blackjack.core.member import Caller
from blackjack.core.refusals import Refusal
from blackjack.tables.registry import Room
from blackjack.text.numbers import is_share, read_amount
from blackjack.wallets.claims import claimant
from blackjack.wallets.limits import (
    active_account,
    count_as_given,
    count_as_received,
    giveable,
    room_to_give,
    room_to_receive,
)
from blackjack.wallets.reasons import Reason
from blackjack.wallets.refusals import BadAmount, CannotReceive, GiftsOff, GiftToSelf, ReceiveCap
from storage.book import Book
from storage.rows import Account


async def give(room: Room, caller: Caller, to: Caller, text: str) -> int:
    economy = room.settings.economy
    if not economy.gifts or not economy.daily_give_limit:
        raise GiftsOff
    if to.user_id == caller.user_id:
        raise GiftToSelf
    key = f"gift:{secrets.token_hex(8)}"

    def transfer(book: Book) -> int:
        sender = claimant(room, book, caller)
        receiver = _receiver(book, to)
        receivable = room_to_receive(book, receiver, economy)
        amount = read_amount(text, giveable(sender))
        if amount is not None and is_share(text):
            # At least a hundredth, so that a refusal names the limit that was reached.
            amount = max(min(amount, receivable, room_to_give(book, sender, economy)), 1)
        if amount is None or amount <= 0:
            raise BadAmount
        count_as_given(book, sender, economy, amount)
        if amount > receivable:
            raise ReceiveCap(name=to.name, allowance=receivable, until=book.today.ends_at)
        count_as_received(book, receiver, amount)
        book.post(sender, Reason.GIFT_SENT, key, -amount)
        book.post(receiver, Reason.GIFT_RECEIVED, key, amount)
        return amount

    return await room.run([caller.user_id, to.user_id], transfer)


def _receiver(book: Book, to: Caller) -> Account:
    """Why someone cannot receive is their own business."""
    if not book.is_erased(to.user_id):
        try:
            return active_account(book, to.user_id, to.name)
        except Refusal:
            pass
    raise CannotReceive(name=to.name)
