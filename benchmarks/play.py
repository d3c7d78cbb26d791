"""Play under load: the real bot as a process, every move durable."""

import asyncio
import os
import secrets
import statistics
import time
from contextlib import AsyncExitStack

import asyncpg
from sqlalchemy import make_url

from benchmarks import large
from benchmarks.measure import (
    FLAT_OUT,
    FLOOR,
    NO_BACKUPS,
    RICH,
    crowd,
    megabytes,
    report,
    running,
    stretch,
    warmed_up,
)
from tests.support.players import server_id, user_id
from tests.support.process import BotProcess
from tests.support.standin import StandIn

TURNS = 5


async def _by_turns(name, base, other, **seating):
    """The two take turns, so that a change in the machine's speed falls on both."""
    ratios = []
    for _ in range(TURNS):
        figures = []
        for bot in (base, other):
            async with crowd(bot, 200, **seating) as players:
                figures.append(await stretch([bot], players, 6, warm_up=2))
                await players.finish(10)
        report("  base", figures[0])
        report("  bot ", figures[1])
        ratios.append(figures[1].cpu_ms / figures[0].cpu_ms)
    report(name, median=statistics.median(ratios), lowest=min(ratios), highest=max(ratios))


async def flat(scratch):
    async with (
        running(scratch / "floor", "", script=FLOOR) as floor,
        running(scratch / "flat", FLAT_OUT) as bot,
    ):
        await _by_turns("CPU a round, against the floor", floor, bot)


async def big(scratch):
    await large.install(scratch / "big")
    # The first daily backup would fall within the measured stretch.
    config = FLAT_OUT + NO_BACKUPS
    async with running(scratch / "empty", config) as empty, running(scratch / "big", config) as full:
        seating = {"servers": [large.SERVER], "users": large.spread(200)}
        await _by_turns("CPU a round on a million accounts, against an empty database", empty, full, **seating)


async def paced(scratch):
    for tables in (1000, 2000, 4000, 6000, 8000, 10_000):
        async with (
            running(scratch / f"paced{tables}", RICH, rate_limits=True) as bot,
            crowd(bot, tables, 4) as players,
        ):
            figures = await stretch([bot], players, 30, warm_up=10)
        passed = not (figures.missed or figures.rate_limited or figures.refused or figures.deferred)
        report(f"{tables} tables, a click every 4 s", figures, passed=passed)
        if not passed:
            return


async def overload(scratch):
    """Flat out, 200 players already keep its core busy."""
    early = [user_id(100_000 + number) for number in range(200)]
    for name, count, pause, config in (("2,000 flat out", 2000, 0, FLAT_OUT), ("20,000 paced", 20_000, 4, RICH)):
        async with running(scratch / f"overload{count}", config) as bot, crowd(bot, 200, 8, users=early) as seated:
            await asyncio.sleep(8)
            async with crowd(bot, count, pause) as flood:
                await asyncio.sleep(5)
                seated.reset()
                were_open = seated.open_rounds
                figures, _ = await asyncio.gather(stretch([bot], flood, 30, warm_up=0), seated.finish(60))
                report(f"Overload, {name}", figures)
                report("  Rounds from before it", open=were_open, left_open=seated.open_rounds, missed=seated.missed)


async def memory(scratch):
    async with running(scratch / "memory", FLAT_OUT) as bot, crowd(bot, 200) as players:
        for rounds in (10_000, 20_000, 50_000, 100_000, 150_000, 200_000):
            while players.rounds < rounds:
                await asyncio.sleep(0.2)
            report(f"After {rounds} rounds", mb=megabytes(bot), with_worker_mb=megabytes(bot, children=True))


async def restart(scratch):
    async with running(scratch / "restart", f"[table]\nsolo_turn_seconds = 900\n{RICH}") as bot:
        standin, hands, number = bot.standin, [], 0
        while len(hands) < 10_000:
            seats = [(user_id(n), server_id(n // 10)) for n in range(number, number + 100)]
            number += 100
            dealing = [await standin.slash(user, server, server + 1, "blackjack") for user, server in seats]
            tables = await asyncio.gather(*(interaction.answered for interaction in dealing))
            hands += [(*seat, table) for seat, table in zip(seats, tables, strict=True) if "Stand" in table.buttons]
        await bot.kill()
        standin.rate_limits, started = True, time.monotonic()
        await bot.start()
        user, server, table = hands[-1]
        await (await standin.click(user, server, table, table.buttons["Stand"])).answered
        seconds = time.monotonic() - started
        await asyncio.sleep(5)
        report(
            "Restart",
            open_rounds=len(hands),
            seconds=seconds,
            mb=megabytes(bot),
            rate_limited=standin.counts[429],
        )


async def postgres(scratch):
    if not (server := os.environ.get("BLACKJACK_TEST_POSTGRES")):
        print("Skipped the PostgreSQL run: set BLACKJACK_TEST_POSTGRES to a server's URL.")
        return
    name = f"blackjack_benchmark_{secrets.token_hex(4)}"
    url = make_url(server).set(database=name).render_as_string(hide_password=False)
    async with AsyncExitStack() as stack:
        admin = await asyncpg.connect(server)
        stack.push_async_callback(admin.close)
        await admin.execute(f"CREATE DATABASE {name}")
        stack.push_async_callback(admin.execute, f"DROP DATABASE {name} WITH (FORCE)")
        standin, bots = await stack.enter_async_context(StandIn()), []
        for shard in range(2):
            config = f'{RICH}[storage]\nurl = "{url}"\n[discord]\nshard_count = 2\nshard_ids = [{shard}]\n'
            bots.append(await stack.enter_async_context(BotProcess(standin, scratch / f"shard{shard}", config, shard)))
            await warmed_up(bots[-1])
        async with crowd(bots[0], 2000, 4) as players:
            report(
                "Two processes on PostgreSQL, 2,000 paced tables",
                await stretch(bots, players, 30, warm_up=10),
            )
