"""What moderators do. Each action is stored with its effect, in one transaction, and most can be undone."""

from blackjack.core.member import Caller
from blackjack.moderation.log import ActionKind, action_key, log_action
from blackjack.moderation.refusals import AccountDeleted, AlreadyBanned, BalanceLimit, NotBanned, TakesTooMuch
from blackjack.privacy.controls import change_user
from blackjack.tables.change import Dealer
from blackjack.tables.registry import Room
from blackjack.text.numbers import read_amount
from blackjack.wallets.limits import MAX_GRANT
from blackjack.wallets.reasons import Reason
from blackjack.wallets.refusals import BadAmount, SeasonEnding
from storage.book import Book
from storage.rows import Action


async def reset(room: Room, moderator: Caller, member: Caller, reason: str) -> Action:
    """Withdraw any open hand, then set the starting credits."""

    def act(book: Book, dealers: list[Dealer]) -> Action:
        _refuse_if_erased(book, member)
        for dealer in dealers:
            dealer.withdraw(member.user_id)
        account = book.account(member.user_id, member.name)
        start = book.terms.starting_balance
        action = log_action(book, ActionKind.RESET, moderator, reason, member, before=account.balance, after=start)
        book.post_undoable(account, Reason.RESET, action_key(action.number), start - account.balance, unmark=True)
        return action

    async with room.moderating:
        return await change_user(room, member.user_id, act)


async def adjust(room: Room, moderator: Caller, member: Caller, text: str, reason: str) -> Action:
    def act(book: Book) -> Action:
        _refuse_if_erased(book, member)
        account = book.account(member.user_id, member.name)
        before, amount = account.balance, read_amount(text, account.balance)
        if not amount:
            raise BadAmount
        if account.season != book.server.season:
            raise SeasonEnding
        if before + amount < 0:
            raise TakesTooMuch(name=member.name, balance=before)
        if amount > 0 and before + amount > MAX_GRANT:
            raise BalanceLimit(highest=MAX_GRANT)
        action = log_action(book, ActionKind.ADJUST, moderator, reason, member, before=before, after=before + amount)
        book.post_undoable(account, Reason.ADJUST, action_key(action.number), amount)
        return action

    async with room.moderating:
        return await room.run([member.user_id], act)


def _refuse_if_erased(book: Book, member: Caller) -> None:
    if book.is_erased(member.user_id):
        raise AccountDeleted(name=member.name)


def apply_ban(book: Book, dealers: list[Dealer], member: Caller, banned: bool) -> bool:
    """Returns whether anything changed. A dealt hand stands and is settled."""
    for dealer in dealers if banned else ():
        dealer.expel(member.user_id)
    return book.set_banned(member.user_id, member.name, banned) != banned


async def set_banned(room: Room, moderator: Caller, member: Caller, banned: bool, reason: str) -> Action:
    def act(book: Book, dealers: list[Dealer]) -> Action:
        if not apply_ban(book, dealers, member, banned):
            raise AlreadyBanned(name=member.name) if banned else NotBanned(name=member.name)
        kind = ActionKind.BAN if banned else ActionKind.UNBAN
        return log_action(book, kind, moderator, reason, member, target_digest=book.digest(member.user_id))

    async with room.moderating:
        return await change_user(room, member.user_id, act)
