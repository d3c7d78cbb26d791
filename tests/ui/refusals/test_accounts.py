from blackjack.moderation.refusals import AccountDeleted, UndoOfDeleted
from blackjack.privacy.refusals import CardsOut, NoAccount
from blackjack.ui.refusals import IsBot
from blackjack.wallets.refusals import (
    BadAmount,
    BadLimit,
    Banned,
    CannotReceive,
    DailyClaimed,
    DailyOff,
    GiftsOff,
    GiftToSelf,
    GiveCap,
    HandsLimitReached,
    LossLimitReached,
    OnBreak,
    OverHandsLimit,
    OverLossLimit,
    ReceiveCap,
    RescueNotGiven,
    RescueNotNeeded,
    RescueOff,
    RescueWait,
    WalletFull,
)
from tests.support import payloads
from tests.support.fakes import START
from tests.support.payloads import APPLICATION_ID, MODERATOR_ID, User
from tests.support.wire import ADA, BO, CY

MIDNIGHT = f"<t:{START + 12 * 3600:.0f}:R>"


def give(scene, sender, receiver, amount):
    return scene.slash(sender, "give", member=User(receiver), amount=str(amount))


async def assert_locked_out(scene, refusal, saying=""):
    for command in ("blackjack", "table", "tournament", "daily"):
        await scene.refused(refusal, scene.slash(ADA, command), saying)
    await scene.refused(refusal, give(scene, ADA, BO, 5), saying)
    await scene.refused(CannotReceive, give(scene, BO, ADA, 5), "player1 cannot")


async def test_a_banned_member(scene):
    await scene.mod("ban", ADA)
    await assert_locked_out(scene, Banned)


async def test_a_member_on_a_break(scene):
    await scene.confirmed(ADA, "account break", length="1h")
    await assert_locked_out(scene, OnBreak, f"<t:{START + 3600:.0f}:f>")


async def test_a_full_wallet(scene):
    await scene.confirmed(MODERATOR_ID, "mod import", file=scene.upload(f"id,balance\n{ADA},{10**16}"))
    await assert_locked_out(scene, WalletFull)


async def test_the_daily(scene):
    await scene.slash(ADA, "daily")
    await scene.refused(DailyClaimed, scene.slash(ADA, "daily"), MIDNIGHT)
    await scene.set(daily_credits=0)
    await scene.refused(DailyOff, scene.slash(BO, "daily"))


async def test_rescue_credits(scene):
    await scene.set_balance(ADA, 2)
    offer = (await scene.shown(ADA, "blackjack")).snapshot()
    await scene.click(ADA, offer, "Take rescue credits")
    await scene.refused(RescueNotNeeded, scene.click(ADA, offer, "Take rescue credits"))
    await scene.refused(RescueNotGiven, give(scene, ADA, BO, "2.01"), "you have 2 credits.")
    await scene.set_balance(ADA, 0)
    await scene.refused(RescueWait, scene.click(ADA, offer, "Take rescue credits"), f"<t:{START + 900:.0f}:R>")
    await scene.set(rescue_credits=0)
    await scene.refused(RescueOff, scene.click(ADA, offer, "Take rescue credits"))


async def test_gifts(scene):
    for amount in ("lots", "0", "-5", "0.001"):
        await scene.refused(BadAmount, give(scene, ADA, BO, amount))
    await scene.refused(GiftToSelf, give(scene, ADA, ADA, 5))
    await give(scene, ADA, BO, 400)
    await scene.refused(GiveCap, give(scene, ADA, CY, "100.01"), "give 100 credits more")
    await scene.refused(ReceiveCap, give(scene, CY, BO, "100.01"), "player2 receive 100 credits more")
    await scene.set(daily_give_limit=0)
    await scene.refused(GiftsOff, give(scene, ADA, BO, 5))
    await scene.set(daily_give_limit=500, gifts="off")
    await scene.refused(GiftsOff, give(scene, ADA, BO, 5))


async def test_a_bot_has_no_wallet(scene, monkeypatch):
    plain = payloads.user
    monkeypatch.setattr(payloads, "user", lambda id, bot=False: plain(id, bot=id == APPLICATION_ID))
    await scene.refused(IsBot, give(scene, ADA, APPLICATION_ID, 5))
    await scene.refused(IsBot, scene.slash(ADA, "balance", member=User(APPLICATION_ID)))
    await scene.refused(IsBot, scene.mod("adjust", APPLICATION_ID, amount="5"))


async def test_deleting_an_account(scene, stack):
    await scene.refused(NoAccount, scene.slash(ADA, "account export"))
    stack("T 7 T T")
    table = await scene.shown(ADA, "blackjack")
    preview = await scene.shown(ADA, "account delete")
    await scene.refused(CardsOut, scene.click(ADA, preview, "Confirm"))
    await scene.press(ADA, table, "Stand")
    await scene.mod("adjust", ADA, amount="5")
    await scene.confirmed(ADA, "account delete")
    await scene.refused(AccountDeleted, scene.mod("reset", ADA), "player1 deleted")
    await scene.refused(AccountDeleted, scene.mod("adjust", ADA, amount="5"), "player1 deleted")
    await scene.refused(UndoOfDeleted, scene.mod("undo"), "#1 ")
    await scene.refused(CannotReceive, give(scene, BO, ADA, 5), "player1 cannot")


async def test_ones_own_limits(scene, stack):
    for loss in ("lots", "half", "-5", "1.000", "2000b"):
        await scene.refused(BadLimit, scene.slash(ADA, "account limit", loss=loss))
    await scene.slash(ADA, "account limit", loss="30", hands=2)
    await scene.refused(OverLossLimit, scene.slash(ADA, "blackjack", bet="31"), "leaves 30,")
    await scene.refused(OverHandsLimit, scene.slash(ADA, "tournament", buy_in="0"), "which is 2,")
    stack("T T 7 T")
    await scene.press(ADA, await scene.shown(ADA, "blackjack", bet="30"), "Stand")
    await scene.refused(LossLimitReached, scene.slash(ADA, "blackjack"), MIDNIGHT)
    await scene.slash(ADA, "account limit", hands=1)
    await scene.refused(HandsLimitReached, scene.slash(ADA, "table"), "1 hand a day")
