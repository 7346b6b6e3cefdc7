"""The encodings that belong to the map format: UTF-8, DOS's CP437 and unmarked UTF-16.

A grid is no language, so a general detector cannot judge one. Mazes, orders and tile lists
hold a map's characters too.
"""

from __future__ import annotations

import codecs
import re
from contextlib import suppress
from pathlib import Path
from typing import Final

from roadsim.files import read_bytes
from roadsim.mapfile.layout import MAX_LINES, SETTING
from roadsim.text import CODE_PAGES, decode, encoding_of

_SAMPLE_BYTES: Final = 4096
_DOS_LINE: Final = re.compile("[\xb0-\xdf]")
# CP437's letters, where Windows-1252 would have a sign in mid-word.
_DOS_WORD: Final = re.compile(
    r"[A-Za-z][\x81-\x91\x93-\x97\xa0-\xa4](?![A-Z])|\s[\x80\x8e-\x90\x99\x9a][a-z]"
)
_WINDOWS_WORD: Final = re.compile(r"[ -~][\xc0-\xe0\xe2-\xfc](?![\x80-\xff])|\s\x93")


def read_grid_text(path: Path, what: str, limit_bytes: int) -> str:
    return grid_text(read_bytes(path, what, limit_bytes), path)


def grid_text(content: bytes, path: Path | None, *, complete: bool = True) -> str:
    """If not `complete`, the content may stop in mid-character."""
    return decode(content, path, grid_encoding(content, path, complete=complete))


def grid_encoding(content: bytes, path: Path | None, *, complete: bool = True) -> str:
    if b"\0" in (sample := content[:_SAMPLE_BYTES]):
        for encoding, high_bytes in (("utf_16_le", sample[1::2]), ("utf_16_be", sample[::2])):
            latin_or_box_drawing = high_bytes.count(0x00) + high_bytes.count(0x25)
            if latin_or_box_drawing > 0.9 * len(high_bytes) > 0 and sample[2:4] != b"\0\0":
                return encoding
        return encoding_of(content, path)
    with suppress(UnicodeError):
        codecs.getincrementaldecoder("utf_8")().decode(content, complete)
        return "utf_8"
    lines = re.split("[\r\n]+", content.decode("latin_1"), maxsplit=MAX_LINES)
    settings = "\n".join(filter(SETTING.match, lines))
    words = "\n".join(line for line in lines if _is_words(line))
    rows = (line for line in lines if not _is_words(line))
    is_dos = any(map(_DOS_LINE.search, rows)) or _DOS_WORD.search(words)
    if is_dos and not _WINDOWS_WORD.search(settings):
        return "cp437"
    return encoding_of(words.encode("latin_1"), path, CODE_PAGES)


def _is_words(line: str) -> bool:
    return line.lstrip().startswith(";") or bool(SETTING.match(line))
