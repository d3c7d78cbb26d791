"""Every command on a small and a large database, the database's share of the reads, and the coach."""

import asyncio
import statistics
import time
from functools import partial

from benchmarks import large
from benchmarks.measure import RICH, crowd, megabytes, report, running
from blackjack.core.clock import Clock
from blackjack.engine.round import Deal, Round
from blackjack.engine.rules import Rules
from blackjack.learning.challenge import Challenges
from blackjack.learning.practice import Topic, next_drill
from blackjack.learning.review import review
from blackjack.moderation.sheets import MAX_IMPORT_ROWS
from blackjack.odds.situations import situation_of_seat
from blackjack.reports import balances, history
from blackjack.reports.leaderboards import BoardRequest, Period, leaderboard
from blackjack.wallets.accounts import account_of
from blackjack.worker import jobs
from blackjack.worker.pool import Worker
from storage.boards import Board, Measure
from tests.support.payloads import MODERATOR_ID, File, User
from tests.support.players import server_id, user_id
from tests.support.process import cli, until
from tests.support.world import World

VETERAN, FRIEND = User(large.VETERAN), User(user_id(5))


async def _milliseconds(work, times=5):
    taken = []
    for _ in range(times):
        started = time.perf_counter()
        await work()
        taken.append(1000 * (time.perf_counter() - started))
    return statistics.median(taken)


