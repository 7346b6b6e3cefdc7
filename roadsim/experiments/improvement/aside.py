"""A search beside the window: on a thread of its own, with its runs in other processes."""

from __future__ import annotations

import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Final

from roadsim.base.errors import RoadsimError
from roadsim.base.processes import usable_cores
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.improvement.improvement import USUAL_BUDGET_S, Improvement
from roadsim.runtime.live.worker import Worker

if TYPE_CHECKING:
    from roadsim.experiments.improvement.search import Search

_WORKERS: Final = (2, 8)  # the fewest and the most, since each has its own copy of everything
_NICENESS: Final = 1  # any more, and a busy window would leave them no time


class SearchAside:
    """Any thread may read how it stands."""

    def __init__(self, plan: Experiment) -> None:
        self.result = Improvement(plan.before)
        self.doing, self.progress = "Starting", 0.0
        self.failure: RoadsimError | None = None
        count = min(max(usable_cores() - 1, _WORKERS[0]), _WORKERS[1])
        self._workers = [Worker(_NICENESS) for _ in range(count)]
        self._idle = queue.SimpleQueue[Worker]()
        for worker in self._workers:
            worker.start()
            self._idle.put(worker)
        self._is_stopped = False
        self.thread = threading.Thread(target=self._run, args=(plan,), daemon=True)
        self.thread.start()

    @property
    def is_done(self) -> bool:
        return not self.thread.is_alive()

    def stop(self) -> None:
        self._is_stopped = True
        for worker in self._workers:
            worker.stop()

    def _run(self, plan: Experiment) -> None:
        from roadsim.experiments.improvement.search import Search

        with ThreadPoolExecutor(len(self._workers)) as threads:

            def share(
                job: Callable[..., Any], calls: Sequence[tuple[Any, ...]], wait_s: float | None
            ) -> Iterator[Any]:
                return threads.map(lambda each: self._call(job, each), calls, timeout=wait_s)

            try:
                self.result = Search(plan, USUAL_BUDGET_S, self._hear).run(share)
            except RoadsimError as error:
                self.failure = error
            finally:
                self.stop()

    def _call(self, job: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        worker = self._idle.get()
        try:
            if self._is_stopped:  # or the worker would start again
                raise TimeoutError
            return worker.call(job, *arguments)
        finally:
            self._idle.put(worker)

    def _hear(self, search: Search) -> None:
        self.result, self.doing = search.result, search.doing
        self.progress = search.spent_s / USUAL_BUDGET_S
