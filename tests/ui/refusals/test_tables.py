import pytest

from blackjack.learning.refusals import HintsOff
from blackjack.reports.refusals import NoRound, NoRoundYet, PrivateRound
from blackjack.tables.refusals import (
    AlreadyAnswered,
    AlreadyIn,
    BadBet,
    BetAtLimit,
    BetFirst,
    BetNotShown,
    BetOutOfRange,
    BetOutsideLimits,
    BetOverFunds,
    CannotDouble,
    CannotHit,
    CannotSplit,
    CannotSurrender,
    CardComing,
    EvenMoneyFirst,
    HandFinished,
    InsuranceFirst,
    InsuranceOff,
    NoDoubleAfterSplit,
    NoDoubleOnTotal,
    NoEvenMoney,
    NoHand,
    NoInsurance,
    NoMoreSplits,
    NotSeated,
    NotYourTable,
    NotYourTurn,
    OldButton,
    OwnHandInstead,
    PlayingElsewhere,
    Spectator,
    SplittingOff,
    Stale,
    StillBetting,
    SurrenderOff,
    TableFull,
    TimeRanOut,
    TooSoon,
)
from blackjack.wallets.refusals import Broke, Short
from tests.support.wire import ADA, BO, CHANNEL, CY

WIN = "T 7 T T"


async def shared_round(scene, *users):
    for user in users:
        await scene.slash(user, "table")
    await scene.wire.clock.advance(15)
    return scene.wire.table


async def test_bets_that_cannot_be_read_or_paid_for(scene):
    await scene.set_balance(ADA, 100)
    await scene.refused(BadBet, scene.slash(ADA, "blackjack", bet="lots"), "from 5 to 500")
    await scene.refused(BadBet, scene.slash(ADA, "table", bet="10.5"))
    for bet in ("4", "501", "-10"):
        await scene.refused(BetOutOfRange, scene.slash(ADA, "bet", amount=bet), "from 5 to 500")
    short = "takes 101 credits and you have 100, so you are 1 short"
    await scene.refused(Short, scene.slash(ADA, "blackjack", bet="101"), short)

    table = await scene.shown(BO, "table")
    form = await scene.click(ADA, table, "Bet…")
    await scene.refused(Short, scene.wire.submit(form, "101"), short)
    await scene.refused(BadBet, scene.wire.submit(form, "lots"))

    await scene.set_balance(ADA, 4)
    await scene.refused(Broke, scene.slash(ADA, "blackjack"), "You have 4 credits, and the smallest bet is 5.")


async def test_a_usual_bet_that_cannot_be_kept_to(scene, stack):
    stack(WIN)
    solo = await scene.shown(ADA, "blackjack", bet="100")
    await scene.press(ADA, solo, "Stand")
    shared = await scene.shown(BO, "table")
    asked = await scene.refused(BetNotShown, scene.click(ADA, shared, "Deal me in"))
    assert list(asked.buttons) == ["Bet…", "Deal me in for 100", "Deal me in for 10"]

    await scene.set_balance(ADA, 99)
    await scene.refused(BetOverFunds, scene.click(ADA, solo, "Deal 100"), "Your bet is 100 and you have 99")
    await scene.refused(BetAtLimit, scene.click(ADA, solo, "+"), "5 to 99")
    await scene.set(max_bet=50)
    asked = await scene.refused(BetOutsideLimits, scene.click(ADA, solo, "Deal 100"), "5 to 50, so your 100")

    stack(WIN)
    await scene.slash(ADA, "blackjack", bet="20")
    await scene.refused(Stale, scene.click(ADA, asked, "Deal 10"))


