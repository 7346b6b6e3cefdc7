"""Sharing a phase among the cores, where that pays.

A phase lasts a fraction of a millisecond, which is about what it takes to wake a thread. So the
workers stay awake in compiled code from one phase to the next. Each thread begins with its own
share of the rows, which its cache still holds, and then helps the others from the far end of
theirs. Nobody waits for a worker that has not turned up.
"""

from __future__ import annotations

import atexit
import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Annotated, Final, TypeVar

import numba
import numpy as np

from roadsim.compiled.atomics import add_to, publish, read
from roadsim.compiled.jit import kernel, rule
from roadsim.compiled.phases import address_of, call_at, link_phases
from roadsim.compiled.records import Long, Rows, Table, new_rows
from roadsim.compiled.tables import Tables

ROWS_PER_THREAD: Final = 1000  # with fewer, passing rows between cores costs more than it saves
CHUNK_ROWS: Final = 96  # that a thread takes at a time
IDLE_LOOKS: Final = 4_000_000  # for a job, a few milliseconds, after which a worker sleeps
EAGER_LOOKS: Final = 8192
_BITS: Final = 20  # for each of the three counts in `Share.chunks`
_COUNT: Final = (1 << _BITS) - 1
_IS_CHECKED: Final = bool(numba.config.DISABLE_JIT or numba.config.BOUNDSCHECK)

T = TypeVar("T", bound=Tables)


class Job:
    number: Long
    is_open: Long  # a kernel is running that may post more
    most_threads: Long
    rows_per_thread: Long
    make_way: Long  # addresses: of the system's call for that,
    phase: Long
    tables: Long
    rows: Long
    chunk_rows: Long
    chunks: Long
    threads: Long


class Share:
    chunks: Long  # how many it has, how many others have taken, and how many its owner has
    padding: Annotated[Table, (np.int64, 15)]  # so that no two lie in one cache line


class Crew(Tables):
    """The threads that a kernel may share its phases with."""

    job: Rows[Job]
    shares: Rows[Share]  # by thread
    done: Rows[Share]  # a single row, which only counts


