"""The feats that a round can earn. Those of the cards count in a tournament too."""

from collections.abc import Iterator

from blackjack.core.feats import Feat, award
from blackjack.core.settled import SettledRound, SettledSeat
from blackjack.engine.cards import ACE, NAMES, VALUES
from blackjack.engine.hands import Hand
from blackjack.engine.rules import MAX_SPLIT_HANDS
from storage.book import Book
from storage.rows import Account

_RUN_FOR_FEAT = 50
_BLACK_JACKS = ({"AS", "JS"}, {"AS", "JC"})
_BY_POINTS: dict[tuple[int, ...], Feat] = {(7, 7, 7): Feat.THREE_SEVENS, (6, 7, 8): Feat.SIX_SEVEN_EIGHT}


def record_feats(book: Book, settled: SettledRound) -> None:
    for holder in settled.seats:
        account = book.account_in(holder.season, holder.user_id)
        longest_run = _extend_run(account, holder)
        for feat in (*_of_cards(holder), *_of_decisions(holder, longest_run)):
            award(account, feat)


def _extend_run(account: Account, holder: SettledSeat) -> int:
    """Add the seat's decisions to the account's run of best moves. Returns the longest that it got."""
    slipped_at, longest = {slip.position for slip in holder.slips}, 0
    for position in range(holder.decisions):
        account.best_run = 0 if position in slipped_at else account.best_run + 1
        longest = max(longest, account.best_run)
    return longest


def _of_decisions(holder: SettledSeat, longest_run: int) -> Iterator[Feat]:
    if longest_run >= _RUN_FOR_FEAT:
        yield Feat.FIFTY_RUNNING
    if holder.made_close_call:
        yield Feat.CLOSE_CALL
    if holder.stood_low_rightly and holder.payout.net > 0:
        yield Feat.COOL_HEAD


def _of_cards(holder: SettledSeat) -> Iterator[Feat]:
    hands = holder.seat.hands
    on_21 = [hand for hand in hands if hand.total == 21]
    for hand in on_21:
        yield from _of_21(hand)
    if len([hand for hand in on_21 if hand.from_split and VALUES[hand.cards[0]] == ACE]) >= 2:
        yield Feat.TWIN_ACES
    if len(hands) == MAX_SPLIT_HANDS and all(result.net > 0 for result in holder.payout.hands):
        yield Feat.FOUR_HANDS


def _of_21(hand: Hand) -> Iterator[Feat]:
    if len(hand.cards) >= 5:
        yield Feat.FIVE_CARD_21
    if hand.natural and {NAMES[card] for card in hand.cards} in _BLACK_JACKS:
        yield Feat.BLACK_JACK
    if feat := _BY_POINTS.get(tuple(sorted([VALUES[card] for card in hand.cards]))):
        yield feat
