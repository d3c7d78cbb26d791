import asyncio
import itertools

from blackjack.core.refusals import CoachNotReady, Overloaded, Restarting, ServerBusy, StorageDown, WorkerBusy
from blackjack.ui.refusals import Automod, Broken, ExportRunning
from tests.support.payloads import MODERATOR_ID
from tests.support.process import until
from tests.support.wire import ADA, BO, CHANNEL, SERVER


async def rush(wire):
    """Enough interactions to count as load. By Discord's clock, they and all that follow were made at one moment."""
    standin = wire.discord
    standin.new_id = itertools.count(standin.new_id()).__next__
    for _ in range(101):
        await standin.slash(BO, SERVER, CHANNEL, "help")
    await until(lambda: wire.served == 101)
    assert wire.bot.context.outbox.load.in_flight == 0


async def test_a_stop(scene, stack):
    stack("T 7 T T")
    table = await scene.shown(ADA, "blackjack")
    scene.wire.bot.servers.stop()
    await scene.refused(Restarting, scene.click(ADA, table, "Stand"))


async def test_a_database_that_is_away(scene, tmp_path, caplog):
    async def bet_while_it_is_away():
        moved = (tmp_path / "blackjack.db").rename(tmp_path / "gone")
        answer = await scene.slash(ADA, "blackjack")
        moved.rename(tmp_path / "blackjack.db")
        return answer

    await scene.refused(StorageDown, bet_while_it_is_away())
    caplog.clear()


async def test_an_import_that_is_not_yet_applied(scene, tmp_path, clock):
    server, database, gone = scene.wire.bot.servers.get(SERVER), tmp_path / "blackjack.db", tmp_path / "gone"

    def lose_the_database_once_it_is_accepted(_seconds):
        if server.paused:
            database.rename(gone)

    server.runtime.ledger.on_commit = lose_the_database_once_it_is_accepted
    file = scene.upload(f"id,balance\n{ADA},77")
    assert "The rest is applied" in (await scene.confirmed(MODERATOR_ID, "mod import", file=file)).text
    gone.rename(database)

    await scene.refused(ServerBusy, scene.slash(ADA, "blackjack"))
    await scene.refused(ServerBusy, scene.mod("reset", ADA))
    preview = (await scene.mod("import", file=file)).message
    await scene.refused(ServerBusy, scene.click(MODERATOR_ID, preview, "Confirm"))
    await clock.advance(60)
    assert await scene.wire.wallet(ADA) == (77, 0)


async def test_a_backlog(scene, clock):
    await rush(scene.wire)
    await clock.advance(1)
    for command in ("blackjack", "table", "tournament"):
        await scene.refused(Overloaded, scene.slash(ADA, command))


async def test_a_command_that_discord_has_given_up_on_does_not_happen_after_all(wire):
    await rush(wire)
    standin, new_id = wire.discord, wire.discord.new_id
    four_seconds = 4000 << 22
    standin.new_id = lambda: new_id() - four_seconds
    late = await standin.slash(ADA, SERVER, CHANNEL, "daily")
    standin.new_id = new_id
    await wire.slash(BO, "daily")
    assert (late.message, await wire.wallet(ADA)) == (None, (1000, 0))


async def test_a_second_export_at_once(scene):
    wire, release = scene.wire, asyncio.Event()
    await scene.slash(ADA, "daily")
    wire.fail("callback", release)
    await wire.discord.slash(ADA, SERVER, CHANNEL, "account export")
    await until(lambda: not wire.discord.faults["callback"])
    await scene.refused(ExportRunning, scene.slash(ADA, "account export"))
    release.set()
    await until(lambda: wire.served == 3)
    assert "All that is stored" in (await scene.shown(ADA, "account export")).text


async def test_a_worker_that_fails(scene, stack, dead_worker):
    await scene.refused(WorkerBusy, scene.slash(ADA, "strategy"))
    await scene.set(hit_soft_17="on")
    stack("T 7 T T")
    await scene.slash(ADA, "blackjack")
    for command in ("hint", "strategy"):
        await scene.refused(CoachNotReady, scene.slash(ADA, command))


async def test_an_answer_that_automod_blocks(scene):
    scene.wire.fail("callback", (400, 200000))
    await scene.refused(Automod, scene.slash(ADA, "leaderboard"))


async def test_a_command_that_this_release_does_not_have(scene):
    await scene.refused(Broken, scene.slash(ADA, "roulette"))
