"""Work that must not hold up a frame: reading, writing and laying out."""

from __future__ import annotations

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from concurrent.futures import Future
from functools import partial
from typing import Any, Final, NamedTuple, TypeVar

from roadsim.base.errors import RoadsimError
from roadsim.runtime.live.worker import Worker

T = TypeVar("T")

_NICENESS: Final = 8  # so that frames and steps come first on a busy machine
_ENDED: Final = "The window has closed."


class _Task(NamedTuple):
    job: Callable[[], Any]
    outcome: Future[Any]
    then: Callable[[Future[Any]], None] | None
    is_lasting: bool


class Background:
    """Done in turn on one thread, so a save is written before a later load reads it."""

    def __init__(self, modules: Sequence[str] = (), niceness: int = _NICENESS) -> None:
        self._waiting: queue.SimpleQueue[_Task | None] = queue.SimpleQueue()
        self._uncollected: deque[_Task] = deque()
        self._worker = Worker(niceness, modules)
        self._is_closed = False
        threading.Thread(target=self._run, name="background", daemon=True).start()

    def submit(
        self,
        job: Callable[[], T],
        then: Callable[[Future[T]], None] | None = None,
        lasting: bool = False,
    ) -> None:
        """`then` is called by whoever collects. A `lasting` job is done even after `close`."""
        task = _Task(job, Future(), then, lasting)
        self._uncollected.append(task)
        self._waiting.put(task)

    def get_ready(self) -> None:
        """Start the other process before it is needed, since that takes a while."""
        self.submit(self._worker.start)

    def elsewhere(self, function: Callable[..., T], *arguments: Any) -> T:
        """For use within a job: call a function in another process, and leave Python's lock."""
        return self._worker.call(function, *arguments)

    def collect(self) -> Iterator[Callable[[], object]]:
        """What is to be called for each finished job. With no `then`, it raises any failure."""
        while self._uncollected and self._uncollected[0].outcome.done():
            _, outcome, then, _ = self._uncollected.popleft()
            yield partial(then, outcome) if then else outcome.result

    @property
    def is_settled(self) -> bool:
        return not self._uncollected

    def wait(self, timeout_s: float | None = None) -> None:
        futures.wait([task.outcome for task in self._uncollected], timeout_s)

    def close(self) -> None:
        """Wait for the lasting jobs, and drop the rest."""
        self._is_closed = True
        futures.wait([task.outcome for task in self._uncollected if task.is_lasting])
        self._waiting.put(None)
        self._worker.stop()

    def _run(self) -> None:
        while task := self._waiting.get():
            try:
                if self._is_closed and not task.is_lasting:
                    raise RoadsimError(_ENDED)
                task.outcome.set_result(task.job())
            except BaseException as error:
                task.outcome.set_exception(error)
            del task  # it may hold a whole world
