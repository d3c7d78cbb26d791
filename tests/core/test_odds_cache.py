from blackjack.core.odds_cache import OddsCache
from blackjack.engine.rules import Rules
from blackjack.worker.pool import Worker


async def test_changing_the_rules_again_and_again_leaves_a_short_queue(clock, inline_worker):
    odds = OddsCache(Worker(clock.later), clock)
    asked = [Rules(decks=decks, max_hands=1) for decks in range(1, 9)]
    for rules in asked:
        odds.prepare(rules)
    assert not any(map(odds.known, asked))
    assert (await odds.wait_for(asked[-1])).rules == asked[-1]
    assert [bool(odds.known(rules)) for rules in asked] == [True, *[False] * 4, *[True] * 3]
    await clock.cancel_all()