async def test_moves_with_no_hand_of_ones_own(scene, stack):
    for command in ("hit", "stand", "double", "split", "surrender", "insurance", "hint"):
        await scene.refused(NoHand, scene.slash(ADA, command))
    await scene.refused(NotSeated, scene.slash(ADA, "leave"))

    stack(WIN)
    solo = await scene.shown(ADA, "blackjack")
    for label in ("Hit", "Hint"):
        await scene.refused(NotYourTable, scene.click(BO, solo, label))
    await scene.press(ADA, solo, "Stand")
    for label in ("−", "+", "Change bet"):
        await scene.refused(NotYourTable, scene.click(BO, solo, label))


async def test_a_friends_deal_offers_a_hand_of_their_own(scene, stack):
    stack(WIN)
    solo = await scene.shown(ADA, "blackjack", bet="100")
    await scene.press(ADA, solo, "Stand")
    before = solo.snapshot()
    offer = await scene.refused(OwnHandInstead, scene.click(BO, solo, "Deal 100"))
    assert list(offer.buttons) == ["Change bet", "Deal 10"]
    stack(WIN)
    own = await scene.press(BO, offer, "Deal 10")
    assert ("player2" in own.text, "Hit" in own.buttons, solo) == (True, True, before)
    assert [await scene.wire.wallet(user) for user in (ADA, BO)] == [(1100, 0), (990, 10)]


async def test_moves_that_the_hand_does_not_allow(scene, stack, clock):
    stack("2 A 3 7 4")
    await scene.slash(ADA, "blackjack")
    await scene.refused(InsuranceFirst, scene.slash(ADA, "hit"))
    await scene.slash(ADA, "insurance", take=False)
    await scene.refused(NoInsurance, scene.slash(ADA, "insurance"))
    await scene.refused(CannotSplit, scene.slash(ADA, "split"))
    await scene.slash(ADA, "hit")
    await clock.advance(1)
    await scene.refused(CannotDouble, scene.slash(ADA, "double"))
    await scene.refused(CannotSurrender, scene.slash(ADA, "surrender"))


async def test_hitting_split_aces_before_and_after_their_card(scene, stack, clock, dead_worker):
    await scene.set(resplit_aces="on")
    stack("A 7 A T A")
    await scene.slash(ADA, "blackjack")
    await scene.slash(ADA, "split")
    await scene.refused(CardComing, scene.slash(ADA, "hit"))
    await clock.advance(4)
    await scene.refused(CannotHit, scene.slash(ADA, "hit"))


@pytest.mark.parametrize(
    ("rule", "command", "kind", "saying"),
    [
        ({"insurance": "off"}, "insurance", InsuranceOff, ""),
        ({"surrender": "off"}, "surrender", SurrenderOff, ""),
        ({"max_hands": 1}, "split", SplittingOff, ""),
        ({"double_on": "9-11"}, "double", NoDoubleOnTotal, "9-11, and you have 16"),
    ],
)
async def test_a_move_that_a_rule_forbids_is_blamed_on_the_rule(scene, stack, dead_worker, rule, command, kind, saying):
    await scene.set(**rule)
    stack("8 7 8 T")
    await scene.slash(ADA, "blackjack")
    await scene.refused(kind, scene.slash(ADA, command), saying)


async def test_moves_that_the_rules_forbid_after_a_split(scene, stack, clock, dead_worker):
    await scene.set(max_hands=2, double_after_split="off")
    stack("5 7 5 T 5")
    await scene.slash(ADA, "blackjack")
    await scene.slash(ADA, "split")
    await clock.advance(4)
    await scene.refused(NoMoreSplits, scene.slash(ADA, "split"), "2 hands")
    await scene.refused(NoDoubleAfterSplit, scene.slash(ADA, "double"))


async def test_even_money_is_for_a_blackjack_and_comes_before_any_move(scene, stack):
    stack("A T A K 9 7")
    table = await shared_round(scene, ADA, BO)
    await scene.refused(EvenMoneyFirst, scene.slash(ADA, "stand"))
    await scene.refused(InsuranceFirst, scene.slash(BO, "stand"))
    await scene.refused(NoEvenMoney, scene.click(BO, table, "Even money"))