async def reads(scratch):
    await large.install(scratch / "reads")
    async with World(f"sqlite:///{scratch}/reads/data/blackjack.db", Clock()) as world:
        server, read = world.servers.get(large.SERVER), world.runtime.database.read
        readers = [large.VETERAN, *large.spread(8)]
        for measure in Measure:
            board = Board(large.SERVER, measure, 1, 0, 1)
            queries = {
                "first_ms": partial(board.page, skip=0, size=11),
                "middle_ms": partial(board.page, skip=large.ACCOUNTS // 2, size=11),
                "last_ms": partial(board.page, skip=large.ACCOUNTS - 10, size=11),
                "last_rank_ms": partial(board.ranking_of, user_id=large.VETERAN),
            }
            deep = BoardRequest(measure, Period.SEASON, page=99_000)
            report(
                f"Board by {measure}",
                **{k: await _milliseconds(partial(read, q)) for k, q in queries.items()},
                whole_deep_page_ms=max([await _milliseconds(partial(leaderboard, server, deep, u)) for u in readers]),
            )

        async def stats():
            await balances.balance_by_hand(server, await account_of(server, large.VETERAN))

        middle_page = partial(history.page_of_lines, server, large.VETERAN, 2_500)
        report(
            "100,000 entries",
            stats_ms=await _milliseconds(stats),
            history_ms=await _milliseconds(middle_page),
        )
        challenges = Challenges()
        report(
            "Learning",
            review_ms=await _milliseconds(partial(review, server, large.VETERAN, 1)),
            drill_ms=await _milliseconds(partial(next_drill, server, large.VETERAN, Topic.WEAK, None)),
            dealing_a_challenge_ms=await _milliseconds(partial(challenges.attempt, server, large.VETERAN), times=1),
            challenge_ms=await _milliseconds(partial(challenges.attempt, server, large.VETERAN)),
        )


def _script(import_file):
    """Who types what. Each preview is then confirmed, and each situation answered."""
    playing = ["blackjack", "hint", "insurance", "split", "double", "surrender", "hit", "stand", "leave"]
    looking = ["rules", "help", "strategy", "verify", "balance", "daily", "stats", "history", "leaderboard"]
    learning = ["review", "practice", "challenge", "strategy"]
    return [
        *((VETERAN, command, {}) for command in [*playing, *looking, *learning]),
        *((VETERAN, command, {}) for command in ["account export", "table", "tournament"]),
        (VETERAN, "account limit", {"loss": "1k", "hands": 100}),
        (VETERAN, "leaderboard", {"by": "skill"}),
        (FRIEND, "bet", {"amount": "25"}),
        (FRIEND, "leaderboard", {"by": "net", "period": "week", "page": 99_999}),
        (FRIEND, "give", {"member": VETERAN, "amount": "5"}),
        *((MODERATOR_ID, f"mod {name}", {"member": FRIEND}) for name in ("reset", "ban", "unban", "history")),
        (MODERATOR_ID, "mod adjust", {"member": FRIEND, "amount": "5"}),
        (MODERATOR_ID, "mod round", {"number": 1}),
        (MODERATOR_ID, "mod settings", {"setting": "decks", "value": "6"}),
        *((MODERATOR_ID, f"mod {name}", {}) for name in ("settings", "log", "close-table", "export", "reset-all")),
        (MODERATOR_ID, "mod import", {"file": import_file}),
        (MODERATOR_ID, "mod undo", {}),
        (MODERATOR_ID, "mod undo", {}),
        (VETERAN, "account break", {"length": "1h"}),
        (VETERAN, "account delete", {}),
    ]


async def _time_commands(bot, rows):
    standin = bot.standin
    data = "id,balance\n" + "".join(f"'{user},{user % 5000}\n" for user in large.spread(rows))
    standin.files["/balances.csv"] = data.encode()
    url = f"{standin.url}/balances.csv"
    file = File(id="1", filename="balances.csv", size=len(data), url=url, proxy_url=url)

    async def timed(name, sending):
        started, interaction = time.perf_counter(), await sending
        message = await interaction.answered
        if interaction.answer_type in (5, 6):
            await asyncio.wait_for(message.edited(), 300)
        if name == "mod export" and rows == MAX_IMPORT_ROWS:
            await until(lambda: len(interaction.followups) >= large.ACCOUNTS // rows - 1, 120)
        taken = 1000 * (time.perf_counter() - started)
        report(f"  /{name}", ms=taken, deferred=interaction.answer_type in (5, 6))
        return message

    for user, command, options in _script(file):
        message = await timed(command, standin.slash(user, large.SERVER, large.SERVER + 1, command, **options))
        for label in ("Stand", "Next") if command in ("practice", "challenge") else ("Confirm",):
            if label in message.buttons:
                await timed(f"{command}, {label}", standin.click(user, large.SERVER, message, message.buttons[label]))


async def commands(scratch):
    await large.install(scratch / "large")
    for name, rows in (("small", 100), ("large", MAX_IMPORT_ROWS)):
        print(f"On the {name} database, importing {rows:,} rows, while another server plays:")
        async with running(scratch / name, RICH) as bot, crowd(bot, 50, 0.5, [server_id(1)]) as others:
            await _time_commands(bot, rows)
            slowest = 1000 * max(others.latencies)
            report(
                "The other server",
                slowest_ms=slowest,
                missed=others.missed,
                refused=others.refused,
                mb=megabytes(bot),
            )
        started = time.monotonic()
        report(
            "Audit",
            exit_code=(await cli(scratch / name, "audit")).returncode,
            seconds=time.monotonic() - started,
        )


async def coach(scratch):
    worker = Worker(Clock().later)
    for rules in (Rules(decks=8, hit_soft_17=True, resplit_aces=True), Rules(decks=1), Rules()):
        started = time.monotonic()
        odds = await worker.run(jobs.analyse, rules)
        report(f"Odds for {rules.decks} decks", seconds=time.monotonic() - started)
    worker.close()
    rounds = [played for n in range(5000) if not (played := Round(Deal(rules, (100,), b"", str(n)))).over]
    started = time.perf_counter()
    hints = [situation_of_seat(odds, played, 0, played.legal(0)) for played in rounds]
    report("A hint", ms=1000 * (time.perf_counter() - started) / len(hints))
    started = time.monotonic()
    result = await cli(scratch, "simulate", "--rounds", 10_000_000, "--seed", 1, "--json")
    report("Simulate", rounds_per_minute=6e8 / (time.monotonic() - started), result=result.stdout.strip())
