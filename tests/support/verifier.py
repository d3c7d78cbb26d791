"""A verifier of proofs that follows docs/fairness.md. It shares no code with the bot."""

import hashlib
import hmac
import itertools
from dataclasses import dataclass, field

DECK = [rank + suit for rank in "A23456789TJQK" for suit in "SHDC"]
DOUBLE_TOTALS = {"any": range(21), "9-11": (9, 10, 11), "10-11": (10, 11)}


class FalseProofError(Exception):
    pass


def require(condition, otherwise):
    if not condition:
        raise FalseProofError(otherwise)


def words(seed, public):
    for number in itertools.count():
        block = hmac.digest(seed, f"{public}:{number}".encode("ascii"), "sha256")
        for start in range(0, 32, 2):
            yield int.from_bytes(block[start : start + 2], "big")


def cards_of(counts):
    return [card for card, count in zip(DECK, counts, strict=True) for _ in range(count)]


class Shoe:
    def __init__(self, seed, public, counts, decks):
        self.words = words(seed, public)
        self.cards = cards_of(counts)
        self.discards = cards_of([decks - count for count in counts])
        self.refilled = False

    def draw(self):
        if not self.cards:
            self.cards, self.discards, self.refilled = self.discards or list(DECK), [], True
        left = len(self.cards)
        word = next(word for word in self.words if word < 65536 - 65536 % left)
        return self.cards.pop(word % left)


def value(card):
    return 1 if card[0] == "A" else 10 if card[0] in "TJQK" else int(card[0])


def is_soft(cards):
    return any(value(card) == 1 for card in cards) and sum(map(value, cards)) + 10 <= 21


def total(cards):
    return sum(map(value, cards)) + (10 if is_soft(cards) else 0)


@dataclass
class Hand:
    cards: list
    bet: int
    split: bool = False
    ended: bool = False
    surrendered: bool = False

    @property
    def blackjack(self):
        return len(self.cards) == 2 and total(self.cards) == 21 and not self.split

    @property
    def split_ace(self):
        return self.split and value(self.cards[0]) == 1


@dataclass
class Seat:
    bet: int
    hands: list = field(default_factory=list)
    must_answer: bool = False
    insurance: int = 0
    withdrawn: bool = False

    @property
    def active(self):
        return None if self.withdrawn else next((hand for hand in self.hands if not hand.ended), None)


