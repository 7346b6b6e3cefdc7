"""What users store: maps, saves and recordings. No other kind of file may replace one."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import Final, Literal

from roadsim.base.errors import RoadsimError
from roadsim.base.files import reading, require_writable
from roadsim.mapfile.checks.file_errors import looks_like_map
from roadsim.mapfile.syntax.encodings import grid_text

SAVE_MAGIC: Final = b"roadsim save "
RECORDING_MAGIC: Final = "; roadsim recording "
_START_BYTES: Final = 64 * 1024

Kind = Literal["map", "save", "recording"]


def kind_of(path: Path) -> Kind | None:
    """By its content, though a damaged one is still what its suffix says."""
    if not os.path.isfile(path):  # a pipe can be read only once
        return None
    with reading(path, "file") as file:
        start = file.read(_START_BYTES)
    if start.startswith(SAVE_MAGIC):
        return "save"
    with suppress(RoadsimError):
        text = grid_text(start, path, complete=False)
        if text.startswith(RECORDING_MAGIC):
            return "recording"
        if looks_like_map(text.split("\n")):
            return "map"
    return "map" if start and path.suffix.lower() == ".map" else None


def require_replaceable(path: Path, what: str) -> None:
    """Fail now if `what`, such as "save" or "trace", cannot go there, or would destroy work."""
    require_writable(path)
    if (kind := kind_of(path)) not in (None, what):
        message = f"this is a {kind}, which a {what} does not replace. Choose another name."
        raise RoadsimError(message, path)
    if os.path.isfile(path) and _is_read_only(path):
        raise RoadsimError("this file is read-only. Choose another name, or allow writing.", path)


def _is_read_only(path: Path) -> bool:
    """The mode counts too, since the system lets an administrator write anything."""
    return not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))
