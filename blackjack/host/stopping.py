"""Turns SIGTERM and Ctrl-C into an orderly stop, which is over within Docker's ten seconds whatever hangs."""

import asyncio
import logging
import os
import signal
import threading
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from typing import Any

log = logging.getLogger(__name__)

_LAST_SECONDS = 9


def stop_on_signals() -> asyncio.Event:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def on_signal(*_: object) -> None:
        deadline = threading.Timer(_LAST_SECONDS, _leave_now)
        deadline.daemon = True
        deadline.start()
        if not loop.is_closed():
            loop.call_soon_threadsafe(stop.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        # Not `add_signal_handler`, which Windows lacks.
        signal.signal(number, on_signal)
    return stop


@asynccontextmanager
async def when_one_ends(*work: Coroutine[Any, Any, object]) -> AsyncIterator[None]:
    """Run all the work, and enter the block once any of it ends. After it, cancel the rest and raise any failure."""
    done, pending = await asyncio.wait(map(asyncio.create_task, work), return_when=asyncio.FIRST_COMPLETED)
    yield
    for task in pending:
        task.cancel()
    await asyncio.gather(*pending, return_exceptions=True)
    for task in done:
        task.result()


def _leave_now() -> None:
    """This loses nothing, since a move is stored before it is shown."""
    log.warning("Stopped without waiting any longer. Open rounds go on at the next start.")
    os._exit(0)
