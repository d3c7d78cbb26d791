"""The daily challenge: the same ten situations for a whole server, and one attempt at them for each member.

They are drawn from a secret, random seed when the day's first player asks, and stored with their rules and values.
So nobody can know them beforehand, and neither a restart nor a change of rules alters them.
"""

import math
import secrets
from random import Random

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from blackjack.core.feats import NO_FEATS, Feat, award
from blackjack.core.member import Caller
from blackjack.core.server import Server
from blackjack.engine.hands import Move
from blackjack.engine.rules import CREDIT
from blackjack.learning.advice import advise
from blackjack.learning.lessons import note_miss
from blackjack.learning.practice import Verdict
from blackjack.learning.refusals import AttemptUsed, ChallengeOver
from blackjack.odds.puzzles import PUZZLES, deal_puzzles
from blackjack.odds.situations import Situation
from blackjack.wallets.refusals import Banned, SeasonEnding
from storage.book import Book
from storage.rows import Account, ChallengeRow

FULL_POINTS = 100
PERFECT_SCORE = PUZZLES * FULL_POINTS
CHALLENGE_BET = 1000 * CREDIT
"""What a move is priced on. It is large, so that guessing does not keep nearly all the points."""
_SERVERS_KEPT = 500


class Attempt(Struct, frozen=True):
    """One member's way through one day's challenge."""

    day: int
    ends_at: int
    moves: tuple[Move, ...]
    was_shared: bool
    situations: tuple[Situation, ...] = ()

    @property
    def is_finished(self) -> bool:
        return len(self.moves) == PUZZLES

    @property
    def points(self) -> list[int]:
        """For each answer so far."""
        return [points_for(situation, move) for situation, move in zip(self.situations, self.moves, strict=False)]


def points_for(situation: Situation, move: Move) -> int:
    """A point for each credit that is not given away. The cost is rounded up, so only the best move keeps them all."""
    return max(FULL_POINTS - math.ceil(situation.cost_of(move) * CHALLENGE_BET / CREDIT), 0)


class Challenges:
    """Serves each server's challenge, and keeps those in use in memory."""

    def __init__(self) -> None:
        self._dealt: dict[tuple[int, int], tuple[Situation, ...]] = {}

    async def attempt(self, server: Server, user_id: int, day: int | None = None) -> Attempt:
        """Looking stores nothing about the member. A button names the `day` that it was drawn on."""
        found = await server.dry_run([user_id], lambda book: _attempt_of(book, book.open_account(user_id), day))
        return replace(found, situations=await self._situations(server, found.day))

    async def answer(self, server: Server, caller: Caller, day: int, index: int, move: Move) -> tuple[Attempt, Verdict]:
        """Only the first answer to a situation counts. Any other gets the verdict on that one."""
        situations = await self._stored(server, day)

        def store(book: Book) -> tuple[Attempt, Feat]:
            account = book.open_account(caller.user_id, caller.name)
            attempt = replace(_attempt_of(book, account, day), situations=situations)
            if not situations or index > len(attempt.moves):
                raise ChallengeOver
            if index < len(attempt.moves):
                return attempt, NO_FEATS
            attempt = replace(attempt, moves=(*attempt.moves, move))
            return attempt, _record_answer(book, account, attempt)

        attempt, feats = await server.commit([caller.user_id], store)
        return attempt, Verdict(advise(situations[index], CHALLENGE_BET), attempt.moves[index], feats)

    async def share(self, server: Server, user_id: int, day: int) -> Attempt:
        """Mark a finished attempt as shared, and return it as it was before."""

        def mark(book: Book) -> Attempt:
            account = book.open_account(user_id)
            attempt = _attempt_of(book, account, day)
            if not attempt.is_finished:
                raise ChallengeOver
            account.shared_challenge = True
            return attempt

        situations = await self._stored(server, day)
        return replace(await server.commit([user_id], mark), situations=situations)

    async def _situations(self, server: Server, day: int) -> tuple[Situation, ...]:
        if stored := await self._stored(server, day):
            return stored
        odds = await server.runtime.odds.wait_for(server.settings.rules)
        dealt = msgspec.json.encode(deal_puzzles(odds, Random(secrets.randbits(256))))
        await server.commit((), lambda book: book.save(ChallengeRow(server.id, day, int(book.now), dealt)))
        # Someone else may have dealt it at the same moment, and the first to be stored stands.
        return await self._stored(server, day)

    async def _stored(self, server: Server, day: int) -> tuple[Situation, ...]:
        """Empty if that day's is not dealt yet, or no longer kept."""
        key = server.id, day
        if key not in self._dealt and (row := await server.queries.challenge(server.id, day)):
            self._dealt[key] = msgspec.json.decode(row.situations, type=tuple[Situation, ...])
            if len(self._dealt) > _SERVERS_KEPT:
                del self._dealt[next(iter(self._dealt))]
        return self._dealt.get(key, ())


def _attempt_of(book: Book, account: Account, day: int | None) -> Attempt:
    today = book.today
    if account.banned:
        raise Banned
    if day not in (None, today.number):
        raise ChallengeOver
    if account.challenge_day != today.number:
        return Attempt(today.number, today.ends_at, moves=(), was_shared=False)
    if not account.challenge_moves:
        # A deletion erased the answers, and kept the day.
        raise AttemptUsed(until=today.ends_at)
    moves = tuple(map(Move, account.challenge_moves.split()))
    return Attempt(today.number, today.ends_at, moves, account.shared_challenge)


def _record_answer(book: Book, account: Account, attempt: Attempt) -> Feat:
    """The attempt's last answer is the new one. Returns any feat that it earns."""
    if account.season != book.server_row.season:
        raise SeasonEnding
    account.challenge_day, account.challenge_moves = attempt.day, " ".join(attempt.moves)
    account.shared_challenge = False
    points = attempt.points
    book.count_challenge_points(account, points[-1])
    if points[-1] < FULL_POINTS:
        note_miss(book, account.user_id, attempt.situations[len(points) - 1], attempt.moves[-1])
    return award(account, Feat.PERFECT_CHALLENGE if sum(points) == PERFECT_SCORE else NO_FEATS)
