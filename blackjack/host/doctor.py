"""`doctor`: runs every check, and names the fix for each that fails. It changes no data."""

import sys
import tempfile

from blackjack.config import Config, SetupError
from blackjack.host import login
from blackjack.ui.delivery.rights import invite_link
from storage.backends.sqlite import writing_beside
from storage.database import Database
from storage.errors import NoDataError, StorageError

_PROBE_BYTES = 250_000
"""About the size of a new database."""


async def doctor(config: Config) -> None:
    print("ok       config")
    problems = 0
    for name, check in (("database", _check_database), ("token", _check_token)):
        try:
            print(f"ok       {name}: {await check(config)}", flush=True)
        except (SetupError, StorageError) as error:
            print(f"PROBLEM  {name}: {error}", file=sys.stderr)
            problems += 1
    if problems:
        sys.exit(1)


async def _check_database(config: Config) -> str:
    backend = config.backend()
    if backend.path:
        with writing_beside(backend.path):
            folder = next(parent for parent in backend.path.parents if parent.exists())
            with tempfile.TemporaryFile(dir=folder) as probe:
                probe.write(bytes(_PROBE_BYTES))
    try:
        database = await Database.open(backend, claim=None, create=False)
    except NoDataError:
        return f"{backend.location} will be set up at the first start"
    try:
        await database.check_integrity()
        await database.ping()
    finally:
        await database.aclose()
    return backend.location


async def _check_token(config: Config) -> str:
    if not (token := config.token()):
        raise SetupError(login.NO_TOKEN)
    return f"invite the bot with {invite_link(await login.application_id(token))}"
