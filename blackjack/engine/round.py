"""One round: a pure function of its Deal and its moves in order.

`legal` is the only judge of moves. It enables the buttons, and `apply` refuses whatever it leaves out.
"""

from collections.abc import Iterable
from copy import copy
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from blackjack.engine.cards import ACE, VALUES, is_natural, score
from blackjack.engine.hands import Hand, Move, Seat
from blackjack.engine.payout import Payout, pay
from blackjack.engine.rules import Rules
from blackjack.engine.shoe import Shoe, full_shoe
from blackjack.engine.side_bets import SideBet, Wager


class IllegalMoveError(Exception):
    pass


class Deal(Struct, frozen=True):
    """All that fixes a round's cards before anyone moves."""

    rules: Rules
    bets: tuple[int, ...]
    seed: bytes
    public: str
    shoe: bytes | None = None
    """The cards left in a lasting shoe, in order, or None for a full shoe."""
    algorithm: Literal[1] = 1

    @property
    def cards(self) -> bytes:
        return full_shoe(self.rules.decks) if self.shoe is None else self.shoe


def legal_moves(rules: Rules, hand: Hand, hands_held: int) -> list[Move]:
    """What may be done with a hand, by a seat that holds this many."""
    if hand.total >= 21 or hand.doubled or hand.surrendered:
        return []
    if len(hand.cards) > 2:
        return [Move.HIT, Move.STAND]
    first, second = VALUES[hand.cards[0]], VALUES[hand.cards[1]]
    splits = first == second and hands_held < rules.max_hands
    if hand.from_split and first == ACE:
        return [Move.STAND, Move.SPLIT] if splits and rules.resplit_aces else []
    moves = [Move.HIT, Move.STAND]
    if rules.may_double(hand.total, hand.from_split):
        moves.append(Move.DOUBLE)
    if splits:
        moves.append(Move.SPLIT)
    if rules.surrender and not hand.from_split:
        moves.append(Move.SURRENDER)
    return moves


