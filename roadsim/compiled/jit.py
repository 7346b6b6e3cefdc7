"""How the simulation is compiled: the decorators and their flags."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, Final, TypeVar, cast

from roadsim.base.processes import start_job
from roadsim.compiled.cache import (
    cache_folder,
    has_note,
    linking_folder,
    note,
    seal_files_of,
    world_folder,
)

F = TypeVar("F", bound=Callable[..., Any])
N = TypeVar("N", int, float)

# There is no fastmath: results must not depend on how the compiler orders a sum.
_FLAGS: Final = {"error_model": "numpy"}
_TRIAL: Final = "from roadsim.compiled.linking import try_out; try_out()"
_TRIAL_S: Final = 120
COMPILER_FLAG: Final = "ROADSIM_COMPILES"  # is set in a process that only fills the cache


def rule(function: F) -> F:
    """Compile a function into the kernels that call it."""
    return _compile_rule(function, inline=False)


def hot_rule(function: F) -> F:
    """A rule that most cars meet at most steps, so that even the call is worth saving."""
    return _compile_rule(function, inline=True)


def _compile_rule(function: F, inline: bool) -> F:
    if is_off():
        return function
    if not _shortcuts_work():
        from roadsim.compiled.widening import plain_rule

        return cast(F, plain_rule(function, **_FLAGS))
    from roadsim.compiled.linking import linked_rule

    return cast(F, linked_rule(function, forceinline=inline, **_FLAGS))


def kernel(function: F) -> F:
    """Compile a function that Python calls, and keep the result on disk if we may."""
    import numba

    if is_off():
        return function
    njit = numba.njit
    if _shortcuts_work():
        from roadsim.compiled.linking import linked_kernel

        njit = linked_kernel
    folder = cache_folder(function.__module__, _shortcuts_work())
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder or usual)
    try:
        compiled = njit(function, cache=folder is not None, nogil=True, **_FLAGS)
    finally:
        numba.config.CACHE_DIR = usual
    if folder:
        seal_files_of(compiled, folder)
    return cast(F, compiled)


def note_warm() -> None:
    if not is_off():
        note(world_folder(_shortcuts_work()), "warm")


def is_off() -> bool:
    """Whether the rules run as plain Python."""
    import numba

    return bool(numba.config.DISABLE_JIT)


@cache
def _shortcuts_work() -> bool:
    """Whether `linking.py` suits this numba.

    Only a yes is kept on disk, since a trial that was killed looks like one that crashed.
    """
    folder = linking_folder()
    if has_note(folder, "works"):
        return True
    # In another process, because badly linked code ends its process rather than raise.
    if COMPILER_FLAG in os.environ:  # this is one
        with suppress(Exception):
            from roadsim.compiled.linking import try_out

            try_out()
            note(folder, "works")
            return True
    try:
        with start_job(_TRIAL) as trial:
            with suppress(subprocess.TimeoutExpired):
                trial.wait(_TRIAL_S)
            trial.kill()  # if it hangs
    except OSError:
        return False
    if trial.returncode == 0:
        note(folder, "works")
    return trial.returncode == 0


@hot_rule
def wide(number: N) -> N:
    """A table's narrow number, or a constant, as the int64 or float64 that rules reckon in.

    Compiled code keeps a field's own type, in which a sum could wrap round, and it cannot put
    two types in one variable or result. This does nothing itself: a rule widens its arguments.
    """
    return number
