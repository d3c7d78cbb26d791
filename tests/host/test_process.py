"""The unmodified bot as a process."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys

import aiohttp
import psutil
import pytest

from blackjack.engine.hands import Move
from blackjack.engine.proof import prove, write_proof
from blackjack.engine.round import Deal, Round
from blackjack.engine.rules import Rules
from tests import kills
from tests.support.players import Crowd, server_id, user_id
from tests.support.process import BotProcess, cli, command_line, environment, fails_with, until
from tests.support.standin import TOKEN, StandIn
from tests.support.world import ADA, BO, SERVER, World

FAST = "[table]\ndeal_delay_seconds = 0.05\n[economy]\nstarting_credits = 1000000\n"
unix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix signals or a pseudo-terminal")


@pytest.fixture
async def standin():
    async with StandIn(rate_limits=False) as running:
        yield running


def crowd(standin, servers=2):
    return Crowd(standin, [user_id(n) for n in range(20)], [server_id(n) for n in range(servers)])


async def test_start_up_failures_end_in_one_plain_message_before_any_login(tmp_path, standin):
    fails_with(await cli(tmp_path, url=standin.url, token=None), "DISCORD_TOKEN")
    (tmp_path / "data").write_text("a file where the folder should be")
    fails_with(await cli(tmp_path, url=standin.url), f"Cannot write to {tmp_path / 'data'}")
    (tmp_path / "data").unlink()
    (tmp_path / "data").mkdir()
    (tmp_path / "data/blackjack.db").write_bytes(b"damaged" * 999)
    fails_with(await cli(tmp_path, url=standin.url), "blackjack-bot restore")
    fails_with(await cli(tmp_path, "doctor", token=None), "blackjack-bot restore")
    assert standin.counts["requests"] == 0


async def test_a_revoked_token_is_tried_once_and_never_logged(tmp_path, standin):
    result = await cli(tmp_path, url=standin.url, token="revoked.secret.token")
    fails_with(result, "Discord refused the token")
    assert ("secret" in result.stderr + result.stdout, standin.counts["requests"]) == (False, 1)
    fails_with(await cli(tmp_path), "Cannot reach Discord")
    doctor = await cli(tmp_path, "doctor", url=standin.url, token=f'"{TOKEN}" ')
    assert (doctor.returncode, doctor.stdout.count("ok  "), standin.counts["identify"]) == (0, 3, 0)


@unix_only
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
async def test_a_hosts_day(tmp_path, standin, stop):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    async with (
        BotProcess(standin, tmp_path, f"{FAST}[monitor]\nport = {port}") as bot,
        crowd(standin) as players,
    ):
        await until(lambda: players.rounds > 100 and len(standin.emoji) == 53)
        fails_with(await cli(tmp_path, url=standin.url), "Another copy of the bot")
        for command in (["backup", "copy.db"], ["audit"]):
            assert (await cli(tmp_path, *command)).returncode == 0
        async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
            assert (await session.get("/health")).status == 200
            metrics = await (await session.get("/metrics")).text()
        assert all(f"blackjack_{name}" in metrics for name in ("click_seconds", "commit_seconds", "open_tables"))
        assert not any("numpy" in part.path for part in psutil.Process(bot.process.pid).memory_maps())

        bot.process.send_signal(stop)
        assert await asyncio.to_thread(bot.process.wait, 10) == 0
        assert (await cli(tmp_path, "restore", "copy.db")).returncode == 0
        await bot.start()
        players.reset()
        await until(lambda: players.rounds > 100)
    assert (standin.counts["sync"], len(standin.emoji)) == (1, 53)
    assert ("(new)" in bot.log, "(existing" in bot.log, bot.log.count("oauth2/authorize")) == (True, True, 2)
    assert not any(word in bot.log for word in (TOKEN, "Traceback", "ERROR"))


async def test_kills_lose_nothing_and_leave_no_worker(tmp_path, standin):
    assert (await kills.run(tmp_path / "kills", 4, seed=1))["rounds"] > 20
    async with BotProcess(standin, tmp_path) as bot:
        children = await until(psutil.Process(bot.process.pid).children)
    await until(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))


async def test_two_processes_share_postgresql(tmp_path, standin, postgres_url):
    def process(name, count, shard):
        config = f'{FAST}[storage]\nurl = "{postgres_url}"\n[discord]\nshard_count = {count}\nshard_ids = [{shard}]'
        return BotProcess(standin, tmp_path / name, config, shard)

    first, second = process("first", 2, 0), process("second", 2, 1)
    try:
        await asyncio.gather(first.start(), second.start())
        async with crowd(standin) as players:
            await until(lambda: players.rounds > 100)
            fails_with(await cli(second.folder, url=standin.url), "running shard 1")
            await second.kill()
            players.reset()
            await until(lambda: players.rounds > 100)
            await first.kill()
            async with process("alone", 1, 0) as alone:
                await players.finish(20)
    finally:
        await asyncio.gather(first.kill(), second.kill())
    assert (standin.counts["sync"], players.open_rounds, "refunded" in alone.log) == (1, 0, False)
    copied = await cli(alone.folder, "copy", "sqlite:///copy.db")
    assert (copied.returncode, "The books balance: 20 accounts" in copied.stdout) == (0, True)
    fails_with(await cli(alone.folder, "backup", "file"), "pg_dump")


async def test_forget_erases_a_user_mid_hand_and_then_a_server(tmp_path, clock):
    fails_with(await cli(tmp_path, "audit"), "There is no database")
    async with World(f"sqlite:///{tmp_path}/data/blackjack.db", clock) as world:
        await world.shared_round(ADA, BO)
        fails_with(await cli(tmp_path, "forget", "--user", ADA), "Stop it first")
    for option, id, accounts in (("--user", ADA, 1), ("--server", SERVER, 0)):
        assert (await cli(tmp_path, "forget", option, id)).stdout.startswith("Erased")
        assert f"The books balance: {accounts} accounts" in (await cli(tmp_path, "audit")).stdout


@unix_only
async def test_the_first_run_takes_a_token_without_echo_and_keeps_it_private(tmp_path, standin):
    (tmp_path / "config.toml").write_text(FAST)
    terminal, attached = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), attached)
    process = subprocess.Popen(
        command_line(standin.url), cwd=tmp_path, env=environment(None), start_new_session=True, **streams
    )
    screen = ""
    try:
        for prompt, answer in (
            ("Choose", "1"),
            ("Paste the", "wrong"),
            # A terminal takes the first Ctrl+V to mean that the next key is to be passed on.
            ("Paste the", "\x16\x16"),
            ("Paste the", TOKEN),
            ("is serving", ""),
        ):
            seen = len(screen)
            while prompt not in screen[seen:]:
                screen += (await asyncio.to_thread(os.read, terminal, 4096)).decode()
            os.write(terminal, f"{answer}\n".encode())
    finally:
        process.kill()
        process.wait()
        os.close(attached)
        os.close(terminal)
    assert (TOKEN in screen, "refused the token" in screen, "permissions=274877926400" in screen) == (
        False,
        True,
        True,
    )
    assert "Paste with a right-click" in screen
    stored = tmp_path / "discord.token"
    assert (stored.read_text().strip(), stored.stat().st_mode & 0o777) == (TOKEN, 0o600)
    assert (tmp_path / "config.toml").read_text() == FAST


async def test_odds_simulate_and_verify(tmp_path):
    odds = json.loads((await cli(tmp_path, "odds", "--rule", "decks=6", "--json")).stdout)
    [hand] = [hand for hand in odds["hands"] if (hand["cards"], hand["up"]) == (["T", "6"], "T")]
    assert (len(odds["hands"]), hand["best"], hand["split"]) == (550, "surrender", None)
    assert odds["player_ev"] == pytest.approx(-0.0033027, abs=1e-6)
    fails_with(await cli(tmp_path, "odds", "--rule", "decks=9"), "`rules.decks` must be")
    run = json.loads((await cli(tmp_path, "simulate", "--rounds", "50,000", "--seed", 1, "--json")).stdout)
    assert run["rounds"] == 50_000
    assert abs(run["player_ev"] - run["exact_player_ev"]) < 3 * run["standard_error"] < 0.02

    deal, moves = Deal(Rules(), (500,), bytes(32), "1"), [(0, Move.STAND_ALL)]
    net = Round.replay(deal, moves).payout(0).net
    for name, paid in (("true", net), ("false", net + 1)):
        (tmp_path / name).write_bytes(write_proof(prove(1, deal, moves, [paid])))
    assert (await cli(tmp_path, "verify", "true")).returncode == 0
    fails_with(await cli(tmp_path, "verify", "false"), "payout")
    fails_with(await cli(tmp_path, "verify", sys.executable), "is not a proof")


def test_the_suite_refuses_other_hosts(request):
    assert request.config.getoption("--allow-hosts") == "127.0.0.1,::1"
    assert socket.socket.connect.__module__ == "pytest_socket"
