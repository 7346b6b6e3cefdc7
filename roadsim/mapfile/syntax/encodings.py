"""The map format's rule for its encoding, which adds DOS's CP437 to those of any text.

Mazes, orders and tile lists hold a map's characters too.
"""

from __future__ import annotations

import io
from itertools import filterfalse
from pathlib import Path
from typing import Final

from roadsim.base.files import read_bytes
from roadsim.base.text import WINDOWS_1252, decode, encoding_of
from roadsim.mapfile.syntax.layout import SETTING

CP437: Final = "cp437"
_BOX_DRAWING: Final = frozenset(bytes(range(0xB0, 0xE0)).decode(WINDOWS_1252))  # as misread


def read_grid_text(path: Path, what: str, limit_bytes: int) -> str:
    return grid_text(read_bytes(path, what, limit_bytes), path)


def grid_text(content: bytes, path: Path | None, *, complete: bool = True) -> str:
    """If not `complete`, the content may stop in mid-character."""
    return decode(content, path, grid_encoding(content, complete=complete))


def grid_encoding(content: bytes, *, complete: bool = True) -> str:
    encoding = encoding_of(content, complete=complete)
    return CP437 if encoding == WINDOWS_1252 and _has_box_drawing(content) else encoding


def _has_box_drawing(content: bytes) -> bool:
    """In the grid, which is what is no comment or setting. A marker such as É does not count."""
    drawn, markers = set[str](), set[str]()
    for line in filterfalse(bytes.isascii, io.BytesIO(content.replace(b"\r", b"\n"))):
        text = line.decode(WINDOWS_1252, "replace")
        if setting := SETTING.match(text):
            markers.update(setting["head"], setting["head"].upper())
        elif ":" not in (row := text.partition(";")[0]):  # as in an order that holds a setting
            drawn.update(row)
    return bool(drawn & _BOX_DRAWING - markers)
