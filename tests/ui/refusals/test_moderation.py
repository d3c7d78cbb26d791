from blackjack.core.refusals import BadSetting, NoSetting
from blackjack.moderation.refusals import (
    AlreadyBanned,
    AlreadyUndone,
    BalanceLimit,
    EarlierSeason,
    FileAmbiguousBalance,
    FileBadBalance,
    FileBadId,
    FileEmpty,
    FileExtraCells,
    FileNoHeader,
    FileOpenQuote,
    FileRepeatedId,
    FileRoundedId,
    FileTooLarge,
    FileTwoColumns,
    FileUnreadable,
    NoAction,
    NoTable,
    NotBanned,
    NothingToUndo,
    NotUndoable,
    Overtaken,
    PreviewExpired,
    TakesTooMuch,
    UndoAfterShortfall,
)
from blackjack.reports.refusals import NoSeason
from blackjack.ui.refusals import (
    AmbiguousNumber,
    EveryoneAsModerators,
    FileNotDelivered,
    NotYourPreview,
    ValueWithoutSetting,
)
from blackjack.wallets.refusals import BadAmount
from tests.support.payloads import MODERATOR_ID, File
from tests.support.places import Role
from tests.support.wire import ADA, BO, CHANNEL, SERVER

BAD_FILES = [
    (FileUnreadable, "PK\x03\x04\x14\x00\x00\x00\x08\x00", ""),
    (FileNoHeader, "who,what\nAda,5", ""),
    (FileTwoColumns, f"id,balance,balance\n{ADA},5,6", "balance and balance"),
    (FileEmpty, "id,balance\n", ""),
    (FileBadId, f"id,balance\n{ADA},5\nAda,5", "Row 3: “Ada”"),
    (FileRoundedId, "id,balance\n1.23457E+17,5", "Row 2: the id 1.23457E+17"),
    (FileRepeatedId, f"id,balance\n{ADA},5\n{BO},5\n{ADA},6", "Row 4 repeats the id of row 2"),
    (FileBadBalance, f"id,balance\n{ADA},lots", "Row 2: “lots”"),
    (FileAmbiguousBalance, f"id,balance\n{ADA},1.234", "Row 2: the dot in 1.234"),
    (FileOpenQuote, f'id,name,balance\n{ADA},"Ada,5\n{BO},Bo,6', "Row 2 "),
    (FileExtraCells, f"id,balance\n{ADA},1,500", "Row 2 "),
]


async def test_actions_that_have_nothing_to_act_on(scene):
    await scene.refused(NotBanned, scene.mod("unban", ADA), "player1 is")
    await scene.mod("ban", ADA)
    await scene.refused(AlreadyBanned, scene.mod("ban", ADA), "player1 is")
    await scene.slash_in(CHANNEL + 1, BO, "table")
    await scene.refused(NoTable, scene.mod("close-table"))
    await scene.refused(NoSeason, scene.slash(BO, "leaderboard", season=2), "This is season 1,")


async def test_an_adjustment_stays_between_zero_and_the_ceiling(scene):
    for amount in ("0", "lots"):
        await scene.refused(BadAmount, scene.mod("adjust", ADA, amount=amount))
    await scene.refused(TakesTooMuch, scene.mod("adjust", ADA, amount="-1000.01"), "player1 has only 1,000 credits,")
    await scene.set_balance(ADA, 10**12)
    await scene.refused(BalanceLimit, scene.mod("adjust", ADA, amount="0.01"), "1,000,000,000,000 credits at most")


