"""The mazes and buildings that come with roadsim."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Final

from roadsim.base.assets import MAPS
from roadsim.base.errors import RoadsimError

PRIZE_MAZES: Final = {
    name: MAPS / "mazes" / f"{name}.txt" for name in ("garden", "spiral", "palace")
}
BUILDINGS: Final = {"headquarters": MAPS / "mazes" / "headquarters.rooms"}


def find(name: str | None, bundled: dict[str, Path], what: str) -> Path:
    """A user's file, or else the bundled one of that name. With no name, the first bundled."""
    if name is None:
        return next(iter(bundled.values()))
    if name.lower() in bundled and not os.path.isfile(name):
        return bundled[name.lower()]
    if not os.path.exists(name):
        raise RoadsimError(f"no such {what}. Name a file, or one of: {', '.join(bundled)}.", name)
    return Path(name)
