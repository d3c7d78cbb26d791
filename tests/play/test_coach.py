import asyncio
import os

import pytest

from blackjack.engine.rules import Rules
from blackjack.play.coach import Coach
from blackjack.worker import jobs
from blackjack.worker.pool import Worker, WorkerError


async def test_changing_the_rules_again_and_again_leaves_a_short_queue(clock, inline_worker):
    coach = Coach(Worker(clock.later), clock)
    asked = [Rules(decks=decks, max_hands=1) for decks in range(1, 9)]
    assert not any(coach.ready(rules) for rules in asked)
    assert (await coach.wait_for(asked[-1])).rules == asked[-1]
    assert [bool(coach.ready(rules)) for rules in asked] == [True, *[False] * 4, *[True] * 3]
    await clock.cancel_all()


async def test_a_worker_that_dies_is_replaced(clock):
    worker = Worker(clock.later)
    with pytest.raises(WorkerError):
        await worker.run(os._exit, 1)
    cards, pid = await asyncio.gather(worker.run(jobs.draw_cards), worker.run(os.getpid))
    worker.close()
    assert (len(set(cards.values())), pid == os.getpid()) == (53, False)
