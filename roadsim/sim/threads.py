"""Sharing a phase among the cores, where that pays."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Final

import numba

ROWS_PER_THREAD: Final = 4000  # with fewer, waking a thread costs more than it saves


class ThreadPool:
    """Runs kernels that read frozen state and write only their own rows."""

    def __init__(self) -> None:
        self.threads: int = numba.config.NUMBA_NUM_THREADS
        self.rows_per_thread = ROWS_PER_THREAD
        self._executor: tuple[int, ThreadPoolExecutor] | None = None

    def run(self, phase: Callable[[Any, int, int], None], data: Any, rows: int) -> None:
        shares = min(self.threads, rows // self.rows_per_thread)
        if shares < 2:
            phase(data, 0, rows)
            return
        if self._executor is None or self._executor[0] != os.getpid():  # a fork inherits no threads
            self._executor = os.getpid(), ThreadPoolExecutor(self.threads - 1)
        cuts = [rows * share // shares for share in range(shares + 1)]
        jobs = [self._executor[1].submit(phase, data, *cuts[i : i + 2]) for i in range(1, shares)]
        try:
            phase(data, 0, cuts[1])
        finally:
            wait(jobs)
        for job in jobs:
            job.result()
