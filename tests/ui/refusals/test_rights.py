from blackjack.reports.refusals import NoRound
from blackjack.ui.commands import FEATURES
from blackjack.ui.refusals import NeedsManageServer, NotModerator, ServerOnly, WrongChannel
from blackjack.ui.routing import Router
from tests.support.payloads import MODERATOR_ID, User
from tests.support.wire import ADA, BO, CHANNEL, CY


async def make_moderators(scene, *users):
    role = await scene.wire.add_role("Croupiers")
    await scene.set(mod_role=role.id)
    for user in users:
        scene.set_member(user, roles=[role])
    return role


async def test_no_mod_command_runs_for_a_member(scene):
    values = {"member": User(BO), "amount": "5", "number": 1, "file": scene.upload(f"id,balance\n{BO},5")}
    [group] = [command for command in Router(None, FEATURES).commands() if command.name == "mod"]
    await make_moderators(scene, BO)
    scene.set_member(ADA, roles=[await scene.wire.add_role("Regulars")], manage_messages=True)
    for command in group.commands:
        options = {option.name: values[option.name] for option in command.parameters if option.required}
        await scene.refused(NotModerator, scene.slash(ADA, command.qualified_name, **options))
    assert await scene.wire.suggest(ADA, "mod settings", "setting", setting="") == {}


async def test_the_role_manage_server_and_administrator_each_moderate(scene):
    await make_moderators(scene, ADA)
    scene.set_member(BO, manage_guild=True)
    scene.set_member(CY, administrator=True)
    for user in (ADA, BO, CY):
        await scene.slash(user, "mod adjust", member=User(ADA), amount="1")
    assert await scene.wire.wallet(ADA) == (1003, 0)


async def test_a_former_moderator_pages_neither_the_log_nor_anothers_history(scene):
    await make_moderators(scene, ADA)
    for _ in range(20):
        await scene.mod("adjust", BO, amount="1")
    pages = [await scene.shown(ADA, "mod log"), await scene.shown(ADA, "mod history", member=User(BO))]
    scene.set_member(ADA)
    for page in pages:
        await scene.refused(NotModerator, scene.click(ADA, page, "Next"))
    own = await scene.shown(BO, "history")
    assert "Starting balance" in (await scene.click(BO, own, "Next")).message.text


async def test_a_former_moderator_confirms_and_picks_nothing(scene):
    await make_moderators(scene, ADA)
    await scene.mod("adjust", BO, amount="1")
    previews = [
        await scene.shown(ADA, "mod reset-all"),
        await scene.shown(ADA, "mod undo"),
        await scene.shown(ADA, "mod import", file=scene.upload(f"id,balance\n{BO},5")),
    ]
    picker = await scene.shown(ADA, "mod settings", setting="log_channel")
    scene.set_member(ADA)
    for preview in previews:
        await scene.refused(NotModerator, scene.click(ADA, preview, "Confirm"))
    await scene.refused(NotModerator, scene.wire.pick(ADA, picker, await scene.wire.add_channel("log")))


async def test_only_manage_server_changes_the_moderator_role_or_undoes_that(scene):
    role = await make_moderators(scene, ADA)
    await scene.refused(NeedsManageServer, scene.slash(ADA, "mod settings", setting="mod_role", value="none"))
    picker = await scene.shown(ADA, "mod settings", setting="mod_role")
    await scene.refused(NeedsManageServer, scene.wire.pick(ADA, picker, role))
    await scene.refused(NeedsManageServer, scene.slash(ADA, "mod undo"))
    scene.set_member(BO, roles=[role], manage_guild=True)
    preview = await scene.shown(BO, "mod undo")
    scene.set_member(BO, roles=[role])
    await scene.refused(NeedsManageServer, scene.click(BO, preview, "Confirm"))
    assert "Undid #1" in (await scene.confirmed(MODERATOR_ID, "mod undo")).text


async def test_direct_messages_have_only_solo_play(scene):
    for command in ("table", "tournament", "leaderboard", "mod log"):
        await scene.refused(ServerOnly, scene.direct_message(ADA, command))
    await scene.refused(ServerOnly, scene.direct_message(ADA, "give", member=User(BO), amount="5"))
    for command in ("balance", "stats"):
        await scene.refused(ServerOnly, scene.direct_message(ADA, command, member=User(BO)))
    assert (await scene.direct_message(ADA, "balance", member=User(ADA))).message.text == "You have **1,000 credits**."


async def test_a_round_of_a_direct_message_is_its_players_alone(scene, stack):
    stack("A 7 K T")
    await scene.direct_message(ADA, "blackjack")
    await scene.refused(NoRound, scene.direct_message(BO, "verify", round=1))


async def test_nothing_is_staked_or_posted_outside_the_channels_for_play(scene):
    table = await scene.shown(BO, "table")
    form = await scene.click(BO, table, "Bet…")
    allowed = await scene.wire.add_channel("casino")
    await scene.set(channels=allowed.id)
    for command in ("blackjack", "table", "tournament", "leaderboard"):
        await scene.refused(WrongChannel, scene.slash(ADA, command), f"<#{allowed.id}>")
    await scene.refused(WrongChannel, scene.slash(ADA, "bet", amount="5"))
    await scene.refused(WrongChannel, scene.slash(ADA, "give", member=User(BO), amount="5"))
    await scene.refused(WrongChannel, scene.click(ADA, table, "Deal me in"))
    await scene.refused(WrongChannel, scene.wire.submit(form, "50"))
    await scene.set(channels=CHANNEL)
    await scene.click(ADA, table, "Deal me in")
    assert await scene.wire.wallet(ADA) == (990, 10)
