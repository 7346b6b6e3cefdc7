"""Shares the trials of an experiment among processes."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from itertools import repeat

from roadsim.errors import RoadsimError
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.findings import Findings
from roadsim.experiments.trial import Trial, run_trial
from roadsim.sim.threads import ThreadPool
from roadsim.sim.warm_up import warm_up


def run_experiment(
    experiment: Experiment,
    processes: int | None = None,
    show_progress: Callable[[int, int], None] = lambda done, wanted: None,
) -> Findings:
    """The findings do not depend on `processes`. With 1, the trials run in this process."""
    warm_up()  # or each process would compile the rules for itself
    trials: list[Trial] = []
    show_progress(0, 2 * experiment.seeds)
    for trial in _trials(experiment, processes or os.cpu_count() or 1):
        trials.append(trial)
        show_progress(len(trials), 2 * experiment.seeds)
    return Findings(experiment, trials[::2], trials[1::2])


def _trials(experiment: Experiment, processes: int) -> Iterator[Trial]:
    seeds = [experiment.seed + index // 2 for index in range(2 * experiment.seeds)]
    arguments = repeat(experiment), seeds, [False, True] * experiment.seeds
    if processes == 1:
        yield from map(run_trial, *arguments)
        return
    pool = ProcessPoolExecutor(min(processes, len(seeds), 61), initializer=_set_up_process)
    try:  # 61 is the most that Windows can wait for
        yield from pool.map(run_trial, *arguments)
    except BrokenExecutor:
        raise RoadsimError(
            "a process that ran the trips was cut off. If memory is short, use fewer processes."
            ' A script must call compare under `if __name__ == "__main__":`.'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _set_up_process() -> None:
    """It has one core, and ends at Ctrl+C without a traceback of its own."""
    ThreadPool.threads = 1
    signal.signal(signal.SIGINT, signal.SIG_DFL)
