"""`verify`: replays a proof."""

from pathlib import Path

from blackjack.config import Config, SetupError
from blackjack.engine.proof import MAX_PROOF_BYTES, MalformedProofError, alterations, read_proof
from blackjack.engine.rules import CREDIT


def verify(_config: Config, file: Path) -> None:
    try:
        with file.open("rb") as opened:
            proof = read_proof(opened.read(MAX_PROOF_BYTES + 1))
    except OSError as error:
        raise SetupError(f"Cannot read {file} ({error.strerror}). Check the path.") from None
    except MalformedProofError as error:
        raise SetupError(f"{file} is not a proof: {error}. Download it again from /verify.") from None
    if found := alterations(proof):
        raise SetupError("\n".join([f"The proof of round {proof.round} does not hold.", *found]))
    print(f"The proof of round {proof.round} holds: the cards and payouts follow from the seed and the moves.")
    print(f"Dealer: {' '.join(proof.dealer)}")
    for index, seat in enumerate(proof.seats):
        hands = " / ".join(" ".join(hand) for hand in seat.hands)
        print(f"Seat {index}: {hands}, bet {seat.bet // CREDIT}, net {seat.net / CREDIT:+.2f}")
    print(f"Check that the table showed the seal {proof.commitment[:32]}, and that these were its rules and cards.")
