"""Shares the trials of an experiment among processes."""

from __future__ import annotations

import multiprocessing
import signal
from collections.abc import Callable, Generator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import closing
from functools import partial
from itertools import product
from multiprocessing.connection import wait
from typing import Any

from roadsim.base.errors import RoadsimError
from roadsim.base.processes import end_after, usable_cores
from roadsim.compiled.threads import ThreadPool
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.findings import Findings
from roadsim.experiments.trial import Trial, Trials
from roadsim.sim.compiling import fill_cache

_own_trials: list[Trials] = []  # in a process of the pool


def run_experiment(
    experiment: Experiment,
    processes: int | None = None,
    show_progress: Callable[[int, int], None] = lambda done, wanted: None,
) -> Findings:
    """The findings do not depend on `processes`. With 1, the trials run in this process."""
    fill_cache()
    trials: list[Trial] = []
    show_progress(0, 2 * experiment.seeds)
    with closing(_trials(experiment, processes or usable_cores())) as coming:
        for trial in coming:
            trials.append(trial)
            show_progress(len(trials), 2 * experiment.seeds)
    return Findings(experiment, trials[::2], trials[1::2])


def _trials(experiment: Experiment, processes: int) -> Generator[Trial, None, None]:
    seeds = range(experiment.seed, experiment.seed + experiment.seeds)
    runs, trials = list(product(seeds, (False, True))), Trials(experiment)
    if processes == 1:
        yield from (trials.run(*run) for run in runs)
        return
    trials.warm_up()
    processes = min(processes, len(runs), 61)  # the most that Windows can wait for
    alarm, bell = multiprocessing.Pipe(duplex=False)
    with (
        alarm,
        bell,
        ProcessPoolExecutor(processes, None, _set_up_process, (alarm, experiment)) as pool,
    ):
        try:
            for outcome in [pool.submit(_run, *run) for run in runs]:
                yield outcome.result()
        except BrokenExecutor:
            raise RoadsimError(
                "a process that ran a trial was cut off. If memory is short, use fewer processes."
                ' A script must call compare under `if __name__ == "__main__":`.'
            ) from None
        except BaseException:
            bell.send(None)  # or the pool would finish its trials first
            raise


def _run(seed: int, is_after: bool) -> Trial:
    return _own_trials[0].run(seed, is_after)


def _set_up_process(alarm: Any, experiment: Experiment) -> None:
    """It has one core, and ends without a traceback of its own when it is no longer wanted."""
    ThreadPool.threads = 1
    _own_trials.append(Trials(experiment))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent
    end_after(partial(wait, [parent.sentinel, alarm]))
