"""The caps that a player puts on their own day: on what they lose, and on the rounds that they play.

The day's play is always counted, so a cap that is set at noon takes in the morning. Wins offset losses.
"""

from msgspec import Struct
from msgspec.structs import astuple, replace

from blackjack.core.settled import SettledRound
from blackjack.wallets.refusals import HandsLimitReached, LossLimitReached, OverHandsLimit, OverLossLimit
from storage.book import Book
from storage.rows import DAY_SECONDS, Account

NO_LIMIT = 0


class Cap(Struct, frozen=True):
    """One limit. A tighter choice acts at once, and a looser one a day later."""

    chosen: int
    old: int
    old_until: int

    def is_loosening(self, now: float) -> bool:
        return now < self.old_until

    def in_force(self, now: float) -> int:
        return self.old if self.is_loosening(now) else self.chosen

    def changed_to(self, limit: int, now: float) -> "Cap":
        if not _is_looser(limit, than=self.in_force(now)):
            return Cap(limit, NO_LIMIT, 0)
        if self.is_loosening(now) and not _is_looser(limit, than=self.chosen):
            # They are already waiting for at least this much, so the wait does not start again.
            return Cap(limit, self.old, self.old_until)
        return Cap(limit, self.in_force(now), int(now) + DAY_SECONDS)


class OwnLimits(Struct, frozen=True):
    """A player's two caps at one moment, with the play that counts against them."""

    loss: Cap
    hands: Cap
    net_today: int
    rounds_today: int
    at_stake: int
    now: float
    day_ends_at: int

    @property
    def left_to_stake(self) -> int | None:
        """What could be staked on top of all that is at stake, and lost with it, within the cap. None without one."""
        limit = self.loss.in_force(self.now)
        return max(limit + self.net_today - self.at_stake, 0) if limit else None

    @property
    def rounds_left(self) -> int | None:
        """None without a cap. A round in play is not counted yet."""
        limit = self.hands.in_force(self.now)
        return max(limit - self.rounds_today, 0) if limit else None


def _is_looser(limit: int, than: int) -> bool:
    return than != NO_LIMIT and (limit == NO_LIMIT or limit > than)


def own_limits(book: Book, account: Account) -> OwnLimits:
    has_played_today = account.played_on_day == book.today.number
    return OwnLimits(
        loss=Cap(account.loss_limit, account.old_loss_limit, account.old_loss_limit_until),
        hands=Cap(account.hands_limit, account.old_hands_limit, account.old_hands_limit_until),
        net_today=account.day_net if has_played_today else 0,
        rounds_today=account.day_rounds if has_played_today else 0,
        at_stake=account.held,
        now=book.now,
        day_ends_at=book.today.ends_at,
    )


def choose_limits(book: Book, account: Account, loss: int | None, hands: int | None) -> None:
    """None leaves a limit as it is."""
    limits = own_limits(book, account)
    if loss is not None:
        cap = limits.loss.changed_to(loss, book.now)
        account.loss_limit, account.old_loss_limit, account.old_loss_limit_until = astuple(cap)
    if hands is not None:
        cap = limits.hands.changed_to(hands, book.now)
        account.hands_limit, account.old_hands_limit, account.old_hands_limit_until = astuple(cap)


# Keeping to them


def allows(book: Book, account: Account, stake: int, rounds: int = 0) -> bool:
    if not (account.loss_limit or account.old_loss_limit or account.hands_limit or account.old_hands_limit):
        return True
    limits = own_limits(book, account)
    to_stake, to_play = limits.left_to_stake, limits.rounds_left
    return (to_stake is None or stake <= to_stake) and (to_play is None or rounds <= to_play)


def would_allow_again(book: Book, account: Account, stake: int, rounds: int) -> bool:
    """For a stake that is already held."""
    return allows(book, replace(account, held=account.held - stake), stake, rounds)


def require_may_bet(book: Book, account: Account, smallest_bet: int, rounds_in_play: int) -> None:
    """Refuse someone whose limits have ended their day."""
    if not allows(book, account, stake=0, rounds=rounds_in_play + 1):
        raise HandsLimitReached(count=own_limits(book, account).hands.in_force(book.now), until=book.today.ends_at)
    if not account.held and not allows(book, account, smallest_bet):
        raise LossLimitReached(limit=own_limits(book, account).loss.in_force(book.now), until=book.today.ends_at)


def require_allowed(book: Book, account: Account, stake: int, rounds: int = 0) -> None:
    if allows(book, account, stake, rounds):
        return
    limits, until = own_limits(book, account), book.today.ends_at
    if allows(book, account, stake):
        raise OverHandsLimit(left=limits.rounds_left or 0, until=until)
    raise OverLossLimit(limit=limits.loss.in_force(book.now), left=limits.left_to_stake or 0, until=until)


# Counting the day's play


def count_play(book: Book, account: Account, net: int, rounds: int = 0) -> None:
    if account.played_on_day != book.today.number:
        account.played_on_day, account.day_net, account.day_rounds = book.today.number, 0, 0
    account.day_net += net
    account.day_rounds += rounds


def record_play(book: Book, settled: SettledRound) -> None:
    for seat in settled.seats:
        net = seat.payout.net if settled.for_credits else 0
        count_play(book, book.account_in(seat.season, seat.user_id), net, rounds=1)
