"""The first start: two processes fill the cache side by side, and this one only loads from it.

That is quicker, keeps a window alive, and leaves the compiler's memory out of the simulation.
"""

from __future__ import annotations

import os
from contextlib import ExitStack, suppress
from functools import cache
from typing import Final

from filelock import FileLock

from roadsim.base.processes import start_job, usable_cores
from roadsim.compiled import jit
from roadsim.compiled.cache import is_warm, prune_caches, world_folder

_PARTS: Final = ("warm_up", "compile_late_phases")
_COMMAND: Final = """
import gc; gc.set_threshold(200_000, 50, 1000)
from roadsim.sim import warm_up; warm_up.{}()
"""


@cache
def fill_cache() -> None:
    """Whatever this fails to compile is compiled when it is first called."""
    folder = world_folder(has_shortcuts=True)  # only for the lock
    if folder is None or jit.COMPILER_FLAG in os.environ or is_warm() or jit.is_off():
        return
    with suppress(OSError, NotImplementedError), FileLock(folder / "lock"):
        if not is_warm():  # or another process was here first
            prune_caches()
            _compile(_PARTS[: usable_cores()])


def _compile(parts: tuple[str, ...]) -> None:
    with ExitStack() as running:
        jobs = (start_job(_COMMAND.format(part), **{jit.COMPILER_FLAG: "1"}) for part in parts)
        for compiler in [running.enter_context(job) for job in jobs]:
            compiler.wait()
