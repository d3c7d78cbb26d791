"""What a player has learnt, spot by spot. A spot that they miss is weak until they have got it right three times."""

from blackjack.core.server import Server
from blackjack.engine.hands import Move
from blackjack.odds.situations import Situation
from blackjack.odds.spots import Spot
from storage.book import Book
from storage.rows import Lesson

ANSWERS_TO_MEND = 3

Owed = dict[Spot, int]
"""The right answers that each spot still takes. At 0 it is learnt, and one that is missing is new."""


async def owed_by(server: Server, user_id: int) -> Owed:
    return {Spot.from_key(lesson.spot): lesson.owed for lesson in await server.queries.lessons(server.id, user_id)}


def set_owed(book: Book, user_id: int, spot: Spot, owed: int) -> None:
    book.save(Lesson(user_id, book.server_row.server_id, spot.key, int(book.now), owed))


def note_miss(book: Book, user_id: int, situation: Situation, move: Move | None) -> None:
    """No move means a hint. Whoever plays the spot's usual move on a hand that is an exception knows the spot."""
    if move is None or move is not situation.usual:
        set_owed(book, user_id, situation.spot, ANSWERS_TO_MEND)
