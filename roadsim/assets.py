"""Where the bundled data and the user's own folders are."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the data inside the package; a checkout keeps it beside the package.
_DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

TILES = _DATA / "tiles"
MAPS = _DATA / "maps"
PALETTES = _DATA / "palettes"

PALETTE_SUFFIXES = (".pal", ".gpl", ".act", ".hex", ".vga")


def bundled_palettes() -> dict[str, Path]:
    files = sorted(PALETTES.glob("*.*"))
    return {file.stem: file for file in files if file.suffix in PALETTE_SUFFIXES}


def user_data_folder() -> Path:
    """Where scores and quick saves go. It may not exist yet."""
    return Path(os.environ.get("ROADSIM_DATA") or platformdirs.user_data_dir("roadsim", False))


def user_cache_folder() -> Path:
    """Where compiled code goes. It may not exist yet."""
    return Path(os.environ.get("ROADSIM_CACHE") or platformdirs.user_cache_dir("roadsim", False))
