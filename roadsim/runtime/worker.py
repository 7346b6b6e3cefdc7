"""A second process, for work that would hold Python's lock too long for a thread to hide it.

`multiprocessing` would run the user's script again in it, and that script may open a window.
"""

from __future__ import annotations

import importlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Final, TypeVar, cast

from roadsim.errors import RoadsimError
from roadsim.processes import python_command, python_environment

T = TypeVar("T")

_SERVE: Final = "from roadsim.runtime.worker import serve; serve()"
_PROTOCOL: Final = 5  # which reads and writes large arrays with the lock released


class Worker:
    """Takes one call at a time. It starts by the first, and ends when this process does."""

    def __init__(self, niceness: int = 0, modules: Sequence[str] = ()) -> None:
        """`niceness` is how readily it leaves a busy core to others. It imports `modules` early."""
        self._command = python_command(_SERVE, str(niceness), *modules)
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        with suppress(OSError):
            self._process = self._process or subprocess.Popen(
                self._command,
                env=python_environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )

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


def serve() -> None:
    with suppress(AttributeError, OSError):  # Windows favors the window in front anyway
        os.nice(int(sys.argv[1]))
    for module in sys.argv[2:]:
        importlib.import_module(module)
    calls, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    while calls.peek(1):  # type: ignore[union-attr]
        pickle.dump(_outcome(*pickle.load(calls)), answers, _PROTOCOL)
        answers.flush()


def _outcome(function: Callable[..., Any], arguments: Any) -> tuple[Any, Exception | None]:
    try:
        return function(*arguments), None
    except Exception as error:
        return None, error
