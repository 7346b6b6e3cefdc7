"""A rule takes any whole number as an int64 and any other as a float64, however it is compiled.

That saves compiling a copy for each width, and rules count on it: uint8 less uint8 would wrap.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import overload


def widen(kind: Any) -> Any:
    kind = types.unliteral(kind)
    if isinstance(kind, types.Integer | types.IntEnumMember):
        return types.int64
    return types.float64 if isinstance(kind, types.Float) else kind


def plain_rule(function: Callable[..., Any], **flags: Any) -> Any:
    """A rule made with numba's public interface alone: a wrapper widens its arguments."""
    # Written out, because numba passes no keywords through *args.
    names = list(inspect.signature(function).parameters)
    source = f"lambda {', '.join(names)}: _rule({', '.join(f'_wide({name})' for name in names)})"
    scope = {"__name__": __name__, "_rule": numba.njit(function, **flags), "_wide": _wide}
    wrapper = eval(source, scope)
    wrapper.__defaults__, wrapper.__qualname__ = function.__defaults__, function.__qualname__
    return numba.njit(wrapper, **flags)


def _wide(value: Any) -> Any:
    return value


def _compile_wide(value):  # type: ignore[no-untyped-def]  # numba compares the two signatures
    cast = {types.int64: np.int64, types.float64: np.float64}.get(widen(value))
    return (lambda value: cast(value)) if cast else (lambda value: value)


overload(_wide)(_compile_wide)
