"""The first start: two processes fill the cache side by side, and this one only loads from it.

That saves a third of the wait, keeps a window alive, and leaves the compiler's memory behind.
"""

from __future__ import annotations

import os
from contextlib import ExitStack, suppress
from functools import cache
from typing import Final

from filelock import FileLock

from roadsim.base.processes import start_job, usable_cores
from roadsim.compiled.cache import cache_folder, is_warm, prune_caches

_COMPILER_FLAG: Final = "ROADSIM_COMPILES"  # is set in a process that only fills the cache
_PARTS: Final = ("warm_up", "compile_late_phases")
# Collecting garbage less often saves a fourteenth of the time.
_COMMAND: Final = """
import gc; gc.set_threshold(200_000, 50, 1000)
from roadsim.sim import warm_up; warm_up.{}()
"""


@cache
def fill_cache() -> None:
    """Whatever this fails to compile is compiled when it is first called."""
    from roadsim.compiled.jit import is_off  # late, so that the window opens before numba loads

    folder = cache_folder()
    if folder is None or _COMPILER_FLAG in os.environ or is_warm() or is_off():
        return
    with suppress(OSError, NotImplementedError), FileLock(folder / "lock"):
        if not is_warm():  # or another process was here first
            prune_caches()
            _compile(_PARTS[: usable_cores()])


def _compile(parts: tuple[str, ...]) -> None:
    with ExitStack() as running:
        jobs = (start_job(_COMMAND.format(part), **{_COMPILER_FLAG: "1"}) for part in parts)
        for compiler in [running.enter_context(job) for job in jobs]:
            compiler.wait()
