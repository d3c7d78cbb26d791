import asyncio
import os
import time

import pytest

from blackjack.core.odds_cache import OddsCache
from blackjack.core.refusals import CoachNotReady
from blackjack.engine.rules import Rules
from blackjack.worker import jobs, pool
from blackjack.worker.pool import Worker, WorkerError
from tests.support.fakes import run_job
from tests.support.world import refused


async def test_a_worker_that_dies_is_replaced(clock):
    worker = Worker(clock.later)
    with pytest.raises(WorkerError):
        await worker.run(os._exit, 1)
    cards, pid = await asyncio.gather(worker.run(jobs.draw_cards), worker.run(os.getpid))
    worker.close()
    assert (len(set(cards.values())), pid == os.getpid()) == (53, False)


async def test_an_unexpected_error_is_logged_and_leaves_no_request_hanging(clock, monkeypatch, caplog):
    broken, sound = Rules(decks=1), Rules()

    async def run(_worker, job, rules):
        if rules == broken:
            raise MemoryError
        return run_job(job, rules)

    monkeypatch.setattr(Worker, "run", run)
    odds = OddsCache(Worker(clock.later), clock)
    odds.prepare(broken)
    assert (await odds.wait_for(sound)).rules == sound
    assert "MemoryError" in caplog.text
    with refused(CoachNotReady):
        await odds.wait_for(broken)

    broken, wanted = None, broken
    clock.step(-3600)
    await clock.advance(30)
    assert (await odds.wait_for(wanted)).rules == wanted


async def test_a_stuck_worker_is_replaced(clock):
    worker = Worker(clock.later)
    stuck = [asyncio.create_task(worker.run(time.sleep, 1000)) for _ in range(6)]
    await asyncio.sleep(0)
    stuck.pop().cancel()
    await clock.advance(300)
    assert {type(error) for error in await asyncio.gather(*stuck, return_exceptions=True)} == {WorkerError}
    assert await worker.run(abs, -1) == 1
    worker.close()


async def test_a_worker_that_cannot_start_asks_for_another_try(clock, monkeypatch, caplog):
    def no_semaphores(_processes):
        raise OSError(38, "Function not implemented")

    monkeypatch.setattr(pool, "process_pool", no_semaphores)
    with pytest.raises(WorkerError):
        await Worker(clock.later).run(abs, -1)
    assert "Function not implemented" in caplog.text