async def test_deal_now_waits_for_everyone_who_is_seated(scene):
    table = await scene.shown(ADA, "table")
    await scene.press(BO, table, "Deal me in")
    seen = table.snapshot()
    await scene.mod("reset", BO)
    assert "Deal now" not in table.buttons
    await scene.refused(StillBetting, scene.click(ADA, seen, "Deal now"), "One player")


async def test_deal_now_is_for_those_who_have_bet(scene):
    table = await scene.shown(ADA, "table")
    await scene.refused(BetFirst, scene.click(BO, table, "Deal now"))


async def test_seats_that_cannot_be_had(scene):
    await scene.set(seats=1)
    table = await scene.shown(ADA, "table")
    await scene.refused(AlreadyIn, scene.click(ADA, table, "Deal me in"))
    await scene.refused(TableFull, scene.click(BO, table, "Deal me in"), "All 1 seats")
    await scene.refused(NotSeated, scene.click(BO, table, "Leave"))
    await scene.slash_in(CHANNEL + 1, BO, "table")
    await scene.refused(NotSeated, scene.click(BO, table, "Leave"))


async def test_moves_at_a_shared_table(scene, stack, clock):
    stack("2 T 7 3 T T 4")
    table = await shared_round(scene, ADA, BO)
    await scene.refused(Spectator, scene.click(CY, table, "Hit"))
    await scene.click(ADA, table, "Hit")
    await scene.refused(TooSoon, scene.click(ADA, table, "Hit"))
    await scene.press(BO, table, "Stand")
    await scene.refused(HandFinished, scene.click(BO, table, "Hit"))
    for command in ("blackjack", "table", "tournament"):
        await scene.refused(PlayingElsewhere, scene.slash_in(CHANNEL + 1, BO, command), f"<#{CHANNEL}>")


async def test_moves_out_of_turn(scene, stack):
    await scene.set(turns="in_order")
    stack("T T A T T 7")
    table = await shared_round(scene, ADA, BO)
    await scene.press(BO, table, "No insurance")
    await scene.refused(AlreadyAnswered, scene.click(BO, table, "Insure"))
    await scene.press(ADA, table, "No insurance")
    await scene.refused(NotYourTurn, scene.click(BO, table, "Stand"))


async def test_a_button_of_a_table_that_has_closed(scene):
    table = await scene.shown(ADA, "table")
    seen = table.snapshot()
    await scene.click(ADA, table, "Leave")
    await scene.slash(ADA, "table")
    await scene.refused(OldButton, scene.click(ADA, seen, "Leave"))


async def test_hints_and_proofs_that_are_not_to_be_had(scene, stack):
    await scene.refused(NoRoundYet, scene.slash(ADA, "verify"))
    await scene.set(hints="off")
    stack(WIN)
    await scene.slash(ADA, "blackjack")
    await scene.refused(HintsOff, scene.slash(ADA, "hint"))
    await scene.refused(NoRound, scene.slash(ADA, "verify", round=1), "Round 1 ")
    await scene.refused(NoRound, scene.mod("round", number=1), "Round 1 ")


async def test_a_move_after_ones_time_ran_out(scene, stack, clock):
    stack("T 2 7 T 3 T 2")
    table = await scene.shown(ADA, "table")
    await scene.press(BO, table, "Deal me in")
    await clock.advance(20)
    await scene.press(BO, table, "Hit")
    await clock.advance(20)
    await scene.refused(TimeRanOut, scene.click(ADA, table, "Hit"))


async def test_a_private_round_is_looked_up_only_by_its_player_and_moderators(scene, stack):
    stack(WIN)
    await scene.press(ADA, await scene.shown(ADA, "blackjack", private=True), "Stand")
    await scene.refused(PrivateRound, scene.slash(BO, "verify", round=1), "Round 1 ")
    for lookup in (scene.slash(ADA, "verify", round=1), scene.mod("round", number=1)):
        assert "**player1** has **20**" in (await lookup).message.text
