"""What a set of rules is worth to a player, and the picture of its best moves."""

from blackjack.core.refusals import CoachNotReady
from blackjack.core.runtime import Runtime
from blackjack.core.server import Server
from blackjack.engine.rules import Rules
from blackjack.odds.chart import chart
from blackjack.worker import jobs

_CHARTS_KEPT = 16


async def player_ev(server: Server) -> float | None:
    """What best play wins per unit bet, or None if that cannot be worked out just now."""
    try:
        return (await server.runtime.odds.wait_for(server.settings.rules)).player_ev
    except CoachNotReady:
        return None


class StrategyCharts:
    """Has the worker draw each chart once, and keeps the latest few."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._pictures: dict[tuple[Rules, tuple[str, ...]], dict[str, bytes]] = {}

    async def pictures(self, rules: Rules, labels: dict[str, str]) -> dict[str, bytes]:
        """One for each section of the chart."""
        key = rules, tuple(labels.values())
        if key in self._pictures:
            return self._pictures[key]
        moves = chart(await self._runtime.odds.wait_for(rules))
        pictures = self._pictures[key] = await self._runtime.worker.run(jobs.draw_strategy, moves, labels)
        if len(self._pictures) > _CHARTS_KEPT:
            del self._pictures[next(iter(self._pictures))]
        return pictures
