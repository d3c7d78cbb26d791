"""Setting one's own daily limits, and looking at them. `wallets/own_limits.py` keeps play to them."""

from blackjack.core.member import Caller
from blackjack.core.server import Server
from blackjack.tables.change import TableChange
from blackjack.tables.commit import change_user
from blackjack.tables.registry import Tables
from blackjack.tables.seating.base import TakenBack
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
) -> tuple[OwnLimits, TakenBack | None]:
    """0 lifts a limit, and None leaves it. Also returns any stake that no longer fits, and so was given back."""
    most_lost = None if loss is None else _amount_of(loss)

    def act(book: Book, changes: list[TableChange]) -> tuple[OwnLimits, TakenBack | None]:
        account = book.open_account(caller.user_id, caller.name)
        choose_limits(book, account, most_lost, hands)
        taken_back = [change.seating.keep_to_own_limits(change, caller.user_id) for change in changes]
        return own_limits(book, account), next(filter(None, taken_back), None)

    return await change_user(tables, caller.user_id, act)


def _amount_of(loss: TypedAmount) -> int:
    """A share, such as `half`, is refused, since a limit does not follow the balance."""
    if not isinstance(loss, Exact) or not 0 <= loss.hundredths <= MAX_GRANT:
        raise BadLimit(highest=MAX_GRANT)
    return loss.hundredths
