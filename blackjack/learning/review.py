"""A player's mistakes at the tables: keeping the latest, and finding those that cost most."""

import msgspec
from msgspec import Struct

from blackjack.core.server import Server
from blackjack.core.settled import SettledRound
from blackjack.engine.hands import Move
from blackjack.engine.rules import Rules
from blackjack.learning.advice import Advice, advise
from blackjack.learning.lessons import note_miss
from blackjack.odds.situations import Situation
from storage.book import Book
from storage.rows import DAY_SECONDS, Mistake

MISTAKES_KEPT = 100
RECENT_DAYS = 30
_PAGE_SIZE = 3

read_situation = msgspec.json.Decoder(Situation).decode


class Habit(Struct):
    """One mistake, with all its repeats: the same wrong move at the same spot, where the same move was best."""

    situation: Situation
    """This and the next three are those of the latest time."""
    move: Move
    bet: int
    round: int
    is_learnt: bool
    times: int = 0
    cost: float = 0.0
    """What all of them gave away on average, in hundredths."""


class Review(Struct, frozen=True):
    """One page of a player's habits, costliest first. Those that they have since learnt come last."""

    habits: list[tuple[Habit, Advice]]
    page: int
    has_more: bool
    mistakes: int
    cost: int
    rules: Rules
    """The server's, which may have changed since a mistake."""


def record_slips(book: Book, settled: SettledRound) -> None:
    for holder in settled.seats:
        for slip in holder.slips:
            if slip.situation is None:
                continue
            note_miss(book, holder.user_id, slip.situation, slip.move)
            if slip.move is None:
                continue
            account = book.account_in(holder.season, holder.user_id)
            mistake = Mistake(
                user_id=account.user_id,
                server_id=account.server_id,
                slot=account.mistakes % MISTAKES_KEPT,
                at=int(book.now),
                round=settled.number,
                spot=slip.situation.spot.key,
                move=slip.move.value,
                bet=holder.bet,
                situation=msgspec.json.encode(slip.situation),
            )
            book.save(mistake)
            account.mistakes += 1


async def review(server: Server, user_id: int, page: int) -> Review:
    since = server.clock.now() - RECENT_DAYS * DAY_SECONDS
    mistakes = await server.queries.mistakes(server.id, user_id, since)
    habits = sorted(_habits(mistakes), key=lambda habit: (habit.is_learnt, -habit.cost))
    from_here = habits[(page - 1) * _PAGE_SIZE :]
    shown = [(habit, advise(habit.situation, habit.bet)) for habit in from_here[:_PAGE_SIZE]]
    cost = round(sum([habit.cost for habit in habits]))
    return Review(shown, page, len(from_here) > _PAGE_SIZE, len(mistakes), cost, server.settings.rules)


def _habits(mistakes: list[tuple[Mistake, int | None]]) -> list[Habit]:
    habits: dict[tuple[str, Move, Move], Habit] = {}
    for mistake, owed in reversed(mistakes):
        situation, move = read_situation(mistake.situation), Move(mistake.move)
        latest = Habit(situation, move, mistake.bet, mistake.round, is_learnt=owed == 0)
        habit = habits.setdefault((mistake.spot, move, situation.best), latest)
        habit.times += 1
        habit.cost += situation.cost_of(move) * mistake.bet
    return list(habits.values())
