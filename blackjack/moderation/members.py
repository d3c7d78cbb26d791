"""Actions on one member: a reset, an adjustment, a ban and its lifting."""

from blackjack.core.member import Member
from blackjack.core.server import Server
from blackjack.moderation.log import ActionKind, action_key, log_action
from blackjack.moderation.refusals import AccountDeleted, AlreadyBanned, BalanceLimit, NotBanned, TakesTooMuch
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_user
from blackjack.tables.registry import Tables
from blackjack.text.amounts import TypedAmount, hundredths_of
from blackjack.wallets.limits import MAX_GRANT
from blackjack.wallets.reasons import EntryReason
from blackjack.wallets.refusals import BadAmount, SeasonEnding
from storage.book import Book
from storage.rows import Action


async def reset(tables: Tables, moderator: Member, member: Member, reason: str) -> Action:
    """Withdraw any open hand, then set the starting credits."""

    def act(book: Book, changes: list[TableChange]) -> Action:
        _refuse_if_erased(book, member)
        for change in changes:
            change.seating.withdraw(change, member.user_id)
        account = book.open_account(member.user_id, member.name)
        start = book.terms.starting_balance
        action = log_action(book, ActionKind.RESET, moderator, reason, member, before=account.balance, after=start)
        book.post_undoable(account, EntryReason.RESET, action_key(action.number), start - account.balance, unmark=True)
        return action

    async with tables.server.moderating:
        return await change_user(tables, member.user_id, act)


async def adjust(server: Server, moderator: Member, member: Member, typed: TypedAmount, reason: str) -> Action:
    def act(book: Book) -> Action:
        _refuse_if_erased(book, member)
        account = book.open_account(member.user_id, member.name)
        before, amount = account.balance, hundredths_of(typed, account.balance)
        if not amount:
            raise BadAmount
        if account.season != book.server_row.season:
            raise SeasonEnding
        if before + amount < 0:
            raise TakesTooMuch(name=member.name, balance=before)
        if amount > 0 and before + amount > MAX_GRANT:
            raise BalanceLimit(highest=MAX_GRANT)
        action = log_action(book, ActionKind.ADJUST, moderator, reason, member, before=before, after=before + amount)
        book.post_undoable(account, EntryReason.ADJUST, action_key(action.number), amount)
        return action

    async with server.moderating:
        return await server.commit([member.user_id], act)


def _refuse_if_erased(book: Book, member: Member) -> None:
    if book.is_erased(member.user_id):
        raise AccountDeleted(name=member.name)


def apply_ban(book: Book, changes: list[TableChange], member: Member, banned: bool) -> bool:
    """Returns whether anything changed. A dealt hand stands and is settled."""
    if banned:
        for change in changes:
            change.seating.expel(change, member.user_id)
    return book.set_banned(member.user_id, member.name, banned) != banned


async def set_banned(tables: Tables, moderator: Member, member: Member, banned: bool, reason: str) -> Action:
    def act(book: Book, changes: list[TableChange]) -> Action:
        if not apply_ban(book, changes, member, banned):
            raise AlreadyBanned(name=member.name) if banned else NotBanned(name=member.name)
        kind = ActionKind.BAN if banned else ActionKind.UNBAN
        return log_action(book, kind, moderator, reason, member, target_digest=book.digest(member.user_id))

    async with tables.server.moderating:
        return await change_user(tables, member.user_id, act)
