"""Looking back: a wallet's entries, finished rounds and their proofs, statistics and leaderboards."""

from msgspec import Struct

from blackjack.engine.cards import Card
from blackjack.engine.hands import Hand
from blackjack.engine.proof import Proof, prove
from blackjack.reports.refusals import NoRound, NoRoundYet
from blackjack.tables.registry import DIRECT_MESSAGES, Room
from blackjack.tables.stored import RoundRecord, decode_record
from storage.rows import Account, Entry, RoundRow

PAGE_SIZE = 10
_CHART_POINTS = 240


class Line(Struct, frozen=True):
    entry: Entry
    hands: tuple[Hand, ...] = ()
    dealer: tuple[Card, ...] | None = None
    """None unless the entry ended a round that is finished and still stored."""
    record: RoundRecord | None = None
    seat: int = 0


class PastRound(Struct, frozen=True):
    record: RoundRecord
    user_ids: list[int]

    @classmethod
    def of(cls, row: RoundRow) -> "PastRound":
        return cls(decode_record(row.record), [int(user) for user in row.players.strip(",").split(",")])

    def proof(self) -> Proof:
        record = self.record
        return prove(record.number, record.deal, [(m.seat, m.move) for m in record.moves], record.nets)


async def lines(room: Room, user_id: int, sequences: range) -> list[Line]:
    records = room.house.records
    entries = await records.entries(room.server_id, user_id, sequences)
    rows = await records.rounds(room.server_id, [entry.round for entry in entries if entry.round])
    rounds = {row.number: PastRound.of(row) for row in rows}
    found = []
    for entry in entries:
        past = rounds.get(entry.round or 0)
        if past and user_id in past.user_ids:
            played, seat = past.record.replay(), past.user_ids.index(user_id)
            found.append(Line(entry, played.seats[seat].hands, played.dealer, past.record, seat))
        else:
            found.append(Line(entry))
    return found


async def page_of_lines(room: Room, user_id: int, page: int) -> tuple[list[Line], bool]:
    """Newest first, and whether there are older ones."""
    records = room.house.records
    account = await records.account(room.server_id, user_id)
    if account and account.season < (await records.server(room.server_id)).season:
        # A wallet gets its entry for a new season when it is next used.
        account = await room.run([user_id], lambda book: None if book.is_erased(user_id) else book.account(user_id))
    last = (account.entries if account else 0) - (page - 1) * PAGE_SIZE
    found = await lines(room, user_id, range(last - PAGE_SIZE + 1, last + 1))
    return found[::-1], last > PAGE_SIZE


async def past_round(room: Room, number: int | None, user_id: int) -> PastRound:
    """A finished round; by default the user's latest. A live round is never among them."""
    records = room.house.records
    number = number or await records.last_round(room.server_id, user_id)
    if number is None:
        raise NoRoundYet
    for row in await records.rounds(room.server_id, [number]):
        past = PastRound.of(row)
        if room.server_id != DIRECT_MESSAGES or user_id in past.user_ids:
            return past
    raise NoRound(number=number)


async def balance_over_time(room: Room, account: Account) -> list[tuple[int, int]]:
    """Evenly sampled, so a long history costs no more than a short one. Stakes are left out."""
    step = (account.entries // _CHART_POINTS) | 1
    sequences = range(account.entries % step or step, account.entries + 1, step)
    entries = await room.house.records.entries(room.server_id, account.user_id, sequences)
    return [(entry.at, entry.balance + max(entry.held, 0)) for entry in entries if entry.held <= 0 or step > 1]
