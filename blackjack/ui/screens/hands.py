"""The lines that show the dealer and each hand, for live tables and past rounds alike.

Up to three hands are large, with their cards as a heading. With more, each takes one line.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from blackjack.engine.cards import ACE, VALUES, Card, is_natural, score
from blackjack.engine.hands import Hand
from blackjack.engine.payout import Outcome, Result, early_loss
from blackjack.engine.side_bets import SideBet
from blackjack.tables.phases import Phase
from blackjack.tables.view import RoundView, SeatView, SideBetView
from blackjack.text.words import Words
from blackjack.ui.screens import marks
from blackjack.ui.screens.cards import BACK
from blackjack.ui.screens.feats import own_feat_lines, shared_feat_lines
from blackjack.ui.screens.player_names import player_name
from blackjack.ui.screens.style import Look, bold, row

_MOST_LARGE_HANDS = 3


class _ShownHand(NamedTuple):
    holder: SeatView
    position: int
    """Its index among the seat's hands."""
    hand: Hand
    name: str
    mark: str
    result: Result | None
    """It is known early for a hand that bust or surrendered."""

    @property
    def is_last(self) -> bool:
        return self.position == len(self.holder.seat.hands) - 1


def round_lines(
    look: Look, round_: RoundView, phase: Phase, is_solo: bool = False, has_headline: bool = False
) -> list[str]:
    is_large = sum([len(holder.seat.hands) for holder in round_.seats]) <= _MOST_LARGE_HANDS
    lines = [large_cards(look, _dealers_cards(round_))]
    headline_tells_dealer = has_headline and phase is Phase.RESULTS and len(round_.seats) > 1
    if is_large or not headline_tells_dealer or score(round_.dealer)[0] > 21:
        lines.insert(0, _dealer(look.words, round_.dealer, phase))
    names = tuple([holder.name for holder in round_.seats])
    for holder in round_.seats:
        name = player_name(look, holder.name, holder.number, names)
        if holder.seat.withdrawn:
            lines.append(f"{marks.WITHDRAWN} {look.words.say('table.withdrawn', name=name)}")
            continue
        for shown in _hands_of(holder, name, phase):
            if is_large:
                lines += _large(look, shown, is_solo)
            else:
                lines.append(_compact(look, shown, is_solo))
    return [*lines, *feat_lines(look, round_)]


def feat_lines(look: Look, round_: RoundView) -> list[str]:
    if not any(holder.feats for holder in round_.seats):
        return []
    is_alone = len(round_.seats) == 1
    return own_feat_lines(look.words, round_.seats[0].feats) if is_alone else named_feat_lines(look, round_)


def named_feat_lines(look: Look, round_: RoundView) -> list[str]:
    earners = [holder for holder in round_.seats if holder.feats]
    names = tuple([holder.name for holder in round_.seats])
    return shared_feat_lines(look.words, [(player_name(look, p.name, p.number, names), p.feats) for p in earners])


def _hands_of(holder: SeatView, name: str, phase: Phase) -> Iterator[_ShownHand]:
    for index, hand in enumerate(holder.seat.hands):
        if holder.payout:
            # Even money is a blackjack and its insurance, which its player thinks of as one payout.
            result = (
                Result(Outcome.NATURAL, holder.payout.net) if holder.took_even_money else holder.payout.hands[index]
            )
            yield _ShownHand(holder, index, hand, name, marks.OF_OUTCOME[result.outcome], result)
        else:
            yield _ShownHand(holder, index, hand, name, marks.in_play(holder, index, phase), early_loss(hand))


def _dealers_cards(round_: RoundView) -> Sequence[Card]:
    return (*round_.dealer, BACK) if len(round_.dealer) == 1 else round_.dealer


def large_cards(look: Look, cards: Iterable[Card]) -> str:
    return f"# {look.show_cards(cards)}"


def upcard_line(words: Words, upcard: Card) -> str:
    points = VALUES[upcard]
    return words.say("dealer.shows_ace" if points == ACE else "dealer.shows", upcard=points)


def _dealer(words: Words, cards: Sequence[Card], phase: Phase) -> str:
    if len(cards) == 1:
        return upcard_line(words, cards[0])
    total, soft = score(cards)
    if phase is Phase.DEALER:
        return words.say("dealer.draws_on_soft" if soft else "dealer.draws", total=total)
    if total > 21:
        return words.say("dealer.bust", total=total)
    return words.say("dealer.natural" if is_natural(cards) else "dealer.has", total=total)


