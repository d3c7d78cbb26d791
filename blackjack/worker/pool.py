"""Runs heavy jobs in one low-priority process, which starts on demand and ends when idle or orphaned."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar, TypeVarTuple

log = logging.getLogger(__name__)
T = TypeVar("T")
Args = TypeVarTuple("Args")

MAX_WAITING = 16
_IDLE_SECONDS = 3
_WARM_SECONDS = 120
_STUCK_SECONDS = 300
_CLOSE_SECONDS = 0.5


class WorkerError(Exception):
    """The worker is too busy, or it died. Trying again later is right."""


def process_pool(processes: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _prepare_process)


def _prepare_process() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


class Worker:
    """The bot's handle on the worker process, with a limit on how many jobs may wait for it."""

    def __init__(self, later: Callable[[float, Callable[[], None]], Any]) -> None:
        self._later = later
        self._pool: ProcessPoolExecutor | None = None
        self._processes: set[BaseProcess] = set()
        self._closing: threading.Thread | None = None
        self._waiting = 0
        self._warm = False
        self._idle: Any = None

    async def run(self, job: Callable[[*Args], T], *args: *Args, keep_warm: bool = False) -> T:
        """`keep_warm` is for jobs that come often enough to be worth the process's memory in between."""
        if self._waiting >= MAX_WAITING:
            raise WorkerError
        result = self._submit(job, *args)
        pool = self._pool
        self._waiting += 1
        self._warm = self._warm or keep_warm
        stuck = self._later(_STUCK_SECONDS, self._end_process)
        try:
            # A cancelled caller must leave its job alone: Python 3.11 fails to close a pool with a cancelled job in it.
            await asyncio.wait([result])
            return result.result()
        except BrokenProcessPool as error:
            if pool is self._pool:
                self._end_process()
            raise WorkerError from error
        finally:
            stuck.cancel()
            self._waiting -= 1
            if self._idle:
                self._idle.cancel()
            self._idle = self._later(_WARM_SECONDS if self._warm else _IDLE_SECONDS, self._close_if_idle)

    def close(self) -> None:
        """Kill the process, or Python would wait for its job at exit. A pool left half closed would fail then too."""
        self._end_process()
        if self._closing:
            self._closing.join(_CLOSE_SECONDS)

    def _end_process(self) -> None:
        """Kill the process. The jobs that it had end with WorkerError."""
        for process in self._processes:
            process.kill()
        if self._pool:
            self._closing = threading.Thread(target=self._pool.shutdown, daemon=True)
            self._closing.start()
        self._pool, self._processes, self._warm = None, set(), False

    def _submit(self, job: Callable[[*Args], T], *args: *Args) -> "asyncio.Future[T]":
        # The pool starts its process with the first job, and does not say which it is.
        others = set(multiprocessing.active_children())
        try:
            self._pool = self._pool or process_pool(1)
            result = asyncio.get_running_loop().run_in_executor(self._pool, job, *args)
        except (OSError, BrokenProcessPool) as error:
            log.warning("The worker process could not take a job: %s", error)
            self._end_process()
            raise WorkerError from error
        self._processes |= set(multiprocessing.active_children()) - others
        # Fetch the error, or asyncio would log it as never retrieved when the caller has been cancelled.
        result.add_done_callback(asyncio.Future.exception)
        return result

    def _close_if_idle(self) -> None:
        if not self._waiting:
            self._end_process()
