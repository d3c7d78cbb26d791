"""How a round ended, in one line and one colour."""

from blackjack.engine.cards import is_natural, score
from blackjack.engine.payout import Outcome, Payout
from blackjack.tables.view import RoundView, SeatView
from blackjack.text.words import Words
from blackjack.ui.screens import marks
from blackjack.ui.screens.style import GOLD, GREY, RED, row


def headline(words: Words, round_: RoundView) -> str:
    """One seat gets its own result. Several get the dealer's, and how many of them won."""
    paid = _paid(round_)
    if not paid:
        return words.say("headline.withdrawn")
    total, _ = score(round_.dealer)
    if len(round_.seats) == 1:
        return _for_one(words, *paid[0], dealer_total=total)
    if total > 21:
        dealer = words.say("headline.dealer_busts")
    elif is_natural(round_.dealer):
        dealer = words.say("headline.dealer_natural")
    else:
        dealer = words.say("headline.dealer_has", total=total)
    winners = len([payout for _, payout in paid if payout.net > 0])
    return row(
        dealer, words.say("headline.winners" if winners else "headline.no_winner", count=winners, seats=len(paid))
    )


def result_colour(round_: RoundView) -> int:
    nets = [payout.net for _, payout in _paid(round_)]
    if any(net > 0 for net in nets):
        return GOLD
    return RED if nets and all(net < 0 for net in nets) else GREY


def _paid(round_: RoundView) -> list[tuple[SeatView, Payout]]:
    return [(holder, holder.payout) for holder in round_.seats if holder.payout and not holder.seat.withdrawn]


def _for_one(words: Words, holder: SeatView, payout: Payout, dealer_total: int) -> str:
    net, outcome = payout.net, payout.hands[0].outcome
    if holder.took_even_money:
        return f"{marks.NATURAL} {words.say('headline.even_money', net=net)}"
    if holder.is_insured and outcome is Outcome.DEALER_NATURAL:
        return words.say("headline.insured")
    if len(payout.hands) > 1:
        won = len([hand for hand in payout.hands if hand.net > 0])
        return f"{marks.of_net(net)} {words.say('headline.split', count=won, hands=len(payout.hands), net=net)}"
    key = "headline.push_with_net" if outcome is Outcome.PUSH and net else f"outcome.{outcome}"
    return (
        f"{marks.OF_OUTCOME[outcome]} {words.say(key, net=net, total=holder.seat.hands[0].total, dealer=dealer_total)}"
    )
