"""Where the bundled data and the user's own folders are."""

from __future__ import annotations

import os
import stat
import tempfile
from pathlib import Path

import platformdirs

from roadsim.base.errors import RoadsimError

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the data inside the package; a checkout keeps it beside the package.
_DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

TILES = _DATA / "tiles"
MAPS = _DATA / "maps"
PALETTES = _DATA / "palettes"

PALETTE_SUFFIXES = (".pal", ".gpl", ".act", ".hex", ".vga", ".png", ".ase", ".aseprite")


def bundled_palettes() -> dict[str, Path]:
    files = sorted(PALETTES.glob("*.*"))
    return {file.stem: file for file in files if file.suffix in PALETTE_SUFFIXES}


def user_data_folder() -> Path:
    """Where scores and quick saves go. It may not exist yet."""
    return Path(os.environ.get("ROADSIM_DATA") or platformdirs.user_data_dir("roadsim", False))


def made_data_folder(what: str, subfolder: str = "") -> Path:
    """Ready to be written in. `what` names its contents in messages, such as "saves"."""
    folder = user_data_folder() / subfolder
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RoadsimError(
            f"cannot make the folder for {what}: {error.strerror}. Set ROADSIM_DATA to another.",
            folder,
        ) from None
    return folder


def user_cache_folder() -> Path:
    """Where compiled code goes. It may not exist, or be writable."""
    if chosen := os.environ.get("ROADSIM_CACHE"):
        return Path(chosen)
    usual = Path(platformdirs.user_cache_dir("roadsim", False))
    try:
        usual.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=usual).close()
    except OSError:
        return private_temporary_folder() or usual
    return usual


def private_temporary_folder() -> Path | None:
    """Code is loaded from it, so it must be ours alone. On Windows all of TEMP is."""
    user = os.getuid() if hasattr(os, "getuid") else None
    try:
        folder = Path(tempfile.gettempdir(), f"roadsim-{user or 0}")
        folder.mkdir(mode=stat.S_IRWXU, exist_ok=True)
        found = folder.lstat()
    except OSError:
        return None
    is_private = found.st_uid == user and found.st_mode & (stat.S_IRWXG | stat.S_IRWXO) == 0
    return folder if stat.S_ISDIR(found.st_mode) and (is_private or user is None) else None
