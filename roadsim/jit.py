"""How the simulation is compiled: the decorators, their flags and the cache."""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Final, TypeVar, cast

from roadsim.assets import user_cache_folder
from roadsim.processes import python_command, python_environment
from roadsim.sources import Sources

F = TypeVar("F", bound=Callable[..., Any])

# There is no fastmath: results must not depend on how the compiler orders a sum.
_FLAGS: Final = {"error_model": "numpy"}
_SOURCES: Final = Sources(Path(__file__).parent)
_TRIAL: Final = "from roadsim.linking import try_out; try_out()"
_TRIAL_S: Final = 120
_NAME_LENGTH: Final = 16
KEPT_DAYS: Final = 14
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
        from roadsim.widening import plain_rule

        return cast(F, plain_rule(function, **_FLAGS))
    from roadsim.linking import linked_rule

    return cast(F, linked_rule(function, forceinline=inline, **_FLAGS))


def kernel(function: F) -> F:
    """Compile a function that Python calls, and keep the result on disk if we may."""
    import numba

    if is_off():
        return function
    njit = numba.njit
    if _shortcuts_work():
        from roadsim.linking import linked_kernel

        njit = linked_kernel
    folder = cache_folder(function.__module__)
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder or usual)
    try:
        return cast(F, njit(function, cache=folder is not None, nogil=True, **_FLAGS))
    finally:
        numba.config.CACHE_DIR = usual


def is_warm() -> bool:
    """Whether the whole simulation is compiled on disk already."""
    folder = cache_folder("roadsim.sim.world")
    return folder is not None and (folder / "warm").exists()


def note_warm() -> None:
    if not is_off():
        _note(cache_folder("roadsim.sim.world"), "warm")


def is_off() -> bool:
    """Whether the rules run as plain Python."""
    import numba

    return bool(numba.config.DISABLE_JIT)


def prune_caches() -> None:
    """Delete the compiled code that nothing has used for a while, such as an older version's."""
    for folder in (user_cache_folder() / "compiled").glob("?" * _NAME_LENGTH):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > KEPT_DAYS * 24 * 3600:
                shutil.rmtree(folder)


@cache
def _shortcuts_work() -> bool:
    """Whether `linking.py` suits this numba. It is tried once, and the answer is kept on disk."""
    folder = cache_folder("roadsim.linking")
    for verdict in ("works", "fails"):
        if folder and (folder / verdict).exists():
            return verdict == "works"
    # In another process, because badly linked code ends its process rather than raise.
    if COMPILER_FLAG in os.environ:  # this is one
        with suppress(Exception):
            from roadsim.linking import try_out

            try_out()
            _note(folder, "works")
            return True
    try:
        status = subprocess.run(
            python_command(_TRIAL),
            env=python_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TRIAL_S,
        ).returncode
    except (OSError, subprocess.TimeoutExpired):
        return False
    if -status not in (signal.SIGINT, signal.SIGTERM):  # which say nothing about numba
        _note(folder, "fails" if status else "works")
    return status == 0


def _note(folder: Path | None, name: str) -> None:
    if folder:
        with suppress(OSError):
            (folder / name).touch()


@cache
def cache_folder(module: str) -> Path | None:
    """A folder named after all that `module` imports, since numba watches only its own file."""
    if not __file__.isprintable():
        return None  # numba cannot cache under a path that the locale cannot decode
    digest = hashlib.sha256(_toolchain().encode() + _SOURCES.fingerprint(module))
    folder = user_cache_folder() / "compiled" / digest.hexdigest()[:_NAME_LENGTH]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        os.utime(folder)  # so that it is not pruned
    except OSError:
        return None
    return folder


@cache
def _toolchain() -> str:
    return f"{sys.version} {version('numba')} {os.environ.get('NUMBA_BOUNDSCHECK')} {__file__}"
