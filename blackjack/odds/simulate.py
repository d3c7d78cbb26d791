"""Plays the real engine with the coach's moves, so that each checks the other."""

import hashlib

from blackjack.engine.round import Deal, Round
from blackjack.engine.rules import CREDIT
from blackjack.odds.values import Odds, best


def play(odds: Odds, seed: int, rounds: range) -> tuple[int, int]:
    """Return the sum of the rounds' net results on a bet of one credit, and the sum of their squares."""
    rules = odds.rules
    secret = hashlib.sha256(str(seed).encode()).digest()
    shoe = None
    total = squares = 0
    for number in rounds:
        round_ = Round(Deal(rules, (CREDIT,), secret, str(number), shoe))
        while not round_.over:
            round_.apply(0, best(odds.of_seat(round_, 0)))
        net = round_.payout(0).net
        total += net
        squares += net * net
        if not rules.shuffle_every_round:
            shoe = round_.shoe.remainder()
    return total, squares
