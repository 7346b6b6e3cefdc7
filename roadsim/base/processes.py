"""Starting another Python that finds the same modules as this one, and does not outlive it.

A parent that is killed can tell nobody. But every system then closes its pipes, so a child
watches one.
"""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import BinaryIO, Final

_WATCH: Final = (
    "from roadsim.base.processes import end_after, take_input; end_after(take_input().read)"
)


def usable_cores() -> int:
    """Those that a container or a batch job leaves to this process."""
    import numba

    return int(numba.config.NUMBA_DEFAULT_NUM_THREADS)


def start_job(code: str, **variables: str) -> subprocess.Popen[bytes]:
    """It runs in silence, and is cut off when its input is closed, as at the end of a `with`."""
    return start_python(f"{_WATCH}\n{code}", subprocess.DEVNULL, **variables)


def start_python(code: str, stdout: int, **variables: str) -> subprocess.Popen[bytes]:
    """`code` must see to it that the process ends when its input does."""
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))} | variables,
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=subprocess.DEVNULL,
    )


def take_input() -> BinaryIO:
    """The pipe from the parent. On Windows, imports would hang while a thread reads it as stdin."""
    pipe = os.dup(0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return open(pipe, "rb")


def end_after(watch: Callable[[], object]) -> None:
    """End this process, whatever it is doing, as soon as `watch` returns or fails."""

    def watch_and_end() -> None:
        try:
            watch()
        finally:
            os._exit(1)

    threading.Thread(target=watch_and_end, daemon=True).start()