class Round:
    """The cards of one round, face down or not, and whose decision comes next."""

    __slots__ = ("dealer", "insuring", "over", "rules", "seats", "shoe")

    def __init__(self, deal: Deal) -> None:
        self.rules = deal.rules
        self.shoe = Shoe(deal.rules.decks, deal.cards, deal.seed, deal.public, deal.cards)
        self.over = False
        draw = self.shoe.draw
        first_cards = [draw() for _ in deal.bets]
        upcard = draw()
        hands = [Hand.of((card, draw()), bet) for card, bet in zip(first_cards, deal.bets, strict=True)]
        self.dealer: tuple[int, ...] = (upcard, draw())
        self.insuring = self.rules.insurance and VALUES[upcard] == ACE
        self.seats = [Seat((hand,), active=1 if hand.natural else 0, insuring=self.insuring) for hand in hands]
        self._proceed()

    @classmethod
    def replay(cls, deal: Deal, moves: Iterable[tuple[int, Move]]) -> "Round":
        round_ = cls(deal)
        for seat, move in moves:
            round_.apply(seat, move)
        return round_

    def fork(self) -> "Round":
        """A copy to move on, so that this one still holds if the move cannot be stored."""
        twin = object.__new__(Round)
        twin.rules, twin.dealer, twin.over, twin.insuring = self.rules, self.dealer, self.over, self.insuring
        twin.shoe, twin.seats = copy(self.shoe), self.seats.copy()
        return twin

    def awaits(self, index: int) -> bool:
        seat = self.seats[index]
        return not self.over and (seat.insuring if self.insuring else not seat.done)

    def hand_to_play(self, index: int) -> Hand:
        """Of a seat that is awaited. A blackjack is finished from the deal, and yet is offered insurance."""
        seat = self.seats[index]
        return seat.hands[0 if self.insuring else seat.active]

    def legal(self, index: int) -> list[Move]:
        """The choices open to a seat. STAND_ALL and WITHDRAW are not choices: they hold until the round ends."""
        if not self.awaits(index):
            return []
        if self.insuring:
            return [Move.INSURE, Move.DECLINE]
        seat = self.seats[index]
        return legal_moves(self.rules, seat.hands[seat.active], len(seat.hands))

    def cost(self, index: int, move: Move) -> int:
        """What a move adds to the seat's stake."""
        bet = self.seats[index].hands[0].bet
        if move is Move.INSURE:
            return bet // 2
        if move is Move.DOUBLE or move is Move.SPLIT:
            seat = self.seats[index]
            return seat.hands[seat.active].bet
        return 0

    def added_risk(self, index: int, move: Move) -> int:
        """What a move adds to the most that the seat can lose. A blackjack cannot lose, insured or not."""
        return 0 if self.seats[index].hands[0].natural else self.cost(index, move)

    def apply(self, index: int, move: Move) -> list[Seat]:
        """Play a move. Returns the seat as it looks at once, then after each card dealt to a split hand."""
        forced = move is Move.STAND_ALL or move is Move.WITHDRAW
        if self.over or not 0 <= index < len(self.seats) or not (forced or move in self.legal(index)):
            raise IllegalMoveError(move)
        seat = self.seats[index]
        if move is Move.WITHDRAW:
            steps = [replace(seat, active=len(seat.hands), insuring=False, withdrawn=True)]
        elif move is Move.STAND_ALL:
            steps = self._next_decision(replace(seat, insuring=False), leaving=True)
        elif move is Move.INSURE:
            insurance = Wager(SideBet.INSURANCE, self.cost(index, move), seat.hands[0].cards)
            steps = [replace(seat, insuring=False, side_wagers=(*seat.side_wagers, insurance))]
        elif move is Move.DECLINE:
            steps = [replace(seat, insuring=False)]
        else:
            steps = self._next_decision(self._play(seat, move), leaving=False)
        self.seats[index] = steps[-1]
        self._proceed()
        return steps

    def payout(self, index: int) -> Payout:
        return pay(self.rules, self.seats[index], self.dealer)

    def _play(self, seat: Seat, move: Move) -> Seat:
        hand = seat.hands[seat.active]
        match move:
            case Move.HIT:
                return _with_active(seat, hand.plus(self.shoe.draw()))
            case Move.DOUBLE:
                cards = (*hand.cards, self.shoe.draw())
                return _with_active(seat, Hand.of(cards, 2 * hand.bet, hand.from_split, doubled=True))
            case Move.SPLIT:
                halves = (Hand.of((card,), hand.bet, from_split=True) for card in hand.cards)
                return _with_active(seat, *halves)
            case Move.SURRENDER:
                return _with_active(seat, replace(hand, surrendered=True))
            case _:
                return replace(seat, active=seat.active + 1)

    def _next_decision(self, seat: Seat, leaving: bool) -> list[Seat]:
        steps = []
        while not seat.done:
            hand = seat.hands[seat.active]
            if len(hand.cards) == 1:
                steps.append(seat)
                hand = hand.plus(self.shoe.draw())
                seat = _with_active(seat, hand)
            if not leaving and legal_moves(self.rules, hand, len(seat.hands)):
                break
            seat = replace(seat, active=seat.active + 1)
        steps.append(seat)
        return steps

    def _proceed(self) -> None:
        self.insuring = self.insuring and any(seat.insuring for seat in self.seats)
        if self.insuring:
            return
        if is_natural(self.dealer):
            self.over = True
        elif all(seat.done for seat in self.seats):
            self.over = True
            if any(_contests(seat) for seat in self.seats):
                while self.rules.dealer_draws(*score(self.dealer)):
                    self.dealer = (*self.dealer, self.shoe.draw())


def _with_active(seat: Seat, *hands: Hand) -> Seat:
    return replace(seat, hands=seat.hands[: seat.active] + hands + seat.hands[seat.active + 1 :])


def _contests(seat: Seat) -> bool:
    """Whether the dealer has a hand to beat here."""
    return not seat.withdrawn and not all(h.bust or h.surrendered or h.natural for h in seat.hands)
