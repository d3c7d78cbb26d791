import json
import re
from collections import Counter

import pytest

from blackjack.engine.cards import NAMES
from blackjack.engine.hands import Move
from blackjack.engine.proof import MalformedProofError, alterations, prove, read_proof, write_proof
from blackjack.engine.round import Deal, Round
from blackjack.engine.rules import Rules
from blackjack.engine.shoe import Shoe, commitment, full_shoe
from tests.support import verifier
from tests.support.process import ROOT

SEED = bytes(range(32))


def shoe(decks, seed=SEED, public="1", cards=None):
    cards = cards or full_shoe(decks)
    return Shoe(decks, cards, seed, public, cards)


@pytest.mark.parametrize("decks", range(1, 9))
def test_a_whole_shoe_and_its_refill_are_drawn_as_the_manual_says(decks):
    for public in map(str, range(20)):
        bots, documented = shoe(decks, public=public), verifier.Shoe(SEED, public, [decks] * 52, decks)
        for _ in range(52 * decks + 60):
            assert NAMES[bots.draw()] == documented.draw()


def test_the_manuals_vectors_hold():
    page = (ROOT / "docs/fairness.md").read_text("utf-8")
    vectors = re.findall(r"\| (\d) \| `([\d,]+)` \| `([\w ]+)` \|", page)
    assert len(vectors) == 3
    assert commitment(SEED) in page
    for decks, public, names in vectors:
        drawing = shoe(int(decks), public=public)
        assert [NAMES[drawing.draw()] for _ in names.split()] == names.split()


def test_every_card_is_equally_likely_at_every_place():
    rounds, places = 26_000, [Counter() for _ in range(20)]
    for number in range(rounds):
        drawing = shoe(4, public=str(number))
        for counts in places:
            counts[drawing.draw()] += 1
    for counts in places:
        chi_squared = sum((counts[card] - rounds / 52) ** 2 / (rounds / 52) for card in range(52))
        # With 51 degrees of freedom, a fair draw leaves this range about once in 5,000 times.
        assert 21.5 < chi_squared < 97.3


def test_an_empty_shoe_takes_the_discards_and_then_a_fresh_deck():
    drawing = shoe(1, cards=bytes([0, 5]))
    drawn = [drawing.draw() for _ in range(104)]
    assert (sorted(drawn[:2]), sorted(drawn[:52]), sorted(drawn[52:])) == ([0, 5], [*range(52)], [*range(52)])
    assert drawing.remainder() is None


def test_a_lasting_shoe_is_shuffled_under_a_quarter():
    assert shoe(1, cards=bytes(range(13))).remainder() == bytes(range(13))
    assert shoe(1, cards=bytes(range(12))).remainder() is None


@pytest.fixture
def proof():
    deal, moves = Deal(Rules(), (2500, 1000), SEED, "11,22"), [(0, Move.STAND), (1, Move.STAND)]
    round_ = Round.replay(deal, moves)
    return json.loads(write_proof(prove(7, deal, moves, [round_.payout(seat).net for seat in (0, 1)])))


@pytest.mark.parametrize(
    ("alter", "named"),
    [
        (lambda p: p.update(seed="0" * 64), "seed"),
        (lambda p: p.update(commitment="0" * 64), "commitment"),
        (lambda p: p.update(public="11,23"), "public string"),
        (lambda p: p["shoe"].__setitem__(0, 3), "shoe"),
        (lambda p: p["rules"].update(decks=6), "rules"),
        (lambda p: p["moves"].pop(), "moves"),
        (lambda p: p["moves"].append({"seat": 0, "move": "hit"}), "Move 3"),
        (lambda p: p["dealer"].append("AS"), "dealer's cards"),
        (lambda p: p["seats"][1]["hands"][0].reverse(), "cards of seat 1"),
        (lambda p: p["seats"][0].update(net=1), "payout or bet of seat 0"),
    ],
)
def test_a_proof_names_what_was_altered(proof, alter, named):
    assert alterations(read_proof(json.dumps(proof).encode("utf-8-sig"))) == []
    alter(proof)
    [found] = alterations(read_proof(json.dumps(proof).encode()))
    assert named in found


@pytest.mark.parametrize("data", [b"", b"[]", b"{}", b"\xff\xfe{", b"[" * 100_000, b" " * 200_000])
def test_other_files_are_not_proofs(data):
    with pytest.raises(MalformedProofError):
        read_proof(data)


@pytest.mark.parametrize("change", [{"algorithm": 2}, {"seed": "zz"}, {"seats": []}, {"shoe": [99] * 52}, {"x": 1}])
def test_a_proof_out_of_bounds_is_refused(proof, change):
    with pytest.raises(MalformedProofError):
        read_proof(json.dumps(proof | change).encode())
