"""What is stored of a table and of a finished round. A change here must still read what is already stored."""

import secrets
import zlib
from enum import StrEnum

import msgspec
from msgspec import Struct, field

from blackjack.core.settings import BetLimits
from blackjack.engine.hands import Move
from blackjack.engine.round import Deal, IllegalMoveError, Round
from blackjack.engine.rules import CREDIT, MAX_SEATS
from blackjack.engine.shoe import SEED_BYTES

STARTING_CHIPS = 1000 * CREDIT
MIN_CHIP_BET = 10 * CREDIT
CHIP_LIMITS = BetLimits(MIN_CHIP_BET, 500 * CREDIT, MIN_CHIP_BET)


class TableKind(StrEnum):
    SOLO = "u"
    SHARED = "c"
    TOURNAMENT = "t"

    def key(self, owner_id: int) -> str:
        """A solo table belongs to a user, and the other kinds to a channel."""
        return f"{self.value}{owner_id}"


class Player(Struct, frozen=True, omit_defaults=True):
    user_id: int
    name: str
    bet: int = 0
    """Staked on the next round."""
    interaction_id: int = 0
    """Of the interaction that placed that bet."""
    usual_bet: int = 0
    played_last: bool = False
    missed: int = 0
    chips: int = 0
    prize: int = 0


class SeatHolder(Struct, frozen=True, omit_defaults=True):
    """Who holds a seat of the round."""

    user_id: int
    name: str
    balance: int = 0
    decisions: int = 0
    best_moves: int = 0
    mistakes: float = 0.0
    """What the seat's moves gave away against the best ones, in hundredths."""


class RecordedMove(Struct, frozen=True, array_like=True):
    seat: int
    move: Move
    after_seconds: float
    timed_out: bool


class RoundRecord(Struct, frozen=True):
    """A round, with nobody's name or id."""

    number: int
    at: int
    kind: TableKind
    in_order: bool
    deal: Deal
    moves: tuple[RecordedMove, ...] = ()
    nets: tuple[int, ...] = ()
    """What each seat won or lost; empty until the round is settled."""

    def replay(self) -> Round:
        return Round.replay(self.deal, ((played.seat, played.move) for played in self.moves))


class Stage(StrEnum):
    LOBBY = "lobby"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class Tournament(Struct, frozen=True):
    buy_in: int
    hands: int
    gift_day: int
    stage: Stage = Stage.LOBBY
    played: int = 0
    forfeits: tuple[int, ...] = ()
    """Users who left after the start. Their buy-ins stay in the pot."""
    places: int = MAX_SEATS
    """How many entrants the gift cap has room for."""
    paid_on: dict[int, int] = {}
    """The day against whose gift cap each user's buy-in counts. It is `gift_day` for anyone who is missing."""

    @property
    def refundable(self) -> list[int]:
        """Those who forfeited, and get their buy-in back if it is called off."""
        return [user_id for user_id in self.forfeits if user_id]


def new_seed() -> bytes:
    return secrets.token_bytes(SEED_BYTES)


class TableState(Struct):
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    """With `version`, makes the keys of this table's ledger entries."""
    version: int = 0
    rounds: int = 0
    message_id: int = 0
    seed: bytes = field(default_factory=new_seed)
    """Of the next round."""
    shoe: bytes | None = None
    players: dict[int, Player] = {}
    record: RoundRecord | None = None
    seated: tuple[SeatHolder, ...] = ()
    tournament: Tournament | None = None
    open: bool = False
    era: str = ""
    """The database's when this was stored. If that has changed since, the seeds here may have been revealed."""

    @property
    def live(self) -> bool:
        """Cards are out."""
        return self.record is not None and not self.record.nets

    @property
    def round_number(self) -> int:
        return self.record.number if self.record else 0

    @property
    def all_in(self) -> bool:
        """Everyone whom the next deal waits for has bet. A new table waits for nobody, but for its clock."""
        players = self.players.values()
        if self.tournament:
            running = self.tournament.stage is Stage.RUNNING
            return running and all(player.bet or player.chips < MIN_CHIP_BET for player in players)
        regulars = [player for player in players if player.played_last]
        return bool(regulars) and all(player.bet for player in regulars)

    def must_resume(self, kind: TableKind) -> bool:
        """Only a solo table between rounds has nothing that waits on a timer."""
        return self.live or (self.open and kind is not TableKind.SOLO)

    def seat_of(self, user_id: int) -> int | None:
        for index, seated in enumerate(self.seated):
            if seated.user_id == user_id:
                return index
        return None

    def free_chips(self, played: Round, index: int) -> int:
        """Chips change hands at settlement, so a tournament's seat can stake what it has not staked yet."""
        return self.players[self.seated[index].user_id].chips - played.seats[index].staked

    def user_ids(self) -> set[int]:
        """Everyone whom the table knows of."""
        forfeits = self.tournament.forfeits if self.tournament else ()
        return {*self.players, *[seated.user_id for seated in self.seated], *forfeits} - {0}

    def stakes(self, played: Round | None) -> dict[int, int]:
        """What the ledger should be holding here for each user."""
        if self.tournament:
            return dict.fromkeys(self.players, self.tournament.buy_in) if self.open else {}
        stakes = {user_id: player.bet for user_id, player in self.players.items() if player.bet}
        if played and self.live:
            for seated, seat in zip(self.seated, played.seats, strict=True):
                if not seat.withdrawn:
                    stakes[seated.user_id] = stakes.get(seated.user_id, 0) + seat.staked
        return stakes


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
        return state, state.record.replay() if state.record else None
    except (msgspec.DecodeError, IllegalMoveError, TypeError) as error:
        raise ValueError(str(error)) from error
