from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blackjack.engine.cards import NAMES, score
from blackjack.engine.hands import Move
from blackjack.engine.round import Deal, IllegalMoveError, Round
from blackjack.engine.rules import Rules
from blackjack.engine.shoe import full_shoe
from tests.support.model.cards import net_of, total
from tests.support.world import cards

any_rules = st.builds(
    Rules,
    decks=st.integers(1, 8),
    blackjack_pays=st.sampled_from(["3:2", "6:5", "1:1", "2:1"]),
    double_on=st.sampled_from(["any", "9-11", "10-11"]),
    max_hands=st.integers(1, 4),
    **dict.fromkeys(
        [
            "hit_soft_17",
            "double_after_split",
            "resplit_aces",
            "surrender",
            "insurance",
            "shuffle_every_round",
        ],
        st.booleans(),
    ),
)


@pytest.fixture
def deal(stack):
    def deal(names, moves="", bet=100, **rules):
        stack(names)
        return Round.replay(Deal(Rules(**rules), (bet * 100,), b"seed", names), [(0, Move(m)) for m in moves.split()])

    return deal


@pytest.mark.parametrize(
    ("names", "moves", "bet", "net", "rules"),
    [
        ("A 7 A T A 6", "hit hit stand", 100, 100, {}),
        ("A 6 K 9", "", 100, 150, {}),
        ("A K K A", "", 100, 0, {}),
        ("K A Q K", "insure", 100, 0, {}),
        ("K A Q 8", "insure stand", 100, 50, {}),
        ("K A Q K", "decline", 100, -100, {}),
        ("A A K 5", "insure", 100, 100, {}),
        ("A 7 A T K 5", "split", 100, 0, {}),
        ("8 8 8 T 5 K T", "split hit stand", 100, -100, {}),
        ("T 6 6 T K", "hit", 100, -100, {}),
        ("A 6 K 9", "", 5, 7.5, {}),
        ("T T 6 9", "surrender", 5, -2.5, {}),
        ("A 6 K 9", "", 7, 8.4, {"blackjack_pays": "6:5"}),
        ("A 6 K 9", "", 7, 7, {"blackjack_pays": "1:1"}),
        ("A 6 K 9", "", 7, 14, {"blackjack_pays": "2:1"}),
        ("5 6 6 T 2 K", "double", 100, 200, {}),
        ("T 6 8 A 4", "stand", 100, 100, {}),
        ("T 6 8 A 4", "stand", 100, -100, {"hit_soft_17": True}),
        ("5 5 6 6 K K", "hit", 100, 0, {}),
        ("K A Q K", "", 100, -100, {"insurance": False}),
    ],
)
def test_a_round_pays(deal, names, moves, bet, net, rules):
    round_ = deal(names, moves, bet, **rules)
    assert round_.over
    assert round_.payout(0).net == round(net * 100)


def test_two_aces_and_a_ten_are_hard_twelve(deal):
    round_ = deal("A 7 A 9 T", "hit")
    hand = round_.seats[0].hands[0]
    assert (hand.total, hand.soft, round_.legal(0)) == (12, False, [Move.HIT, Move.STAND])


def test_the_dealers_cards_keep_their_order(deal):
    assert cards(deal("9S 4S 9H TS 6S", "stand").dealer) == "4S TS 6S"


@pytest.mark.parametrize(("names", "moves"), [("T 6 6 5 K", "hit"), ("T 6 6 5", "surrender"), ("A 6 K 5", "")])
def test_the_dealer_does_not_draw_with_no_hand_to_beat(deal, names, moves):
    round_ = deal(names, moves)
    assert round_.over
    assert len(round_.dealer) == 2


def test_a_bust_loses_though_the_dealer_busts_and_a_natural_beats_21(stack):
    for draw, nets in (("K", [-100, 100, 150]), ("5", [-100, -100, 150])):
        stack(f"T T A 6 6 9 K T K {draw}")
        round_ = Round.replay(Deal(Rules(), (100,) * 3, b"", draw), [(0, Move.HIT), (1, Move.STAND)])
        assert [round_.payout(seat).net for seat in range(3)] == nets


