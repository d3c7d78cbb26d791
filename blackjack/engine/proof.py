"""A finished round as a file that anyone can replay. A proof is outside input, so every part is bounded."""

from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from blackjack.engine.cards import DECK, NAMES, Card
from blackjack.engine.hands import Move
from blackjack.engine.round import Deal, IllegalMoveError, Round
from blackjack.engine.rules import CREDIT, MAX_DECKS, MAX_SEATS, MAX_SPLIT_HANDS, Rules
from blackjack.engine.shoe import commitment, full_shoe

MAX_PROOF_BYTES = 128 * 1024

_Hex = Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{64}\Z")]
_Cards = Annotated[list[Annotated[str, Meta(pattern=r"^[A2-9TJQK][SHDC]\Z")]], Meta(max_length=32)]
_Count = Annotated[int, Meta(ge=0, le=MAX_DECKS)]


class MalformedProofError(Exception):
    pass


class ProofMove(Struct, forbid_unknown_fields=True):
    seat: Annotated[int, Meta(ge=0, lt=MAX_SEATS)]
    move: Move


class ProofSeat(Struct, forbid_unknown_fields=True):
    bet: Annotated[int, Meta(gt=0, le=10**15, multiple_of=CREDIT)]
    hands: Annotated[list[_Cards], Meta(max_length=MAX_SPLIT_HANDS)]
    net: int


class Proof(Struct, forbid_unknown_fields=True):
    algorithm: Literal[1]
    round: int
    commitment: _Hex
    seed: _Hex
    public: Annotated[str, Meta(pattern=r"^[ -~]*\Z", max_length=400)]
    rules: Rules
    shoe: Annotated[list[_Count], Meta(min_length=len(DECK), max_length=len(DECK))]
    moves: Annotated[list[ProofMove], Meta(max_length=1000)]
    dealer: _Cards
    seats: Annotated[list[ProofSeat], Meta(min_length=1, max_length=MAX_SEATS)]


def prove(number: int, deal: Deal, moves: Sequence[tuple[int, Move]], nets: Sequence[int]) -> Proof:
    """`nets` are what the ledger paid, so that checking the proof checks the payouts too."""
    round_ = Round.replay(deal, moves)
    return Proof(
        algorithm=deal.algorithm,
        round=number,
        commitment=commitment(deal.seed),
        seed=deal.seed.hex(),
        public=deal.public,
        rules=deal.rules,
        shoe=[deal.cards.count(card) for card in DECK],
        moves=[ProofMove(seat, move) for seat, move in moves],
        dealer=_names(round_.dealer),
        seats=[
            ProofSeat(bet, [_names(hand.cards) for hand in seat.hands], net)
            for bet, seat, net in zip(deal.bets, round_.seats, nets, strict=True)
        ],
    )


def write_proof(proof: Proof) -> bytes:
    return msgspec.json.format(msgspec.json.encode(proof), indent=1)


def read_proof(data: bytes) -> Proof:
    if len(data) > MAX_PROOF_BYTES:
        raise MalformedProofError(f"it is larger than {MAX_PROOF_BYTES // 1024} KiB")
    try:
        return msgspec.json.decode(data.decode("utf-8-sig"), type=Proof)
    except UnicodeDecodeError:
        raise MalformedProofError("it is not UTF-8 text") from None
    except msgspec.DecodeError as error:
        raise MalformedProofError(ascii(str(error))[1:-1][:200]) from None


def alterations(proof: Proof) -> list[str]:
    """Replay a proof, and name each part that does not follow from the rest."""
    seed = bytes.fromhex(proof.seed)
    if commitment(seed) != proof.commitment.lower():
        return ["The seed does not match the commitment: one of the two was altered."]
    rules = proof.rules
    cards = bytes(card for card in DECK for _ in range(proof.shoe[card]))
    if max(proof.shoe) > rules.decks or (rules.shuffle_every_round and cards != full_shoe(rules.decks)):
        return ["The shoe does not hold the cards that the rules call for: one of the two was altered."]
    round_ = Round(Deal(rules, tuple(seat.bet for seat in proof.seats), seed, proof.public, cards))
    dealt = _names(round_.dealer[:2])
    firsts = [NAMES[seat.hands[0].cards[0]] for seat in round_.seats]
    claimed = [seat.hands[0][0] if seat.hands and seat.hands[0] else "" for seat in proof.seats]
    if dealt != proof.dealer[:2] and firsts != claimed:
        return ["The deal does not follow from the seed: the public string, shoe or cards were altered."]
    for number, step in enumerate(proof.moves, 1):
        try:
            round_.apply(step.seat, step.move)
        except IllegalMoveError:
            return [f"Move {number} ({step.move}) was not possible: the moves or the rules were altered."]
    if not round_.over:
        return ["The moves stop before the round ends: the moves were altered."]
    return _differences(proof, round_)


def _differences(proof: Proof, round_: Round) -> list[str]:
    found = []
    if (dealer := _names(round_.dealer)) != proof.dealer:
        found.append(f"The dealer's cards were altered: the seed and moves give {' '.join(dealer)}.")
    for index, seat in enumerate(proof.seats):
        hands = [_names(hand.cards) for hand in round_.seats[index].hands]
        if hands != seat.hands:
            cards = " / ".join(" ".join(hand) for hand in hands)
            found.append(f"The cards of seat {index} were altered: the seed and moves give {cards}.")
        if (net := round_.payout(index).net) != seat.net:
            found.append(f"The payout or bet of seat {index} was altered: the rules give a net of {net}.")
    return found


def _names(cards: Sequence[Card]) -> list[str]:
    return [NAMES[card] for card in cards]
