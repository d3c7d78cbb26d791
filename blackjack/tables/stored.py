"""What is stored of a table and of a finished round. A change here must still read what is already stored."""

import secrets
import zlib
from enum import StrEnum

import msgspec
from msgspec import Struct, field

from blackjack.core.settled import Slip
from blackjack.engine.hands import Move
from blackjack.engine.round import Deal, IllegalMoveError, Round
from blackjack.engine.rules import MAX_SEATS
from blackjack.engine.shoe import SEED_BYTES


class TableKind(StrEnum):
    """Its value begins a table's key. `kinds.py` says how each kind plays."""

    SOLO = "u"
    SHARED = "c"
    TOURNAMENT = "t"

    @classmethod
    def of(cls, key: str) -> "TableKind":
        return cls(key[0])

    def key(self, owner_id: int) -> str:
        """A solo table belongs to a user, and the other kinds to a channel."""
        return f"{self.value}{owner_id}"


class Player(Struct, frozen=True, omit_defaults=True):
    """Someone who sits at the table, whether or not they have cards."""

    user_id: int
    name: str
    bet: int = 0
    """What they have staked on the next round."""
    interaction_id: int = 0
    """The id of the interaction that placed that bet. It goes into the next deal's public string."""
    usual_bet: int = 0
    played_last: bool = False
    missed: int = 0
    """How many rounds in a row were dealt without them."""
    sits_out: bool = False
    """The last round left them unable to place the smallest bet, so the next deal does not wait for them."""
    chips: int = 0
    prize: int = 0


class SeatHolder(Struct, frozen=True, omit_defaults=True):
    """Who was dealt a seat of the round, and how well they have played it. A deleted user's id is 0."""

    user_id: int
    name: str
    balance: int = 0
    """Their credits once the round was paid."""
    decisions: int = 0
    best_moves: int = 0
    """Those of the decisions that were best, and made without a hint."""
    mistakes: float = 0.0
    """What the seat's moves gave away against the best ones, in hundredths."""
    slips: tuple[Slip, ...] = ()
    made_close_call: bool = False
    stood_low_rightly: bool = False
    """Whether one of their best moves was to stand on 16 or less."""
    was_hinted: bool = False
    """Whether they have had a hint for the move that they are to make."""
    feats: int = 0
    """The bits of those that this round was the first to earn them."""


class RecordedMove(Struct, frozen=True, array_like=True):
    seat: int
    move: Move
    after_seconds: float
    timed_out: bool


class RoundRecord(Struct, frozen=True, omit_defaults=True):
    """All that it takes to replay a round. It has nobody's name or id."""

    number: int
    at: int
    kind: TableKind
    in_order: bool
    deal: Deal
    moves: tuple[RecordedMove, ...] = ()
    nets: tuple[int, ...] = ()
    """What each seat won or lost. It is empty until the round is settled."""
    private: bool = False
    """Whether it was played in private, so that other members cannot look it up."""

    def replay(self) -> Round:
        return Round.replay(self.deal, [(recorded.seat, recorded.move) for recorded in self.moves])


class Stage(StrEnum):
    LOBBY = "lobby"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Tournament(Struct, frozen=True):
    """A tournament's terms, and how far it has got. Its entrants are the table's players."""

    buy_in: int
    hands: int
    opened_on: int = field(name="gift_day")
    stage: Stage = Stage.LOBBY
    hands_played: int = field(default=0, name="played")
    forfeits: tuple[int, ...] = ()
    """Users who left after the start. Their buy-ins stay in the pot. One who was since deleted or reset is 0."""
    most_entrants: int = field(default=MAX_SEATS, name="places")
    """How many the gift cap allows, since any of them may win the whole pot."""
    paid_on: dict[int, int] = {}
    """The day on which each user paid. A table stored by 1.0.0 lacks it, and there `opened_on` stands in."""
    rematch_buy_in: int = 0
    """Once it has finished: the same buy-in, or less if the gift caps would then keep one of its entrants out."""

    @property
    def refundable(self) -> list[int]:
        """Those who forfeited, and get their buy-in back if it is called off."""
        return [user_id for user_id in self.forfeits if user_id]


def new_seed() -> bytes:
    return secrets.token_bytes(SEED_BYTES)


class TableState(Struct):
    """All of a table that outlives a restart."""

    id: str = field(default_factory=lambda: secrets.token_hex(6))
    """It is new each time that the table opens. With `version`, it makes the keys of the table's ledger entries."""
    version: int = 0
    rounds: int = 0
    message_id: int = 0
    seed: bytes = field(default_factory=new_seed)
    """The secret from which the next round will be dealt."""
    shoe: bytes | None = None
    players: dict[int, Player] = {}
    record: RoundRecord | None = None
    """The round in play, or else the last one."""
    holders: tuple[SeatHolder, ...] = field(default=(), name="seated")
    """One for each seat of that round."""
    tournament: Tournament | None = None
    open: bool = False
    private: bool = False
    """Whether its one player has asked that nobody else see it."""
    era: str = ""
    """The database's era when this was stored. If a backup was restored since, the seeds here may be known."""

    @property
    def round_is_unpaid(self) -> bool:
        """Whether cards are out, and not yet paid."""
        return self.record is not None and not self.record.nets

    @property
    def round_number(self) -> int:
        return self.record.number if self.record else 0

    def seat_of(self, user_id: int) -> int | None:
        for index, holder in enumerate(self.holders):
            if holder.user_id == user_id:
                return index
        return None

    def user_ids(self) -> set[int]:
        """Everyone whom the table knows of."""
        forfeits = self.tournament.forfeits if self.tournament else ()
        return {*self.players, *[holder.user_id for holder in self.holders], *forfeits} - {0}


_encode = msgspec.json.Encoder().encode
_decode_table = msgspec.json.Decoder(TableState).decode
decode_record = msgspec.json.Decoder(RoundRecord).decode


def encode_record(record: RoundRecord) -> bytes:
    return _encode(record)


def encode_table(state: TableState) -> bytes:
    """With a checksum, since a damaged seed would still replay, as other cards."""
    body = _encode(state)
    return b"%08x%b" % (zlib.crc32(body), body)


def decode_table(data: bytes) -> tuple[TableState, Round | None]:
    """Raises ValueError if the table is damaged."""
    try:
        if int(data[:8], 16) != zlib.crc32(data[8:]):
            raise ValueError("wrong checksum")
        state = _decode_table(data[8:])
        round_ = state.record.replay() if state.record else None
        if round_ and round_.over == state.round_is_unpaid:
            raise ValueError("its round does not replay to where it stood")
        return state, round_
    except (msgspec.DecodeError, IllegalMoveError, TypeError) as error:
        raise ValueError(str(error)) from error
