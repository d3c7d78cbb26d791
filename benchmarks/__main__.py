"""Runs the benchmarks of docs/performance.md: all of them, or those named."""

import argparse
import asyncio
import gc
import subprocess
import sys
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


def run(name, original):
    large.original = original
    # The stand-in must not add collector pauses of its own to what it measures.
    gc.set_threshold(100_000, 50, 1000)
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(SCENARIOS[name](Path(scratch)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SCENARIOS))
    parser.add_argument("--large", type=Path, help="keep the large database in this file, to build it only once")
    options = parser.parse_args()
    if unknown := set(options.names) - set(SCENARIOS):
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as shared:
        original = options.large or Path(shared) / "large.db"
        if len(options.names) == 1:
            run(options.names[0], original)
        else:
            for name in options.names or SCENARIOS:
                subprocess.run([sys.executable, "-m", "benchmarks", "--large", original, name], check=True)