async def test_actions_that_cannot_be_undone(scene):
    await scene.refused(NothingToUndo, scene.mod("undo"))
    await scene.refused(NoAction, scene.mod("undo", action=7), "#7.")
    await scene.mod("adjust", ADA, amount="5")
    await scene.mod("reset", ADA)
    await scene.refused(Overtaken, scene.mod("undo", action=1), "#1 would wipe out or contradict #2")
    preview = (await scene.mod("undo")).message
    await scene.confirmed(MODERATOR_ID, "mod undo")
    await scene.refused(AlreadyUndone, scene.click(MODERATOR_ID, preview, "Confirm"), "#2 was already undone by #3")
    await scene.refused(NotUndoable, scene.mod("undo", action=3), "#3 ")
    await scene.confirmed(MODERATOR_ID, "mod reset-all")
    await scene.refused(EarlierSeason, scene.mod("undo", action=1), "#1.")


async def test_undos_out_of_order_make_no_credits(scene):
    for amount in ("5000", "-5000"):
        await scene.mod("adjust", ADA, amount=amount)
    assert "4,000 was already spent or taken away" in (await scene.confirmed(MODERATOR_ID, "mod undo", action=1)).text
    await scene.refused(UndoAfterShortfall, scene.mod("undo", action=2), "#3 stopped at 0")
    for amount in ("100", "-100"):
        await scene.mod("adjust", ADA, amount=amount)
    await scene.confirmed(MODERATOR_ID, "mod undo")
    assert await scene.wire.wallet(ADA) == (100, 0)


async def test_a_reset_all_does_only_what_its_preview_said(scene):
    preview = (await scene.mod("reset-all")).message
    await scene.set(starting_credits=5)
    await scene.refused(PreviewExpired, scene.click(MODERATOR_ID, preview, "Confirm"))
    preview = (await scene.mod("reset-all")).message
    await scene.confirmed(MODERATOR_ID, "mod reset-all")
    await scene.refused(PreviewExpired, scene.click(MODERATOR_ID, preview, "Confirm"))


async def test_a_preview_is_its_askers_and_lasts_ten_minutes_or_until_it_is_cancelled(scene, clock):
    cancelled, late, in_time = [(await scene.shown(ADA, "account break", length="1h")).snapshot() for _ in range(3)]
    for label in ("Confirm", "Cancel"):
        await scene.refused(NotYourPreview, scene.click(BO, in_time, label))
    await scene.click(ADA, cancelled, "Cancel")
    await scene.refused(PreviewExpired, scene.click(ADA, cancelled, "Confirm"))
    await clock.advance(599)
    assert "You are on a break" in (await scene.click(ADA, in_time, "Confirm")).message.text
    await clock.advance(1)
    await scene.refused(PreviewExpired, scene.click(ADA, late, "Confirm"))


async def test_settings_that_cannot_be_set(scene):
    await scene.refused(NoSetting, scene.mod("settings", setting="luck", value="7"), "called luck.")
    await scene.refused(BadSetting, scene.mod("settings", setting="decks", value="9"), "from 1 to 8")
    await scene.refused(AmbiguousNumber, scene.mod("settings", setting="starting_credits", value="1.000"), "in 1.")
    picker = (await scene.mod("settings", setting="mod_role")).message
    everyone = Role(SERVER, SERVER, "@everyone")
    await scene.refused(EveryoneAsModerators, scene.wire.pick(MODERATOR_ID, picker, everyone))


async def test_files_that_cannot_be_imported(scene):
    for refusal, text, saying in BAD_FILES:
        await scene.refused(refusal, scene.mod("import", file=scene.upload(text)), saying)
    file = scene.upload(f"id,balance\n{ADA},5")
    await scene.refused(FileTooLarge, scene.mod("import", file=File(file, size=10**7 + 1)), "rows and 10 MB")
    scene.wire.discord.files.clear()
    await scene.refused(FileNotDelivered, scene.mod("import", file=file))


async def test_a_value_needs_its_setting_which_may_go_by_its_plain_name(scene):
    await scene.refused(ValueWithoutSetting, scene.mod("settings", value="4"))
    too_high = scene.mod("settings", setting="Smallest bet", value="600")
    await scene.refused(BadSetting, too_high, "from 1 to 500. Nothing was changed. The smallest bet cannot be above")
