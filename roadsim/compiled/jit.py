"""The decorators that compile the simulation."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from roadsim.compiled.keeping import keep_on_disk
from roadsim.compiled.linking import linked_kernel, linked_rule

F = TypeVar("F", bound=Callable[..., Any])
N = TypeVar("N", int, float)


def rule(function: F) -> F:
    """Compile a function into the kernels that call it."""
    return function if is_off() else cast(F, linked_rule(function, inline=False))


def hot_rule(function: F) -> F:
    """A rule that most cars meet at most steps, so that even the call is worth saving."""
    return function if is_off() else cast(F, linked_rule(function, inline=True))


def kernel(function: F) -> F:
    """Compile a function that Python calls, and keep the result on disk if we may."""
    if is_off():
        return function
    compiled = linked_kernel(function)
    keep_on_disk(compiled)
    return cast(F, compiled)


def is_off() -> bool:
    """Whether the rules run as plain Python."""
    return bool(numba.config.DISABLE_JIT)


@hot_rule
def wide(number: N) -> N:
    """A table's narrow number, or a constant, as the int64 or float64 that rules reckon in.

    Compiled code keeps a field's own type, in which a sum could wrap round, and it cannot put
    two types in one variable or result. This does nothing itself: a rule widens its arguments.
    """
    return number