class ThreadPool:
    threads: int = numba.config.NUMBA_NUM_THREADS
    rows_per_thread: int = ROWS_PER_THREAD

    def lead(self, run: Callable[..., None], tables: Tables, rows: int, *numbers: int) -> None:
        """Call the kernel `run(tables, crew, *numbers)`, whose longest phase has so many rows."""
        link_phases(tables)
        threads = min(self.threads, rows // self.rows_per_thread)
        if threads < 2 or _IS_CHECKED:  # with bounds checked, a worker could not raise the error
            return run(tables, _ALONE, *numbers)
        workers = _workers(os.getpid(), self.threads)  # a fork inherits no threads
        if workers.turn.locked():
            return run(tables, _ALONE, *numbers)
        with workers.turn:
            try:
                workers.wake(threads, self.rows_per_thread)
                return run(tables, workers.crew, *numbers)
            finally:
                workers.crew.job[0].is_open = False


class _Workers:
    """They serve every world of a process, one at a time."""

    def __init__(self, threads: int) -> None:
        self.crew = _new_crew(threads)
        self.turn = threading.Lock()
        self._alarms = [threading.Event() for _ in range(1, threads)]
        for thread in range(1, threads):
            threading.Thread(target=self._serve, args=(thread,), daemon=True).start()
        atexit.register(self._let_sleep, os.getpid())

    def wake(self, threads: int, rows_per_thread: int) -> None:
        job = self.crew.job[0]
        job.is_open, job.most_threads, job.rows_per_thread = True, threads, rows_per_thread
        for alarm in self._alarms[: threads - 1]:
            if not alarm.is_set():
                alarm.set()

    def _serve(self, thread: int) -> None:
        while self._alarms[thread - 1].wait():
            _follow(self.crew, thread, IDLE_LOOKS)
            self._alarms[thread - 1].clear()

    def _let_sleep(self, process: int) -> None:
        """Before Python frees the memory that they watch."""
        while process == os.getpid() and any(alarm.is_set() for alarm in self._alarms):
            if self.turn.locked():
                return
            time.sleep(0.001)


@cache
def _workers(process: int, threads: int) -> _Workers:
    return _Workers(threads)


def _new_crew(threads: int) -> Crew:
    if sys.platform == "win32":
        make_way = ctypes.windll.kernel32.SwitchToThread
    else:
        make_way = ctypes.CDLL(None).sched_yield
    job = new_rows(Job, 1)
    job["make_way"] = ctypes.cast(make_way, ctypes.c_void_p).value or 0
    job["most_threads"], job["rows_per_thread"] = threads, ROWS_PER_THREAD
    return Crew(job=job, shares=new_rows(Share, threads), done=new_rows(Share, 1))


_ALONE: Final = _new_crew(1)


def warm_up_threads() -> None:
    if not _IS_CHECKED:
        _follow(_ALONE, 0, 0)


@rule
def share(crew: Crew, phase: Callable[[T, int, int], None], tables: T, rows: int) -> None:
    """Run `phase(tables, start, stop)` over all rows. No result may depend on how they are cut."""
    job = crew.job[0]
    if job.most_threads < 2 or rows < 2 * job.rows_per_thread:
        phase(tables, 0, rows)
    else:
        post_job(crew, address_of(phase), address_of(tables), rows)


@rule
def post_job(crew: Crew, phase: int, tables: int, rows: int) -> None:
    job = crew.job[0]
    job.phase, job.tables, job.rows, crew.done[0].chunks = phase, tables, rows, 0
    job.threads = min(job.most_threads, rows // job.rows_per_thread)
    job.chunk_rows = min(CHUNK_ROWS, job.rows_per_thread)
    job.chunks = (rows + job.chunk_rows - 1) // job.chunk_rows
    for owner in range(job.threads):
        count = first_chunk(job, owner + 1) - first_chunk(job, owner)
        publish(crew.shares[owner], "chunks", count << 2 * _BITS)
    publish(job, "number", job.number + 1)
    take_part(crew, 0)
    looks = 0
    while read(crew.done[0], "chunks") < job.chunks:
        looks = look_again(crew, looks)


@kernel
def _follow(crew: Crew, thread: int, idle_looks: int) -> None:
    job, seen, looks = crew.job[0], -1, 0
    while looks < idle_looks or (read(job, "is_open") and thread < job.most_threads):
        number, looks = read(job, "number"), look_again(crew, looks)
        if number != seen and thread < job.threads:
            take_part(crew, thread)
            seen, looks = number, 0


@rule
def look_again(crew: Crew, looks: int) -> int:
    """Now and then, leave the core to whatever else is waiting for it."""
    if looks % EAGER_LOOKS == EAGER_LOOKS - 1:
        call_at(crew.job[0].make_way, 0, 0, 0)
    return looks + 1


@rule
def take_part(crew: Crew, thread: int) -> None:
    """A thread that comes late finds every chunk taken, or else those of the next job."""
    job, done = crew.job[0], 0
    for step in range(len(crew.shares)):
        owner = (thread + step) % len(crew.shares)
        while has_chunks(read(crew.shares[owner], "chunks")):
            counts = add_to(crew.shares[owner], "chunks", 1 << _BITS if step else 1)
            if has_chunks(counts):
                chunk = first_chunk(job, owner) + (counts & _COUNT)
                if step:
                    chunk = first_chunk(job, owner + 1) - 1 - (counts >> _BITS & _COUNT)
                start = chunk * job.chunk_rows
                call_at(job.phase, job.tables, start, min(start + job.chunk_rows, job.rows))
                done += 1
    if done:
        add_to(crew.done[0], "chunks", done)


@rule
def has_chunks(counts: int) -> bool:
    return (counts & _COUNT) + (counts >> _BITS & _COUNT) < counts >> 2 * _BITS


@rule
def first_chunk(job: Job, owner: int) -> int:
    return job.chunks * owner // job.threads
