"""A second process, for work that would hold Python's lock too long for a thread to hide it.

`multiprocessing` would run the user's script again in it, and that script may open a window.
"""

from __future__ import annotations

import importlib
import os
import pickle
import queue
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Final, TypeVar, cast

from roadsim.base.errors import RoadsimError
from roadsim.base.processes import end_after, start_python, take_input

T = TypeVar("T")

_SERVE: Final = "from roadsim.runtime.live.worker import serve; serve({!r}, {!r})"
_PROTOCOL: Final = 5  # which reads and writes large arrays with the lock released


class Worker:
    """Takes one call at a time. It starts by the first, and ends when this process does."""

    def __init__(self, niceness: int = 0, modules: Sequence[str] = ()) -> None:
        """`niceness` is how readily it leaves a busy core to others. It imports `modules` early."""
        self._code = _SERVE.format(niceness, list(modules))
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        with suppress(OSError):
            self._process = self._process or start_python(self._code, subprocess.PIPE)

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        self.start()
        if (process := self._process) is None:
            return function(*arguments)  # the window will stutter
        assert process.stdin and process.stdout
        try:
            pickle.dump((function, arguments), process.stdin, _PROTOCOL)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
            self._process = None
            with suppress(OSError), process:
                pass  # closes its pipes, and waits for it
            raise RoadsimError(
                "Background work was cut off. Free some memory, and try again."
            ) from None
        if error:
            raise error
        return cast(T, result)

    def stop(self) -> None:
        """From any thread. A call that is under way fails."""
        if process := self._process:
            process.kill()
            process.wait()


def serve(niceness: int, modules: list[str]) -> None:
    with suppress(AttributeError, OSError):  # Windows favors the window in front anyway
        os.nice(niceness)
    for module in modules:
        importlib.import_module(module)
    pipe, answers, sys.stdout = take_input(), sys.stdout.buffer, sys.stderr
    calls: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        while True:  # until the pipe is closed, even in the middle of a call
            calls.put(pickle.load(pipe))

    end_after(listen)
    while True:
        pickle.dump(_outcome(*calls.get()), answers, _PROTOCOL)
        answers.flush()


def _outcome(function: Callable[..., Any], arguments: Any) -> tuple[Any, Exception | None]:
    try:
        return function(*arguments), None
    except Exception as error:
        return None, error
