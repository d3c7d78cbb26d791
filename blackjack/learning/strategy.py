"""What a set of rules is worth to a player, and the chart of its best moves with that player's progress."""

from msgspec import Struct
from msgspec.structs import replace

from blackjack.core.refusals import CoachNotReady
from blackjack.core.runtime import Runtime
from blackjack.core.server import Server
from blackjack.engine.rules import Rules
from blackjack.learning.lessons import Owed
from blackjack.odds.chart import chart, spots_by_cell
from blackjack.odds.spots import Spot
from blackjack.worker import jobs
from blackjack.worker.pool import WorkerError

_CHARTS_KEPT = 16


async def player_ev(server: Server) -> float | None:
    """What best play wins per unit bet, or None if that cannot be worked out just now."""
    try:
        return (await server.runtime.odds.wait_for(server.settings.rules)).player_ev
    except CoachNotReady:
        return None


class Section(Struct, frozen=True):
    """One picture of the chart, and a player's progress with its cells, each given by row and column."""

    picture: bytes
    cells: int
    learnt: list[tuple[int, int]]
    weak: list[tuple[int, int]]


class _Drawn(Struct, frozen=True):
    """A section with nobody's marks on it."""

    picture: bytes
    spots: list[list[list[Spot]]]


class StrategyCharts:
    """Has the worker draw each chart once, keeps the latest few, and marks a player's progress on a copy."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._drawn: dict[tuple[Rules, tuple[str, ...]], dict[str, _Drawn]] = {}

    async def sections(self, rules: Rules, labels: dict[str, str], owed: Owed) -> dict[str, Section]:
        sections = {}
        for name, drawn in (await self._unmarked(rules, labels)).items():
            section = _progress(drawn, owed)
            sections[name] = await self._marked(section) if section.learnt or section.weak else section
        return sections

    async def _marked(self, section: Section) -> Section:
        """If the worker is too busy, the chart is still worth having without its marks."""
        try:
            picture = await self._runtime.worker.run(
                jobs.mark_progress, section.picture, section.learnt, section.weak, keep_warm=True
            )
        except WorkerError:
            return section
        return replace(section, picture=picture)

    async def _unmarked(self, rules: Rules, labels: dict[str, str]) -> dict[str, _Drawn]:
        key = rules, tuple(labels.values())
        if key in self._drawn:
            return self._drawn[key]
        moves = chart(await self._runtime.odds.wait_for(rules))
        pictures = await self._runtime.worker.run(jobs.draw_strategy, moves, labels)
        drawn = self._drawn[key] = {name: _Drawn(pictures[name], spots) for name, spots in spots_by_cell(moves).items()}
        if len(self._drawn) > _CHARTS_KEPT:
            del self._drawn[next(iter(self._drawn))]
        return drawn


def _progress(drawn: _Drawn, owed: Owed) -> Section:
    """A cell is weak if any of its hands is, even after a draw. Else one right answer on two cards makes it learnt."""
    weak_spots = {spot._replace(has_drawn=False) for spot, count in owed.items() if count}
    cells = {(row, column): spots for row, columns in enumerate(drawn.spots) for column, spots in enumerate(columns)}
    weak = [cell for cell, spots in cells.items() if weak_spots.intersection(spots)]
    learnt = [cell for cell, spots in cells.items() if cell not in weak and owed.keys() & spots]
    return Section(drawn.picture, len(cells), learnt, weak)
