"""A cache that keeps no former city or tile set alive."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def cached_by_first(function: F) -> F:
    """Remembers the answers for only the two latest of its first arguments."""
    cache_for = lru_cache(2)(lambda first: lru_cache(256)(partial(function, first)))
    return cast(F, lambda first, *rest: cache_for(first)(*rest))
