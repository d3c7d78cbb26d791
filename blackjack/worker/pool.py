"""Runs heavy jobs in one low-priority process, which starts on demand and ends when idle or orphaned."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar, TypeVarTuple

T = TypeVar("T")
Args = TypeVarTuple("Args")

MAX_WAITING = 16
_IDLE_SECONDS = 3
_WARM_SECONDS = 120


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
    def __init__(self, later: Callable[[float, Callable[[], None]], Any]) -> None:
        self._later = later
        self._pool: ProcessPoolExecutor | None = None
        self._waiting = 0
        self._warm = False
        self._idle: Any = None

    async def run(self, job: Callable[[*Args], T], *args: *Args, keep_warm: bool = False) -> T:
        """`keep_warm` is for jobs that come often enough to be worth the process's memory in between."""
        if self._waiting >= MAX_WAITING:
            raise WorkerError
        loop = asyncio.get_running_loop()
        pool = self._pool = self._pool or process_pool(1)
        self._waiting += 1
        self._warm = self._warm or keep_warm
        try:
            return await loop.run_in_executor(pool, job, *args)
        except BrokenProcessPool as error:
            if pool is self._pool:
                self.close()
            raise WorkerError from error
        finally:
            self._waiting -= 1
            if self._idle:
                self._idle.cancel()
            self._idle = self._later(_WARM_SECONDS if self._warm else _IDLE_SECONDS, self._close_if_idle)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool, self._warm = None, False

    def _close_if_idle(self) -> None:
        if not self._waiting:
            self.close()
