"""Gifts from one member to another, under the daily caps."""

import secrets

from blackjack.core.member import Caller, Member
from blackjack.core.refusals import Refusal
from blackjack.core.server import Server
from blackjack.text.amounts import TypedAmount, hundredths_of, may_be_fitted
from blackjack.wallets.limits import (
    active_account,
    allowance_to_give,
    allowance_to_receive,
    claimants_account,
    count_as_given,
    count_as_received,
    giveable,
)
from blackjack.wallets.reasons import EntryReason
from blackjack.wallets.refusals import BadAmount, CannotReceive, GiftsOff, GiftToSelf, ReceiveCap
from storage.book import Book
from storage.rows import Account


async def give(server: Server, caller: Caller, to: Member, typed: TypedAmount) -> int:
    economy = server.settings.economy
    if not economy.gifts or not economy.daily_give_limit:
        raise GiftsOff
    if to.user_id == caller.user_id:
        raise GiftToSelf
    key = f"gift:{secrets.token_hex(8)}"

    def transfer(book: Book) -> int:
        sender = claimants_account(server, book, caller)
        receiver = _receiver(book, to)
        receivable = allowance_to_receive(book, receiver, economy)
        amount = hundredths_of(typed, giveable(sender))
        if amount is not None and may_be_fitted(typed):
            # At least a hundredth, so that a refusal names the limit that was reached.
            amount = max(min(amount, receivable, allowance_to_give(book, sender, economy)), 1)
        if amount is None or amount <= 0:
            raise BadAmount
        count_as_given(book, sender, economy, amount)
        if amount > receivable:
            raise ReceiveCap(name=to.name, allowance=receivable, until=book.today.ends_at)
        count_as_received(book, receiver, amount)
        book.post(sender, EntryReason.GIFT_SENT, key, -amount)
        book.post(receiver, EntryReason.GIFT_RECEIVED, key, amount)
        return amount

    return await server.commit([caller.user_id, to.user_id], transfer)


def _receiver(book: Book, to: Member) -> Account:
    """Why someone cannot receive is their own business."""
    if not book.is_erased(to.user_id):
        try:
            return active_account(book, to.user_id, to.name)
        except Refusal:
            pass
    raise CannotReceive(name=to.name)
