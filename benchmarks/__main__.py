"""Runs the benchmarks of docs/performance.md: all of them, or those named."""

import argparse
import asyncio
import tempfile
from pathlib import Path

from benchmarks import commands, large, play

SCENARIOS = {
    scenario.__name__: scenario
    for scenario in (
        play.flat,
        play.paced,
        play.overload,
        play.memory,
        play.big,
        play.restart,
        play.postgres,
        commands.reads,
        commands.commands,
        commands.coach,
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SCENARIOS))
    parser.add_argument("--large", type=Path, help="keep the large database in this file, to build it only once")
    options = parser.parse_args()
    if unknown := set(options.names) - set(SCENARIOS):
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as shared:
        large.original = options.large or Path(shared) / "large.db"
        for name in options.names or SCENARIOS:
            with tempfile.TemporaryDirectory() as scratch:
                asyncio.run(SCENARIOS[name](Path(scratch)))
