"""Setting one's own daily limits, and looking at them. `wallets/own_limits.py` keeps play to them."""

from blackjack.core.member import Caller
from blackjack.core.server import Server
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_user
from blackjack.tables.registry import Tables
from blackjack.tables.stakes.credits import return_bet_past_limits
from blackjack.text.amounts import Exact, TypedAmount
from blackjack.wallets.limits import MAX_GRANT
from blackjack.wallets.own_limits import OwnLimits, choose_limits, own_limits
from blackjack.wallets.refusals import BadLimit
from storage.book import Book

MAX_HANDS_LIMIT = 100_000


async def limits_of(server: Server, user_id: int) -> OwnLimits:
    return await server.dry_run([user_id], lambda book: own_limits(book, book.open_account(user_id)))


async def set_limits(
    tables: Tables, caller: Caller, loss: TypedAmount | None, hands: int | None
) -> tuple[OwnLimits, int]:
    """0 lifts a limit, and None leaves it. Also returns the bet, not yet dealt, that had to be given back, or 0."""
    most_lost = None if loss is None else _amount_of(loss)

    def act(book: Book, changes: list[TableChange]) -> tuple[OwnLimits, int]:
        account = book.open_account(caller.user_id, caller.name)
        choose_limits(book, account, most_lost, hands)
        for_credits = [change for change in changes if change.stakes.are_credits]
        returned = sum([return_bet_past_limits(change, caller.user_id) for change in for_credits])
        return own_limits(book, account), returned

    return await change_user(tables, caller.user_id, act)


def _amount_of(loss: TypedAmount) -> int:
    """A share, such as `half`, is refused, since a limit does not follow the balance."""
    if not isinstance(loss, Exact) or not 0 <= loss.hundredths <= MAX_GRANT:
        raise BadLimit(highest=MAX_GRANT)
    return loss.hundredths
