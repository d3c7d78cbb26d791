"""Looking at an account without changing it."""

from blackjack.core.server import Server
from storage.rows import Account


async def account_of(server: Server, user_id: int) -> Account:
    """The account as it would be on its next use. Looking stores nothing."""
    return await server.dry_run([user_id], lambda book: book.open_account(user_id))
