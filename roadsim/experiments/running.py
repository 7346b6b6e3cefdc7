"""Shares runs among processes."""

from __future__ import annotations

import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import product
from multiprocessing.connection import wait
from typing import Any, Final

from roadsim.base.errors import RoadsimError
from roadsim.base.processes import end_after, usable_cores
from roadsim.compiled.threads import ThreadPool
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.judging.findings import Findings
from roadsim.experiments.trial import Trial, Trials, trials_of
from roadsim.sim.compiling import fill_cache

Calls = Sequence[tuple[Any, ...]]
# Calls a function with each set of arguments. It raises TimeoutError after so many seconds.
Share = Callable[[Callable[..., Any], Calls, float | None], Iterator[Any]]

_MOST_PROCESSES: Final = 61  # that Windows can wait for
_own_trials: list[Trials] = []  # in a process of the pool


def run_experiment(
    experiment: Experiment,
    processes: int | None = None,
    show_progress: Callable[[int, int], None] = lambda done, wanted: None,
) -> Findings:
    """The findings do not depend on `processes`."""
    seeds = range(experiment.seed, experiment.seed + experiment.seeds)
    runs, trials = list(product(seeds, (False, True))), list[Trial]()
    with sharing(experiment, min(processes or usable_cores(), len(runs))) as share:
        show_progress(0, len(runs))
        for trial in share(trials_of(experiment).run if share is _in_turn else _run, runs, None):
            trials.append(trial)
            show_progress(len(trials), len(runs))
    return Findings(experiment, trials[::2], trials[1::2])


@contextmanager
def sharing(experiment: Experiment, processes: int | None) -> Iterator[Share]:
    """By default with one for each core. With 1, all is done in this process."""
    fill_cache()
    processes = min(processes or usable_cores(), _MOST_PROCESSES)
    if processes == 1:
        yield _in_turn
        return
    trials_of(experiment).warm_up()
    alarm, bell = multiprocessing.Pipe(duplex=False)
    with (
        alarm,
        bell,
        ProcessPoolExecutor(processes, None, _set_up_process, (alarm, experiment)) as pool,
    ):
        try:
            yield partial(_in_pool, pool)
        except BrokenExecutor:
            raise RoadsimError(
                "a process that ran a trial was cut off. If memory is short, use fewer processes."
                ' A script must call this under `if __name__ == "__main__":`.'
            ) from None
        finally:
            bell.send(None)  # or the pool would finish its runs first


def _in_turn(job: Callable[..., Any], calls: Calls, wait_s: float | None) -> Iterator[Any]:
    began_s = time.monotonic()
    for arguments in calls:
        if wait_s is not None and time.monotonic() - began_s >= wait_s:
            raise TimeoutError
        yield job(*arguments)


def _in_pool(
    pool: ProcessPoolExecutor, job: Callable[..., Any], calls: Calls, wait_s: float | None
) -> Iterator[Any]:
    """`pool.map` would cancel what is left, which a pool that is then cut off trips over."""
    began_s = time.monotonic()
    for outcome in [pool.submit(job, *arguments) for arguments in calls]:
        yield outcome.result(wait_s and began_s + wait_s - time.monotonic())


def _run(seed: int, is_after: bool) -> Trial:
    return _own_trials[0].run(seed, is_after)


def _set_up_process(alarm: Any, experiment: Experiment) -> None:
    """It has one core, and ends without a traceback of its own when it is no longer wanted."""
    ThreadPool.threads = 1
    _own_trials.append(trials_of(experiment))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent
    end_after(partial(wait, [parent.sentinel, alarm]))
