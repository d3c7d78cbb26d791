"""A player's record: hands, wins and winnings, and with those the leaderboards."""

from blackjack.core.settled import SettledRound
from blackjack.engine.payout import Outcome
from storage.book import Book


def record_results(book: Book, settled: SettledRound) -> None:
    if not settled.for_credits:
        return
    for holder in settled.seats:
        account = book.account_in(holder.season, holder.user_id)
        book.count_winnings(account, holder.payout.net)
        for hand in holder.payout.hands:
            account.hands += 1
            if hand.net > 0:
                account.wins += 1
            elif hand.outcome is Outcome.PUSH:
                account.pushes += 1
        if holder.seat.hands[0].natural:
            account.naturals += 1
