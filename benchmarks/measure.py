"""What the scenarios share: starting a bot, and measuring it over a stretch of play."""

import asyncio
import statistics
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil

from tests.support.players import Crowd, server_id, user_id
from tests.support.process import BotProcess, until
from tests.support.standin import StandIn

FLOOR = Path(__file__).with_name("floor.py")
NO_GAP = Path(__file__).with_name("no_gap.py")
RICH = "[economy]\nstarting_credits = 1000000\n"
NO_BACKUPS = "[storage]\nbackups_kept = 0\n"
FLAT_OUT = f"[table]\ndeal_delay_seconds = 0.05\n{RICH}"


@asynccontextmanager
async def running(folder, config, rate_limits=False, script=NO_GAP):
    async with StandIn(rate_limits) as standin, BotProcess(standin, folder, config, script=script) as bot:
        if script != FLOOR:
            await warmed_up(bot)
        yield bot


async def warmed_up(bot):
    """Waits for the emoji and the odds, which are worked out once."""
    await until(lambda: len(bot.standin.emoji) == 53, 60)
    spent = None
    while spent != (spent := round(cpu_seconds(bot), 1)):
        await asyncio.sleep(0.7)


def cpu_seconds(bot):
    """Of the bot, and of its worker process."""
    process = psutil.Process(bot.process.pid)
    total = sum(process.cpu_times()[:4])
    for child in process.children():
        with suppress(psutil.NoSuchProcess):
            total += sum(child.cpu_times()[:2])
    return total


def megabytes(bot, children=False):
    process = psutil.Process(bot.process.pid)
    return sum(part.memory_info().rss for part in [process, *(process.children() if children else [])]) / 1e6


def crowd(bot, players, pause=0.0, servers=None, users=None):
    servers = servers or [server_id(number) for number in range(max(players // 10, 1))]
    return Crowd(bot.standin, users or [user_id(number) for number in range(players)], servers, pause)


async def stretch(bots, players, seconds, warm_up=4):
    await asyncio.sleep(warm_up)
    standin = bots[0].standin
    players.reset()
    counts, cpu, started = standin.counts.copy(), sum(map(cpu_seconds, bots)), time.monotonic()
    await asyncio.sleep(seconds)
    cpu, seconds = sum(map(cpu_seconds, bots)) - cpu, time.monotonic() - started
    counts, rounds = standin.counts - counts, max(players.rounds, 1)
    percentiles = statistics.quantiles(players.latencies, n=100)
    return SimpleNamespace(
        cpu_ms=1000 * cpu / rounds,
        cores=cpu / seconds,
        rounds_per_s=rounds / seconds,
        requests=counts["requests"] / rounds,
        bot_token=counts["bot_token"],
        rate_limited=counts[429],
        missed=players.missed,
        refused=players.refused,
        deferred=players.deferred,
        answers=len(players.latencies),
        p50_ms=1000 * percentiles[49],
        p99_ms=1000 * percentiles[98],
        mb=sum(map(megabytes, bots)),
    )


def report(name, figures=None, **more):
    shown = (vars(figures) if figures else {}) | more
    values = (f"{key}={value:,.2f}" if isinstance(value, float) else f"{key}={value}" for key, value in shown.items())
    print(f"{name}: {' '.join(values)}", flush=True)