class Replay:
    """Deals a proof's round. Its moves are for the caller to apply."""

    def __init__(self, proof):
        self.rules = proof["rules"]
        self.shoe = Shoe(bytes.fromhex(proof["seed"]), proof["public"], proof["shoe"], self.rules["decks"])
        self.seats = [Seat(seat["bet"], [Hand([], seat["bet"])]) for seat in proof["seats"]]
        self.dealer = []
        self.over = False
        for _ in range(2):
            for cards in [*(seat.hands[0].cards for seat in self.seats), self.dealer]:
                cards.append(self.shoe.draw())
        for seat in self.seats:
            seat.must_answer = self.rules["insurance"] and value(self.dealer[0]) == 1
            self._end_hands(seat)
        self._dealers_turn()

    @property
    def dealer_blackjack(self):
        return total(self.dealer[:2]) == 21

    def legal(self, number):
        if self.over or number not in range(len(self.seats)):
            return set()
        seat, moves = self.seats[number], {"leave", "withdraw"}
        if any(other.must_answer for other in self.seats):
            return moves | {"insure", "decline"} if seat.must_answer else moves
        hand = seat.active
        if hand is None:
            return moves
        if hand.split_ace:
            return moves | {"split", "stand"}
        moves |= {"hit", "stand"}
        if len(hand.cards) == 2:
            allowed_total = total(hand.cards) in DOUBLE_TOTALS[self.rules["double_on"]]
            if allowed_total and (self.rules["double_after_split"] or not hand.split):
                moves.add("double")
            if self._may_split(seat, hand):
                moves.add("split")
            if self.rules["surrender"] and not hand.split:
                moves.add("surrender")
        return moves

    def apply(self, number, move):
        require(move in self.legal(number), f"seat {number} could not {move}")
        seat = self.seats[number]
        hand, seat.must_answer = seat.active, False
        if move == "insure":
            seat.insurance = seat.bet // 2
        elif move == "withdraw":
            seat.withdrawn = True
        elif move == "split":
            place = next(place for place, other in enumerate(seat.hands) if other is hand)
            seat.hands[place : place + 1] = [Hand([card], seat.bet, split=True) for card in hand.cards]
        elif move in ("hit", "double"):
            hand.cards.append(self.shoe.draw())
            if move == "double":
                hand.bet, hand.ended = 2 * hand.bet, True
        elif move in ("stand", "surrender"):
            hand.ended, hand.surrendered = True, move == "surrender"
        self._end_hands(seat, leaving=move == "leave")
        self._dealers_turn()

    def net(self, seat):
        if seat.withdrawn:
            return 0
        insurance = 2 * seat.insurance if self.dealer_blackjack else -seat.insurance
        return insurance + sum(self._net_of_hand(hand) for hand in seat.hands)

    def next_shoe(self):
        left = self.shoe.cards
        if self.rules["shuffle_every_round"] or self.shoe.refilled or len(left) < 13 * self.rules["decks"]:
            return [self.rules["decks"]] * 52
        return [left.count(card) for card in DECK]

    def _may_split(self, seat, hand):
        return value(hand.cards[0]) == value(hand.cards[1]) and len(seat.hands) < self.rules["max_hands"]

    def _end_hands(self, seat, leaving=False):
        while hand := seat.active:
            if len(hand.cards) == 1:
                hand.cards.append(self.shoe.draw())
            last_card = hand.split_ace and not (self.rules["resplit_aces"] and self._may_split(seat, hand))
            if not (leaving or last_card or total(hand.cards) >= 21):
                return
            hand.ended = True

    def _dealers_turn(self):
        if any(seat.must_answer for seat in self.seats):
            return
        self.over = self.dealer_blackjack or not any(seat.active for seat in self.seats)
        hands = [hand for seat in self.seats if not seat.withdrawn for hand in seat.hands]
        if self.over and any(total(h.cards) <= 21 and not h.surrendered and not h.blackjack for h in hands):
            while self._dealer_draws():
                self.dealer.append(self.shoe.draw())

    def _dealer_draws(self):
        points = total(self.dealer)
        return points < 17 or (points == 17 and is_soft(self.dealer) and self.rules["hit_soft_17"])

    def _net_of_hand(self, hand):
        mine, dealers = total(hand.cards), total(self.dealer)
        if hand.surrendered:
            return -hand.bet // 2
        if mine > 21:
            return -hand.bet
        if self.dealer_blackjack:
            return 0 if hand.blackjack else -hand.bet
        if hand.blackjack:
            wins, stakes = self.rules["blackjack_pays"].split(":")
            return hand.bet * int(wins) // int(stakes)
        if dealers > 21 or mine > dealers:
            return hand.bet
        return 0 if mine == dealers else -hand.bet


def verify(proof):
    """The finished round of a proof that holds. Raises FalseProofError for any other."""
    rules = proof["rules"]
    require(proof["algorithm"] == 1, "unknown algorithm")
    require(hashlib.sha256(bytes.fromhex(proof["seed"])).hexdigest() == proof["commitment"].lower(), "wrong seed")
    require(1 <= len(proof["seats"]) <= 7, "wrong number of seats")
    require(all(seat["bet"] > 0 and seat["bet"] % 100 == 0 for seat in proof["seats"]), "wrong bet")
    fewest = rules["decks"] if rules["shuffle_every_round"] else 0
    require(all(fewest <= count <= rules["decks"] for count in proof["shoe"]), "wrong shoe")
    replay = Replay(proof)
    for step in proof["moves"]:
        replay.apply(step["seat"], step["move"])
    require(replay.over, "the round is not over")
    require(replay.dealer == proof["dealer"], "wrong dealer's cards")
    for seat, claimed in zip(replay.seats, proof["seats"], strict=True):
        require([hand.cards for hand in seat.hands] == claimed["hands"], "wrong cards")
        require(replay.net(seat) == claimed["net"], "wrong net")
    return replay
