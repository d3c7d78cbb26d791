"""A player's record: hands, wins and winnings, and with those the leaderboards."""

from blackjack.core.feats import Feat, award
from blackjack.core.settled import SettledRound
from blackjack.engine.payout import Outcome
from storage.book import Book
from storage.rows import Account


def record_results(book: Book, settled: SettledRound) -> None:
    for holder in settled.seats:
        account = book.account_in(holder.season, holder.user_id)
        if not settled.for_credits:
            account.tournament_hands += 1
            continue
        book.count_winnings(account, holder.payout.net)
        for hand in holder.payout.hands:
            account.hands += 1
            if hand.net > 0:
                account.wins += 1
            elif hand.outcome is Outcome.PUSH:
                account.pushes += 1
        if holder.seat.hands[0].natural:
            account.naturals += 1


def record_tournament_win(account: Account) -> None:
    account.tournaments_won += 1
    award(account, Feat.TOURNAMENT_WON)
