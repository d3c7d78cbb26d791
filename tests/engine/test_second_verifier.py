"""docs/fairness.md is enough: a verifier that follows it agrees with the bot on what holds and what does not."""

import copy
import json
import random
import re
from collections import Counter
from typing import get_args

import pytest

from blackjack.engine.cards import DECK, VALUES
from blackjack.engine.hands import Move
from blackjack.engine.proof import (
    MalformedProofError,
    Proof,
    ProofMove,
    ProofSeat,
    alterations,
    prove,
    read_proof,
    write_proof,
)
from blackjack.engine.round import Deal, Round
from blackjack.engine.rules import CREDIT, MAX_DECKS, MAX_SEATS, MAX_SPLIT_HANDS, Rules
from blackjack.engine.shoe import full_shoe
from tests.support import verifier
from tests.support.process import ROOT

PAGE = (ROOT / "docs/fairness.md").read_text("utf-8")
SAMPLES = [json.loads(text) for text in re.findall(r"```json\n(.*?)```", PAGE, re.S)]
RULE_VALUES = {
    **{name: get_args(kind) for name, kind in Rules.__annotations__.items()},
    **{name: (True, False) for name, kind in Rules.__annotations__.items() if kind is bool},
    "decks": range(1, MAX_DECKS + 1),
    "max_hands": range(1, MAX_SPLIT_HANDS + 1),
}
FORCED = [Move.STAND_ALL, Move.WITHDRAW]


def verdicts(proof):
    """Whether it holds for the bot, and for the verifier that follows the page."""
    try:
        for_the_bot = alterations(read_proof(json.dumps(proof).encode())) == []
    except MalformedProofError:
        for_the_bot = False
    try:
        verifier.verify(proof)
    except verifier.FalseProofError:
        return for_the_bot, False
    return for_the_bot, True


def random_deal(rng):
    rules = Rules(**{name: rng.choice(values) for name, values in RULE_VALUES.items()})
    bets = tuple(rng.randint(1, 999) * CREDIT for _ in range(rng.randint(1, MAX_SEATS)))
    public = ",".join(str(rng.getrandbits(60)) for _ in bets)
    # A lasting shoe with few values left brings resplits, and soon runs out.
    values = {1, *rng.sample(range(2, 11), rng.choice([1, 2, 9]))}
    left = bytes(card for card in full_shoe(rules.decks) if VALUES[card] in values and rng.random() < 0.8)
    return Deal(rules, bets, rng.randbytes(32), public, None if rules.shuffle_every_round else left)


def random_moves(rng, deal):
    round_, moves = Round(deal), []
    while not round_.over:
        seat = rng.randrange(len(deal.bets))
        choices = FORCED if rng.random() < 0.04 else round_.legal(seat)
        if choices:
            move = Move.SPLIT if Move.SPLIT in choices and rng.random() < 0.7 else rng.choice(choices)
            round_.apply(seat, move)
            moves.append((seat, move))
    return moves


def proof_of(deal, moves):
    round_ = Round.replay(deal, moves)
    return json.loads(write_proof(prove(1, deal, moves, [round_.payout(seat).net for seat in range(len(deal.bets))])))


def rarities(round_, moves):
    hands = [hand for seat in round_.seats for hand in seat.hands]
    peeked = round_.shoe.refills == 0 and not moves and sorted(VALUES[card] for card in round_.dealer) == [1, 10]
    found = {
        "a peek under a ten": peeked and VALUES[round_.dealer[0]] == 10,
        "a peek with insurance off": peeked and VALUES[round_.dealer[0]] == 1,
        "insurance won": any(wager.net(round_.dealer) > 0 for seat in round_.seats for wager in seat.side_wagers),
        "aces split again": any(len(seat.hands) > 2 and VALUES[seat.hands[0].cards[0]] == 1 for seat in round_.seats),
        "21 on a split": any(hand.from_split and hand.total == 21 and len(hand.cards) == 2 for hand in hands),
        "a hand left with one card": any(len(hand.cards) == 1 for hand in hands),
        "a refill": round_.shoe.refills > 0,
    }
    return Counter({name: int(happened) for name, happened in found.items()})


