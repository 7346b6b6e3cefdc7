"""Shortcuts that halve the first start. They rest on numba's internals, so `try_out` goes first.

numba optimizes every function together with all that it calls, and makes machine code of it, so
a rule at the foot of a chain is compiled again for each caller above it. Rules only ever run
inside a kernel, so here they are merely linked, and the kernel alone is optimized.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

from roadsim.widening import widen


def lean_njit(function: Callable[..., Any], **flags: Any) -> Any:
    """Our code allocates nothing, so it needs no reference counts, which would slow every call."""
    return numba.njit(function, _nrt=False, no_cfunc_wrapper=True, **flags)


def linked_rule(function: Callable[..., Any], **flags: Any) -> Any:
    compiled = lean_njit(function, no_cpython_wrapper=True, pipeline_class=LinkOnly, **flags)
    compiled.__class__ = _Rule
    specialize = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: specialize(
        tuple(map(widen, args)), {name: widen(kind) for name, kind in dict(kws).items()}
    )
    return compiled


def try_out() -> None:
    """Compile and run a chain of rules. If the shortcuts do not work, this raises or crashes."""
    table = np.array([10, 20, 30])
    less = linked_rule(lambda a, b: a - b, forceinline=True)
    look_up = linked_rule(lambda row, at: table[at] + less(row.low, row.high), forceinline=False)
    total = lean_njit(lambda rows: look_up(rows[0], rows[0].low) + look_up(rows[0], 2))
    if total(np.array([(1, 4)], [("low", "u1"), ("high", "u1")])) != 44:
        raise RuntimeError("linked rules give a wrong answer")
    if len(look_up.signatures) != 1:
        raise RuntimeError("a rule's arguments are not widened")


class _Rule(CPUDispatcher):  # type: ignore[misc]
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """A rule has no machine code of its own, so Python runs its source."""
        return self.py_func(*args, **kwargs)


class LinkOnly(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _library: Any, *rest: Any) -> None:
        super().__init__(typing, target, _Unoptimized(target.codegen(), "rule"), *rest)


class _Unoptimized(JITCodeLibrary):  # type: ignore[misc]
    @property
    def codegen(self) -> Any:
        return _NoEngine(self._codegen)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _NoEngine:
    """A code generator that has no machine code to point at an environment."""

    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)

    def set_env(self, name: str, env: Any) -> None:
        pass
