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
from typing import Annotated, Any, Final

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types

from roadsim.compiled.atomics import add_to, publish, read
from roadsim.compiled.internals import unsuitable
from roadsim.compiled.jit import kernel, rule
from roadsim.compiled.records import Long, Rows, Table, new_rows
from roadsim.compiled.tables import Tables

ROWS_PER_THREAD: Final = 1000  # with fewer, passing rows between cores costs more than it saves
CHUNK_ROWS: Final = 96  # that a thread takes at a time
IDLE_LOOKS: Final = 4_000_000  # for a job, a few milliseconds, after which a worker sleeps
EAGER_LOOKS: Final = 8192
_BITS: Final = 20  # for each of the three counts in `Share.chunks`
_COUNT: Final = (1 << _BITS) - 1
_IS_CHECKED: Final = bool(numba.config.DISABLE_JIT or numba.config.BOUNDSCHECK)

Phase = Callable[[Any, int, int], None]


class Job:
    number: Long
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


class JobBoard(Tables):
    job: Rows[Job]
    shares: Rows[Share]  # by thread
    done: Rows[Share]  # a single row, which only counts


class ThreadPool:
    """Runs `phase(tables, start, stop)` over all rows. No result may depend on how they are cut."""

    threads: int = numba.config.NUMBA_NUM_THREADS
    rows_per_thread: int = ROWS_PER_THREAD

    def run(self, phase: Phase, tables: Tables, rows: int) -> None:
        # With bounds checked, a worker could not raise the error.
        if rows < 2 * self.rows_per_thread or self.threads < 2 or _IS_CHECKED:
            phase(tables, 0, rows)
            return
        threads = min(self.threads, rows // self.rows_per_thread)
        workers = _workers(os.getpid(), self.threads)  # a fork inherits no threads
        workers.run(phase, tables, rows, min(CHUNK_ROWS, self.rows_per_thread), threads)


class _Workers:
    """They serve every world of a process, one at a time."""

    def __init__(self, threads: int) -> None:
        self._board = _new_board(threads)
        self._turn = threading.Lock()
        self._addresses: dict[Phase, int] = {}
        self._alarms = [threading.Event() for _ in range(1, threads)]
        for thread in range(1, threads):
            threading.Thread(target=self._serve, args=(thread,), daemon=True).start()
        atexit.register(self._let_sleep, os.getpid())

    def run(self, phase: Any, tables: Tables, rows: int, chunk_rows: int, threads: int) -> None:
        if phase not in self._addresses:
            phase(tables, 0, 0)  # compiles it
            (compiled,) = phase.overloads.values()
            self._addresses[phase] = types.CompileResultWAP(compiled).address
        if not self._addresses[phase]:
            raise unsuitable("CompileResultWAP gives no address for a kernel")
        if self._turn.locked():
            phase(tables, 0, rows)
            return
        with self._turn:
            for alarm in self._alarms[: threads - 1]:
                if not alarm.is_set():
                    alarm.set()
            _lead(self._board, self._addresses[phase], tables.address, rows, chunk_rows, threads)

    def _serve(self, thread: int) -> None:
        while self._alarms[thread - 1].wait():
            _follow(self._board, thread, IDLE_LOOKS)
            self._alarms[thread - 1].clear()

    def _let_sleep(self, process: int) -> None:
        """Before Python frees the memory that they watch."""
        while process == os.getpid() and any(alarm.is_set() for alarm in self._alarms):
            if self._turn.locked():
                return
            time.sleep(0.001)


@cache
def _workers(process: int, threads: int) -> _Workers:
    return _Workers(threads)


def _new_board(threads: int) -> JobBoard:
    if sys.platform == "win32":
        make_way = ctypes.windll.kernel32.SwitchToThread
    else:
        make_way = ctypes.CDLL(None).sched_yield
    job = new_rows(Job, 1)
    job["make_way"] = ctypes.cast(make_way, ctypes.c_void_p).value or 0
    return JobBoard(job=job, shares=new_rows(Share, threads), done=new_rows(Share, 1))


def warm_up_threads() -> None:
    """With a job of no rows."""
    if not _IS_CHECKED:
        _lead(_new_board(1), 0, 0, 0, 1, 1)
        _follow(_new_board(1), 0, 0)


@kernel
def _lead(
    board: JobBoard, phase: int, tables: int, rows: int, chunk_rows: int, threads: int
) -> None:
    job, chunks = board.job[0], (rows + chunk_rows - 1) // chunk_rows
    job.phase, job.tables, job.rows, job.threads = phase, tables, rows, threads
    job.chunk_rows, job.chunks, board.done[0].chunks = chunk_rows, chunks, 0
    for owner in range(threads):
        count = first_chunk(job, owner + 1) - first_chunk(job, owner)
        publish(board.shares[owner], "chunks", count << 2 * _BITS)
    publish(job, "number", job.number + 1)
    take_part(board, 0)
    looks = 0
    while read(board.done[0], "chunks") < chunks:
        looks = look_again(board, looks)


@kernel
def _follow(board: JobBoard, thread: int, idle_looks: int) -> None:
    job, seen, looks = board.job[0], -1, 0
    while looks < idle_looks:
        number, looks = read(job, "number"), look_again(board, looks)
        if number != seen and thread < job.threads:
            take_part(board, thread)
            seen, looks = number, 0


@rule
def look_again(board: JobBoard, looks: int) -> int:
    """Now and then, leave the core to whatever else is waiting for it."""
    if looks % EAGER_LOOKS == EAGER_LOOKS - 1:
        _call(board.job[0].make_way, 0, 0, 0)
    return looks + 1


@rule
def take_part(board: JobBoard, thread: int) -> None:
    """A thread that comes late finds every chunk taken, or else those of the next job."""
    job, done = board.job[0], 0
    for step in range(len(board.shares)):
        owner = (thread + step) % len(board.shares)
        while has_chunks(read(board.shares[owner], "chunks")):
            counts = add_to(board.shares[owner], "chunks", 1 << _BITS if step else 1)
            if has_chunks(counts):
                chunk = first_chunk(job, owner) + (counts & _COUNT)
                if step:
                    chunk = first_chunk(job, owner + 1) - 1 - (counts >> _BITS & _COUNT)
                start = chunk * job.chunk_rows
                _call(job.phase, job.tables, start, min(start + job.chunk_rows, job.rows))
                done += 1
    if done:
        add_to(board.done[0], "chunks", done)


@rule
def has_chunks(counts: int) -> bool:
    return (counts & _COUNT) + (counts >> _BITS & _COUNT) < counts >> 2 * _BITS


@rule
def first_chunk(job: Job, owner: int) -> int:
    return job.chunks * owner // job.threads


def _type_call(_: Any, phase: Any, tables: Any, start: Any, stop: Any) -> Any:
    """A phase is called by its address, or this kernel would have to hold them all."""

    def lower(context: Any, builder: Any, _: Any, values: Any) -> Any:
        nothing, word = context.get_value_type(types.none), values[0].type
        kind = ir.FunctionType(nothing, [word.as_pointer(), word, word])
        arguments = [builder.inttoptr(values[1], word.as_pointer()), *values[2:]]
        return builder.call(builder.inttoptr(values[0], kind.as_pointer()), arguments)

    return types.none(*[types.int64] * 4), lower


_call: Any = extending.intrinsic(_type_call)