def _large(look: Look, shown: _ShownHand, is_solo: bool) -> list[str]:
    words, holder = look.words, shown.holder
    is_split = len(holder.seat.hands) > 1
    name = words.say("table.split_hand", number=shown.position + 1) if is_solo and is_split else shown.name
    holding = words.say(_holding_key(shown), name=name, total=shown.hand.total)
    if is_solo and not is_split:
        # The line under the cards has the bet, and there is no other hand to tell this one from.
        label = holding
    else:
        label = row(f"{shown.mark} {holding}", *_large_amounts(words, shown), *_chips(words, shown))
    lines = [label + _ending(shown), large_cards(look, shown.hand.cards)]
    if shown.is_last:
        lines += [_side_bet(words, wager) for wager in _side_bets(holder)]
    return lines


def _holding_key(shown: _ShownHand) -> str:
    hand = shown.hand
    if hand.natural:
        return "table.has_even_money" if shown.holder.took_even_money else "table.has_blackjack"
    if hand.bust:
        return "table.has_bust"
    if hand.surrendered:
        return "table.has_surrendered"
    return "table.has_soft" if _counts_as_soft(shown) else "table.has"


def _counts_as_soft(shown: _ShownHand) -> bool:
    """Softness matters only while the hand can still draw."""
    return shown.hand.soft and shown.holder.payout is None and shown.position >= shown.holder.seat.active


def _large_amounts(words: Words, shown: _ShownHand) -> list[str]:
    bet = shown.hand.bet
    if shown.result is None:
        return [words.say("table.bet_doubled" if shown.hand.doubled else "table.bet", bet=bet)]
    if shown.result.net < 0:
        return [words.say("table.bet_lost", bet=bet, net=shown.result.net)]
    return [words.say("table.bet", bet=bet), _net(words, shown.result.net)]


def _compact(look: Look, shown: _ShownHand, is_solo: bool) -> str:
    words, hand = look.words, shown.hand
    start = f"{shown.mark} {look.show_cards(hand.cards)}"
    if shown.result:
        cells = [f"{start} {hand.total} {'·' if is_solo else shown.name} {_net(words, shown.result.net)}"]
    else:
        total = words.say("table.soft", total=hand.total) if _counts_as_soft(shown) else str(hand.total)
        if is_solo:
            cells = [f"{start} {bold(total)}", words.say("table.bet", bet=hand.bet)]
        else:
            cells = [f"{start} {bold(total)} {shown.name}", _brief_bet(words, hand)]
    if shown.holder.took_even_money:
        cells.append(words.say("table.even_money"))
    if shown.is_last:
        cells += [_brief_side_bet(words, wager) for wager in _side_bets(shown.holder)]
    return row(*cells, *_chips(words, shown)) + _ending(shown)


def _brief_bet(words: Words, hand: Hand) -> str:
    return words.say("table.doubled", half=hand.bet // 2) if hand.doubled else words.amount(hand.bet)


def _net(words: Words, net: int) -> str:
    return bold(words.signed(net) if net else words.say("table.push"))


def _chips(words: Words, shown: _ShownHand) -> list[str]:
    chips = shown.holder.chips
    return [words.say("tournament.seats_chips", chips=chips)] if chips is not None and shown.is_last else []


def _ending(shown: _ShownHand) -> str:
    """Before the results, the hand's own mark says it."""
    holder = shown.holder
    return f" {marks.OF_ENDING[holder.ending]}" if holder.ending and holder.payout else ""


def _side_bets(holder: SeatView) -> list[SideBetView]:
    """Even money is told as a part of its hand."""
    return [wager for wager in holder.side_bets if not (holder.even_money and wager.side_bet is SideBet.INSURANCE)]


def _side_bet(words: Words, wager: SideBetView) -> str:
    if wager.net is None:
        return words.say(f"side_bet.{wager.side_bet}.open", stake=wager.stake)
    if wager.net > 0:
        return words.say(f"side_bet.{wager.side_bet}.won", net=wager.net)
    return words.say(f"side_bet.{wager.side_bet}.lost", net=wager.net)


def _brief_side_bet(words: Words, wager: SideBetView) -> str:
    amount = words.amount(wager.stake) if wager.net is None else words.signed(wager.net)
    return words.say(f"side_bet.{wager.side_bet}.brief", amount=amount)
