"""The optional endpoint: /health for supervisors, and /metrics for Prometheus."""

import asyncio

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.aiohttp import make_aiohttp_handler

from blackjack.ui.client import Bot
from storage.errors import UnavailableError

_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3)
_HEALTH_SECONDS = 2.5


async def start_monitor(bot: Bot, host: str, port: int) -> web.AppRunner:
    servers, runtime = bot.servers, bot.servers.runtime
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    clicks = Histogram("blackjack_click_seconds", "Time to answer an interaction", buckets=_BUCKETS, registry=registry)
    commits = Histogram("blackjack_commit_seconds", "Time to store a batch", buckets=_BUCKETS, registry=registry)
    errors = Counter("blackjack_discord_errors", "Failed requests, by status/code", ["code"], registry=registry)
    tables = Gauge("blackjack_open_tables", "Tables with cards out or seats taken", registry=registry)
    tables.set_function(lambda: sum(table.must_resume for table in servers.every_table()))
    bot.router.on_answer = clicks.observe
    bot.context.outbox.failures.on_failure = lambda code: errors.labels(code).inc()
    runtime.ledger.on_commit = commits.observe

    async def takes_writes() -> bool:
        try:
            await runtime.database.ping()
        except UnavailableError:
            return False
        return True

    async def health(_request: web.Request) -> web.Response:
        try:
            # Shielded, since cancelling the ping would drop the connection that holds the shards.
            is_up = await asyncio.wait_for(asyncio.shield(takes_writes()), _HEALTH_SECONDS)
        except TimeoutError:
            is_up = False
        if not is_up:
            return web.Response(status=503, text="database unavailable\n")
        if runtime.online_shards != set(runtime.shards.ids):
            return web.Response(status=503, text="not connected to Discord\n")
        return web.Response(text="ok\n")

    app = web.Application()
    app.add_routes([web.get("/health", health), web.get("/metrics", make_aiohttp_handler(registry))])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
    await runner.setup()
    await web.TCPSite(runner, host, port).start()
    return runner
