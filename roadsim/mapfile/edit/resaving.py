"""An edited map's bytes. Each line that was not edited keeps its own."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.base.text import LINE_ENDS
from roadsim.mapfile.syntax.encodings import grid_encoding, grid_text
from roadsim.mapfile.syntax.pasted import composed

_LINE_END: Final = re.compile(f"({'|'.join(LINE_ENDS)}|\n)")


def text_in(content: bytes) -> str:
    """As a City read from these bytes would have it."""
    return composed(grid_text(content, None))


def resaved(content: bytes, text: str) -> bytes:
    """`content` with `text` in its place: in UTF-8, if its own encoding cannot say that."""
    encoding = grid_encoding(content)
    stored = content.decode(encoding, "replace")
    mark = "\ufeff" * stored.startswith("\ufeff")
    new = mark + _spliced(stored[len(mark) :], text_in(content).split("\n"), text.split("\n"))
    with suppress(UnicodeError, RoadsimError):
        if text_in(kept := new.encode(encoding)) == text:
            return kept
    return new.encode() if text_in(new.encode()) == text else text.encode()


def _spliced(stored: str, old: list[str], new: list[str]) -> str:
    parts = _LINE_END.split(stored)
    lines, ends = parts[::2], [*parts[1::2], ""]
    usual_end = Counter(parts[1::2] or ["\n"]).most_common(1)[0][0]
    # What follows the last line end, such as DOS's Ctrl-Z, stays after it.
    lines[len(old) - 1 :] = ["".join(parts[2 * len(old) - 2 :])]
    written: list[str] = []
    for _, first, last, new_first, new_last in SequenceMatcher(None, old, new).get_opcodes():
        for was, line in zip_longest(range(first, last), new[new_first:new_last]):
            if line is not None:
                written.append(lines[was] if was is not None and old[was] == line else line)
                written.append(usual_end if was is None else ends[was] or usual_end)
    return "".join(written[:-1])