def test_split_hands_get_their_cards_one_step_at_a_time(deal):
    steps = deal("AS 7 AH T KS 5S").apply(0, Move.SPLIT)
    assert [[cards(hand.cards) for hand in seat.hands] for seat in steps] == [
        ["AS", "AH"],
        ["AS KS", "AH"],
        ["AS KS", "AH 5S"],
    ]


@pytest.mark.parametrize(
    ("names", "moves", "rules", "legal"),
    [
        ("K 7 T 9", "", {}, "hit stand double split surrender"),
        ("K 7 T 9", "", {"max_hands": 1, "surrender": False, "double_on": "9-11"}, "hit stand"),
        ("4 7 5 9", "", {"double_on": "9-11"}, "hit stand double surrender"),
        ("4 7 5 9", "", {"double_on": "10-11"}, "hit stand surrender"),
        ("A 7 9 9", "", {"double_on": "10-11"}, "hit stand surrender"),
        ("8 7 8 9 8", "split", {}, "hit stand double split"),
        ("8 7 8 9 8", "split", {"max_hands": 2, "double_after_split": False}, "hit stand"),
        ("8 7 8 9 8 8 8", "split split split", {}, "hit stand double"),
        ("A 7 A 9 A 5", "split", {"resplit_aces": True}, "stand split"),
        ("A 7 A T A 5", "split", {}, ""),
        ("9 A 9 9", "", {}, "insure decline"),
    ],
)
def test_the_rules_decide_the_moves(deal, names, moves, rules, legal):
    assert deal(names, moves, **rules).legal(0) == legal.split()


def test_a_fork_leaves_the_round_alone(deal):
    round_ = deal("2 7 3 T 4 5")
    round_.fork().apply(0, Move.HIT)
    assert round_.apply(0, Move.HIT)[-1].hands[0].total == 9


@settings(max_examples=400)
@given(any_rules, st.integers(1, 7), st.integers(0, 400), st.randoms(use_true_random=True))
def test_any_round_conserves_cards_takes_only_legal_moves_and_pays_right(rules, seats, gone, chance):
    full = full_shoe(rules.decks)
    start = full if rules.shuffle_every_round else bytes(sorted(chance.sample(full, max(len(full) - gone, 13))))
    deal = Deal(rules, tuple(100 * chance.randint(1, 99) for _ in range(seats)), chance.randbytes(32), "1,2", start)
    round_, moves = Round(deal), []
    while not round_.over:
        seat, move = chance.randrange(seats), chance.choice([*Move][:7] * 5 + [Move.SPLIT] * 20 + [*Move][7:])
        if move in round_.legal(seat) or move in (Move.STAND_ALL, Move.WITHDRAW):
            round_.apply(seat, move)
            moves.append((seat, move))
            continue
        before = round_.seats.copy(), round_.shoe.cards
        with pytest.raises(IllegalMoveError):
            round_.apply(seat, move)
        assert (round_.seats, round_.shoe.cards) == before
    dealt = Counter([*round_.dealer, *(card for seat in round_.seats for hand in seat.hands for card in hand.cards)])
    if round_.shoe.refills <= (start != full):
        assert dealt + Counter(round_.shoe.cards) == Counter(full if round_.shoe.refills else start)
    for index, seat in enumerate(round_.seats):
        assert len(seat.hands) <= rules.max_hands
        assert all(hand.total == total(hand.cards) for hand in seat.hands)
        assert round_.payout(index).net == net_of(rules, seat, round_.dealer)
    again = Round.replay(deal, moves)
    assert (again.seats, again.dealer) == (round_.seats, round_.dealer)


def test_scores():
    assert [score(map(NAMES.index, hand.split())) for hand in ("AS AH AD 6S", "AS KS QS", "AS KS")] == [
        (19, True),
        (21, False),
        (21, True),
    ]
