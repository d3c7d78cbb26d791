"""A player's balance, hand by hand, and its chart."""

from itertools import accumulate

from blackjack.core.server import Server
from blackjack.engine.rules import CREDIT
from blackjack.wallets.reasons import EntryReason
from blackjack.worker import jobs
from blackjack.worker.pool import WorkerError
from storage.rows import Account

_ENTRIES_READ = 1000
"""The latest, which hold some 450 hands. So a long history costs no more than a short one."""


async def balance_by_hand(server: Server, account: Account) -> list[tuple[int, int]]:
    """The balance before those rounds and after each, by the number of hands played. A stake counts as still owned."""
    latest = range(account.entries - _ENTRIES_READ + 1, account.entries + 1)
    entries = await server.queries.entries(server.id, account.user_id, latest)
    held = account.held - sum([entry.held for entry in entries])
    hands, splits = [0], 0
    worths: list[int] = []
    for entry in entries:
        held += entry.held
        if entry.reason == EntryReason.SPLIT:
            splits += 1
        elif entry.reason == EntryReason.PAYOUT:
            worth = entry.balance + held
            if not worths:
                worths.append(worth - entry.amount - entry.held)
            worths.append(worth)
            hands.append(1 + splits)
        if entry.round:
            splits = 0
    earlier = account.hands - sum(hands)
    return [(earlier + played, worth) for played, worth in zip(accumulate(hands), worths, strict=False)]


async def balance_chart(server: Server, account: Account, title: str) -> bytes | None:
    """None if there is nothing to draw, or if the worker is too busy."""
    points = [(hand, balance / CREDIT) for hand, balance in await balance_by_hand(server, account)]
    if not points:
        return None
    try:
        return await server.runtime.worker.run(jobs.draw_balances, points, title, keep_warm=True)
    except WorkerError:
        return None
