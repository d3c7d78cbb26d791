"""`odds` prints the exact strategy and edge of a rule set, and `simulate` checks them by playing."""

import json
import math
import os
import secrets
from functools import partial
from itertools import islice

from tqdm import tqdm

from blackjack.config import Config, SetupError, amended
from blackjack.engine.rules import CREDIT, Rules
from blackjack.odds.chart import CELL_CODES, UPCARDS, chart, label, opening_hands
from blackjack.odds.simulate import play
from blackjack.text.words import words_in
from blackjack.worker.jobs import analyse
from blackjack.worker.pool import process_pool

MAX_ROUNDS = 10**10
_CHUNK_ROUNDS = 20_000


def _rules(config: Config, overrides: list[str]) -> Rules:
    changes = {}
    for override in overrides:
        key, equals, value = (part.strip().lower() for part in override.partition("="))
        if not equals:
            raise SetupError("Write each --rule as KEY=VALUE, such as --rule decks=6.")
        changes[key.removeprefix("rules.").replace("-", "_")] = value.strip("\"'")
    rules: Rules = amended({"rules": config.defaults.rules}, "rules", changes, "--rule: ", from_text=True)
    return rules


def _edge(player_ev: float) -> str:
    side = "Player" if player_ev > 0 else "House"
    return f"{side} edge with best play from a full shoe: {abs(player_ev):.3%}"


def odds(config: Config, overrides: list[str], as_json: bool) -> None:
    values = analyse(_rules(config, overrides))
    if as_json:
        print(json.dumps({"player_ev": values.player_ev, "hands": opening_hands(values)}))
        return
    for section, rows in chart(values).sections().items():
        print(f"{section:<7}" + "".join(f"{label(up):<3}" for up in UPCARDS).rstrip())
        for hand, cells in rows.items():
            print(f"{hand:<7}" + "".join(f"{cell:<3}" for cell in cells).rstrip())
        print()
    print(*(words_in().catalogue[f"strategy.{code}"] for code in CELL_CODES), sep="\n")
    print(f"\n{_edge(values.player_ev)}")


def simulate(config: Config, rounds: int, seed: int | None, overrides: list[str], as_json: bool) -> None:
    if rounds > MAX_ROUNDS:
        raise SetupError(f"--rounds can be at most {MAX_ROUNDS:,}.")
    values = analyse(_rules(config, overrides))
    seed = secrets.randbits(32) if seed is None else seed
    chunks = (range(start, min(start + _CHUNK_ROUNDS, rounds)) for start in range(0, rounds, _CHUNK_ROUNDS))
    processes = min(os.cpu_count() or 1, 32, math.ceil(rounds / _CHUNK_ROUNDS))
    total = squares = 0
    with process_pool(processes) as pool, tqdm(total=rounds, unit=" rounds", unit_scale=True) as bar:
        # A few chunks at a time, so that memory does not grow with the rounds and Ctrl-C is prompt.
        while wave := list(islice(chunks, 4 * processes)):
            sums = pool.map(partial(play, values, seed), wave)
            for chunk, (chunk_total, chunk_squares) in zip(wave, sums, strict=True):
                total += chunk_total
                squares += chunk_squares
                bar.update(len(chunk))
    mean = total / rounds / CREDIT
    variance = max(squares / rounds / CREDIT**2 - mean**2, 0)
    error = math.sqrt(variance / max(rounds - 1, 1))
    if as_json:
        figures = {"player_ev": mean, "standard_error": error, "exact_player_ev": values.player_ev}
        print(json.dumps({"rounds": rounds, "seed": seed, **figures}))
    else:
        print(f"{rounds:,} rounds with seed {seed}: the player nets {mean:+.3%} of the bet, +/- {error:.3%}")
        print(_edge(values.player_ev))
