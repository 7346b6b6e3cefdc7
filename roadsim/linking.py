"""Two adjustments to numba that halve the first start. They rest on its internals, hence its pin.

numba optimizes every function together with all that it calls, and makes machine code of it, so
a rule at the foot of a chain is compiled again for each caller above it. Rules only ever run
inside a kernel, so here they are merely linked, and the kernel alone is optimized.
"""

from __future__ import annotations

from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


def widen(kind: Any) -> Any:
    """The one type in which a rule takes any number, so that it is compiled once."""
    kind = types.unliteral(kind)
    if isinstance(kind, types.Integer | types.IntEnumMember):
        return types.int64
    return types.float64 if isinstance(kind, types.Float) else kind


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
