"""Keeps a pickle that names internal classes from opening under other code than made it."""

from __future__ import annotations

from typing import Any

from roadsim.base.errors import RoadsimError
from roadsim.base.version import VERSION
from roadsim.compiled.sources import ROADSIM, layers_behind


class Stamp:
    """Goes first in a pickled state, so that it is checked before the rest is read."""

    def __init__(self, module: str, made_by: str | None = None) -> None:
        # Tables can change while the version's number stays.
        build = ROADSIM.digest(layers_behind(module))[:8]
        self._module, self._made_by = module, f"{VERSION} (build {build})"
        if made_by not in (None, self._made_by):
            raise other_version(f"roadsim {made_by}, and this is {self._made_by}")

    def __reduce__(self) -> tuple[Any, ...]:
        return Stamp, (self._module, self._made_by)


def other_version(maker: str = "another version of roadsim") -> RoadsimError:
    return RoadsimError(
        f"this pickle was made by {maker}. Open it with the version that made it, or make it anew."
    )
