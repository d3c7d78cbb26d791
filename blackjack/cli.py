"""The command line. It imports a command's code only when that runs, as worker processes import this too."""

import argparse
import io
import logging
import pkgutil
import sys
from pathlib import Path

from blackjack import __version__


def _positive(text: str) -> int:
    digits = text.replace(",", "").replace("_", "")
    if not (digits.isascii() and digits.isdigit() and 0 < int(digits) < 2**63):
        raise argparse.ArgumentTypeError("must be a whole number above 0")
    return int(digits)


def _port(text: str) -> int:
    if _positive(text) > 65_535:
        raise argparse.ArgumentTypeError("must be a whole number from 1 to 65535")
    return _positive(text)


def parser() -> argparse.ArgumentParser:
    common = argparse.ArgumentParser(add_help=False)
    about_config = "the config file; by default config.toml, if there is one"
    common.add_argument("--config", type=Path, default=argparse.SUPPRESS, metavar="PATH", help=about_config)
    top = argparse.ArgumentParser(prog="blackjack-bot", description="A blackjack bot for Discord.", parents=[common])
    top.add_argument("--version", action="version", version=__version__)
    top.set_defaults(target="run:run")
    commands = top.add_subparsers(title="commands", metavar="COMMAND")

    def add(name: str, target: str, about: str) -> argparse.ArgumentParser:
        """`target` is `module:function` within `host`. It is called with the config, and the options by name."""
        command = commands.add_parser(name, help=about, description=about, parents=[common])
        command.set_defaults(target=target)
        return command

    add("run", "run:run", "run the bot (the default)")
    demo = add("demo", "demo:demo", "play the same bot in a local browser, with no token or account")
    demo.add_argument("--port", type=_port, help="the loopback port; by default the same as last time")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")
    add("doctor", "doctor:doctor", "check config, database and token, and name each fix")
    add("audit", "tools:audit", "check every balance against the ledger, and every stake against its table")
    add("backup", "tools:backup", "copy the database, also during play").add_argument("file", type=Path)
    add("restore", "tools:restore", "put a backup in the database's place").add_argument("file", type=Path)
    forget = add("forget", "tools:forget", "erase a server or a user")
    whom = forget.add_mutually_exclusive_group(required=True)
    whom.add_argument("--server", type=_positive, metavar="ID")
    whom.add_argument("--user", type=_positive, metavar="ID")
    add("copy", "tools:copy", "copy the database into an empty one, SQLite or PostgreSQL").add_argument("url")
    odds = add("odds", "analysis:odds", "print the strategy chart and the house edge")
    simulate = add("simulate", "analysis:simulate", "play the real engine with the coach's moves")
    simulate.add_argument("--rounds", type=_positive, required=True, metavar="N")
    simulate.add_argument("--seed", type=int, metavar="N", help="repeats a run exactly")
    for command in (odds, simulate):
        command.add_argument(
            "--rule", dest="overrides", action="append", default=[], metavar="KEY=VALUE", help="override a rule"
        )
        command.add_argument("--json", dest="as_json", action="store_true")
    add("verify", "verify:verify", "replay a proof from /verify").add_argument("file", type=Path, metavar="PROOF.json")
    return top


def main() -> None:
    options = vars(parser().parse_args())
    target, config_path = options.pop("target"), options.pop("config", None)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A path may have letters that the console's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    for library in ("discord", "alembic", "aiohttp"):
        logging.getLogger(library).setLevel(logging.WARNING)
    # The pool logs a traceback for each connection that a database restart has cut.
    logging.getLogger("sqlalchemy.pool").setLevel(logging.CRITICAL)
    try:
        _run(target, config_path, options)
    except KeyboardInterrupt:
        sys.exit(130)
    except ModuleNotFoundError as error:
        sys.exit(f"The package {error.name} is not installed. Start the bot with `uv run bot.py`, which installs it.")
    except OSError as error:
        what = f"Cannot use {error.filename}" if error.filename else "The system refused"
        sys.exit(f"{what} ({error.strerror or error}). Check the path, this user's rights and the free disk space.")


def _run(target: str, config_path: Path | None, options: dict[str, object]) -> None:
    import asyncio
    import inspect

    from blackjack.config import SetupError, load_config
    from storage.errors import StorageError

    try:
        command = pkgutil.resolve_name(f"blackjack.host.{target}")
        result = command(load_config(config_path), **options)
        if inspect.iscoroutine(result):
            asyncio.run(result)
    except (SetupError, StorageError) as error:
        sys.exit(str(error))
