"""Makes threads that share a world take turns."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

T = TypeVar("T", bound=type)


def taking_turns(cls: T) -> T:
    """Hold the object's `_turn`, a re-entrant lock, in each public method and property."""
    for name, member in list(vars(cls).items()):
        if name.startswith("_"):
            continue
        if isinstance(member, property) and member.fget:
            setattr(cls, name, property(_in_turn(member.fget)))
        elif inspect.isfunction(member):
            setattr(cls, name, _in_turn(member))
    return cls


def _in_turn(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def in_turn(self: Any, *arguments: Any, **keywords: Any) -> Any:
        with self._turn:
            return method(self, *arguments, **keywords)

    return in_turn
