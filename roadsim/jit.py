"""How the simulation is compiled: the decorators, their flags and the cache."""

from __future__ import annotations

import hashlib
import os
import re
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, cast

from roadsim.assets import user_cache_folder
from roadsim.errors import RoadsimError

F = TypeVar("F", bound=Callable[..., Any])

# Compiled code allocates nothing, so it needs no reference counts, which would slow every call.
# There is no fastmath: results must not depend on how the compiler orders a sum.
_FLAGS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_IMPORT = re.compile(rb"^from (roadsim\.[\w.]+) import", re.MULTILINE)


def rule(function: F) -> F:
    """Compile a function for compiled callers. From Python, call its `py_func` instead."""
    return _compile_rule(function, inline=False)


def hot_rule(function: F) -> F:
    """A rule that most cars meet at most steps, so that even the call is worth saving."""
    return _compile_rule(function, inline=True)


def _compile_rule(function: F, inline: bool) -> F:
    import numba

    from roadsim.linking import LinkOnly, widen

    if numba.config.DISABLE_JIT:
        raise RoadsimError(
            "NUMBA_DISABLE_JIT is set, but the traffic only runs compiled. Unset it."
        )
    compiled = numba.njit(
        no_cpython_wrapper=True, forceinline=inline, pipeline_class=LinkOnly, **_FLAGS
    )(function)
    # numba would compile a copy for every width of number and every constant passed in.
    specialize = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: specialize(tuple(map(widen, args)), kws)
    return cast(F, compiled)


def kernel(function: F) -> F:
    """Compile a function that Python calls, and keep the result on disk if we may."""
    import numba

    folder = _cache_folder(function.__module__)
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder or usual)
    try:
        return cast(F, numba.njit(cache=folder is not None, nogil=True, **_FLAGS)(function))
    finally:
        numba.config.CACHE_DIR = usual


def is_warm() -> bool:
    """Whether the whole simulation is compiled on disk already."""
    folder = _cache_folder("roadsim.sim.world")
    return folder is not None and (folder / "warm").exists()


def note_warm() -> None:
    if folder := _cache_folder("roadsim.sim.world"):
        with suppress(OSError):
            (folder / "warm").touch()


@cache
def _cache_folder(module: str) -> Path | None:
    """A folder named after all that `module` imports, since numba watches only its own file."""
    if not __file__.isprintable():
        return None  # numba cannot cache under a path that the locale cannot decode
    digest = hashlib.sha256(_toolchain().encode())
    found = [module]
    for name in found:
        stamp, imports = _read_source(name)
        digest.update(stamp)
        found += [other for other in imports if other not in found]
    folder = user_cache_folder() / "compiled" / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


@cache
def _toolchain() -> str:
    return f"{sys.version} {version('numba')} {os.environ.get('NUMBA_BOUNDSCHECK')} {__file__}"


@cache
def _read_source(module: str) -> tuple[bytes, list[str]]:
    path = Path(__file__).parent.joinpath(*module.split(".")[1:]).with_suffix(".py")
    if not path.exists():
        return b"", []  # a package, which holds no compiled code itself
    source = path.read_bytes()
    imports = [name.decode() for name in _IMPORT.findall(source)]
    return source + str(path.stat().st_mtime_ns).encode(), imports
