"""Turns SIGTERM and Ctrl-C into an orderly stop, which is over within Docker's ten seconds whatever hangs."""

import asyncio
import logging
import os
import signal
import threading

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


def _leave_now() -> None:
    """As safe as a crash: all that players saw is stored."""
    log.warning("Stopped without waiting any longer. Open rounds go on at the next start.")
    os._exit(0)
