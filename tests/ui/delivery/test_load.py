import asyncio

from blackjack.ui.delivery.load import Load


def arrive(load, per_second, seconds, lateness, start=1000.0, skew=500.0):
    for step in range(per_second * seconds):
        now = start + step / per_second
        load.note(now - skew - lateness, now)


def test_a_wrong_clock_or_a_slow_trickle_is_not_load():
    load = Load()
    arrive(load, 500, 2, lateness=0)
    assert not load.is_behind()
    arrive(load, 5, 10, lateness=2, start=1010)
    assert not load.is_behind()


def test_a_backlog_is_noticed_and_clears():
    load = Load()
    arrive(load, 500, 2, lateness=0)
    arrive(load, 500, 2, lateness=1, start=1002)
    assert load.is_behind()
    arrive(load, 500, 1, lateness=0.1, start=1004)
    assert not load.is_behind()


async def test_refusals_go_a_few_at_a_time_and_their_queue_is_bounded():
    load = Load()
    turns = [asyncio.create_task(load.turn_to_refuse()) for _ in range(2000)]
    for _ in range(5):
        await asyncio.sleep(0)
    assert 0 < sum(turn.done() and turn.result() for turn in turns) < 100
    assert await asyncio.gather(*turns) == [True] * 1500 + [False] * 500
