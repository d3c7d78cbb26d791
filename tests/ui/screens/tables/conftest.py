import pytest

from blackjack.worker.pool import Worker, WorkerError
from tests.support.world import ADA, BO, CY, DI


@pytest.fixture
def url(sqlite_url):
    """A screen is drawn from memory, and is the same on every database."""
    return sqlite_url


@pytest.fixture
def world(world, monkeypatch):
    """It has no worker, which spares a test that changes the rules the seconds that their odds would take."""

    async def fail(*_arguments, **_options):
        raise WorkerError

    monkeypatch.setattr(Worker, "run", fail)
    world.names = {ADA: "Ada", BO: "Bo", CY: "Cy", DI: "Di"}
    return world