def test_the_page_explains_every_field_rule_and_move():
    rows = dict(re.findall(r"^\| `(\w+)` \|(.*)", PAGE, re.M))
    fields = [name for struct in (Proof, ProofSeat, Rules) for name in struct.__struct_fields__]
    assert [name for name in [*fields, *Move] if name not in rows] == []
    assert all(f"`{name}`" in rows["moves"] for name in ProofMove.__struct_fields__)
    for name in ("blackjack_pays", "double_on"):
        assert tuple(re.findall(r"`(.+?)`", rows[name])) == RULE_VALUES[name]


def test_the_pages_samples_hold_and_one_has_a_split_and_insurance():
    assert [verdicts(proof) for proof in SAMPLES] == [(True, True)] * 2
    assert {"split", "insure"} <= {step["move"] for step in SAMPLES[1]["moves"]}


def test_hex_digits_may_be_capitals():
    proof = SAMPLES[0]
    assert verdicts(proof | {name: proof[name].upper() for name in ("seed", "commitment")}) == (True, True)


def test_released_proofs_hold():
    files = (ROOT / "tests/released/1.0.0/proofs").glob("*.json")
    assert {verdicts(json.loads(file.read_bytes())) for file in files} == {(True, True)}


def test_both_agree_on_random_rounds_move_by_move():
    rng, seen = random.Random(1), Counter()
    for _ in range(1500):
        deal = random_deal(rng)
        moves = random_moves(rng, deal)
        proof = proof_of(deal, moves)
        assert verdicts(proof) == (True, True)
        round_, replay = Round(deal), verifier.Replay(proof)
        for seat, move in moves:
            for other in range(len(deal.bets)):
                assert replay.legal(other) == {*round_.legal(other), *FORCED}
            round_.apply(seat, move)
            replay.apply(seat, move)
        left = None if deal.rules.shuffle_every_round else round_.shoe.remainder()
        assert replay.next_shoe() == [(left or full_shoe(deal.rules.decks)).count(card) for card in DECK]
        seen.update(rarities(round_, moves))
    assert min(seen.values()) >= 5, seen


def alter_a_rule(rng, proof):
    name = rng.choice(list(RULE_VALUES))
    proof["rules"][name] = rng.choice(RULE_VALUES[name])


def add_a_move(rng, proof):
    step = {"seat": rng.randrange(MAX_SEATS), "move": rng.choice(list(Move))}
    proof["moves"].insert(rng.randint(0, len(proof["moves"])), step)


def swap_or_drop_moves(rng, proof):
    place = rng.randint(0, len(proof["moves"]))
    pair = proof["moves"][place : place + 2]
    proof["moves"][place : place + 2] = rng.choice([pair[::-1], pair[1:]])


def alter_a_bet(rng, proof):
    rng.choice(proof["seats"])["bet"] += rng.choice([1, CREDIT, -999 * CREDIT])


def alter_the_shoe(rng, proof):
    proof["shoe"][rng.choice(DECK)] += rng.choice([-1, 0, 1])


@pytest.mark.parametrize("alter", [alter_a_rule, add_a_move, swap_or_drop_moves, alter_a_bet, alter_the_shoe])
def test_both_agree_on_altered_proofs(alter):
    """Some changes make no difference to a round, so those proofs still hold."""
    rng, seen = random.Random(2), set()
    for _ in range(100):
        deal = random_deal(rng)
        proof = proof_of(deal, random_moves(rng, deal))
        for _ in range(4):
            altered = copy.deepcopy(proof)
            alter(rng, altered)
            seen.add(verdicts(altered))
    assert seen == {(True, True), (False, False)}
