"""What a seat wins or loses, worked out from the names of its cards."""

from fractions import Fraction

from blackjack.engine.cards import NAMES


def total(cards):
    ranks = [NAMES[card][0] for card in cards]
    points = sum(11 if rank == "A" else 10 if rank in "TJQK" else int(rank) for rank in ranks)
    for _ in range(ranks.count("A")):
        points -= 10 * (points > 21)
    return points


def net_of(rules, seat, dealer):
    if seat.withdrawn:
        return 0
    dealer_natural = len(dealer) == 2 and total(dealer) == 21
    net = sum(wager.stake for wager in seat.side_wagers) * (2 if dealer_natural else -1)
    for hand in seat.hands:
        mine, theirs = total(hand.cards), total(dealer)
        if len(seat.hands) == 1 and len(hand.cards) == 2 and mine == 21:
            share = 0 if dealer_natural else Fraction(rules.blackjack_pays.replace(":", "/"))
        elif hand.surrendered:
            share = Fraction(-1, 2)
        elif mine > 21 or dealer_natural:
            share = -1
        else:
            share = 1 if theirs > 21 else (mine > theirs) - (mine < theirs)
        net += share * hand.bet
    assert net == int(net)
    return int(net)
