"""Reads map.lst, which says what draws each map character.

A line is `CHARACTERS FILE [ROTATION] [over] [CONDITION ...]`. docs/art.md has the details.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from roadsim.errors import RoadsimError
from roadsim.mapfile.grid import CROSSROADS, GLYPHS
from roadsim.mapfile.legend import CODE_BITS, MARKS
from roadsim.text import printable, read_text

LIST_NAME: Final = "map.lst"
MAX_LIST_BYTES: Final = 64 * 1024
MAX_LINES: Final = 1000
MAX_WILDCARDS: Final = 2
MAX_TESTS: Final = 40  # different conditions for one character; it may have as many overlays

NEIGHBORS: Final = {
    **{"n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)},
    **{"ne": (1, -1), "se": (1, 1), "sw": (-1, 1), "nw": (-1, -1)},
}
PARTS: Final = ("", "nw", "ne", "sw", "se", "w", "e", "n", "s")

_ROADS: Final = frozenset(range(1, CROSSROADS + 1))
_WORDS: Final = {"road": _ROADS, "junction": {code for code in _ROADS if code.bit_count() > 2}}
_EVERYTHING: Final = frozenset(range(len(GLYPHS)))
_CODES: Final = {character: int(mark & CODE_BITS) for character, mark in MARKS.items()}
_HEAD: Final = re.compile(r"\s*(?P<tiles>\S+)\s+(?P<file>\S.*?(?<=\.pcx))(?!\S)", re.IGNORECASE)
_CONDITION: Final = re.compile(r"(?P<subject>[a-z]+)(?P<negated>!?)=(?P<value>\S+)")
_EXAMPLE: Final = (
    "Write a map character, a .pcx file and a rotation with spaces between, as in "
    '"╗ corner.pcx 90". A comment starts with ;'
)


@dataclass(frozen=True)
class Test:
    """Passes when the neighbor at this offset is one of these tiles."""

    offset: tuple[int, int]
    codes: frozenset[int]


@dataclass(frozen=True)
class Condition:
    """Where on the map a line applies."""

    tests: frozenset[Test] = frozenset()
    part: int = 0  # index in PARTS: the piece of a building that spans several tiles

    @property
    def strictness(self) -> int:
        return len(self.tests) + bool(self.part)


@dataclass(frozen=True)
class Entry:
    codes: frozenset[int]
    pattern: str  # a file name, in which * stands for anything
    quarter_turns: int  # clockwise
    is_overlay: bool
    condition: Condition
    line: int
    column: int  # of the file name


class _Mistake(Exception):
    """A word that cannot be read. The caller knows its place."""


def read_tile_list(path: Path) -> list[Entry]:
    entries = []
    for number, line in enumerate(read_text(path, "tile list", MAX_LIST_BYTES).split("\n"), 1):
        if (content := line.partition(";")[0]).strip():
            entries.append(_entry(content, path, number))
    if len(entries) > MAX_LINES:
        raise RoadsimError(
            f"too many lines: the limit is {MAX_LINES:,}. Name variants with *, as in grass-*.pcx.",
            path,
            entries[MAX_LINES].line,
        )
    return entries


def _entry(content: str, path: Path, number: int) -> Entry:
    head = _HEAD.match(content.replace("\u00a0", " "))
    if not head:
        column = len(content) - len(content.lstrip()) + 1
        raise RoadsimError(f"cannot read this line. {_EXAMPLE}", path, number, column)
    column = head.start("tiles") + 1
    turns, is_overlay, part, tests = None, False, 0, set()
    try:
        codes = _codes(head["tiles"].lower())
        for match in re.compile(r"\S+").finditer(content, head.end()):
            column, word = match.start() + 1, match[0].lower()
            if word == "over":
                is_overlay = True
            elif word.startswith("part="):
                part = _part(word.removeprefix("part="))
            elif "=" in word:
                tests.add(_test(word))
            elif turns is None:
                turns = _quarter_turns(word)
            else:
                raise _Mistake(f'"{word}" is neither "over" nor a condition such as s=road.')
    except _Mistake as mistake:
        raise RoadsimError(printable(str(mistake)), path, number, column) from None
    if head["file"].count("*") > MAX_WILDCARDS:
        problem = f"a file name may have {MAX_WILDCARDS} of *. Use fewer."
        raise RoadsimError(problem, path, number, head.start("file") + 1)
    pattern = head["file"].replace("\\", "/").removeprefix("./")
    condition = Condition(frozenset(tests), part)
    return Entry(codes, pattern, turns or 0, is_overlay, condition, number, head.start("file") + 1)


def _codes(text: str) -> frozenset[int]:
    """The tiles meant by a list such as `g,t,road`."""
    codes: set[int] = set()
    for item in text.split(","):
        if item in _WORDS:
            codes |= _WORDS[item]
        elif item in _CODES:
            codes.add(_CODES[item])
        else:
            raise _Mistake(
                f'"{item}" is not a map character. Use one of {GLYPHS}, "road" or "junction", '
                "with commas between several. A comment starts with ;"
            )
    return frozenset(codes)


def _quarter_turns(word: str) -> int:
    degrees = ("0", "90", "180", "270")
    if word.removesuffix("°") not in degrees:
        raise _Mistake(f'"{word}" is not a rotation. Use 0, 90, 180 or 270 degrees clockwise.')
    return degrees.index(word.removesuffix("°"))


def _part(name: str) -> int:
    if name not in PARTS[1:]:
        raise _Mistake(f'"{name}" is not a part. Use one of {", ".join(PARTS[1:])}.')
    return PARTS.index(name)


def _test(word: str) -> Test:
    match = _CONDITION.fullmatch(word)
    if not match or match["subject"] not in NEIGHBORS:
        raise _Mistake(
            f'"{word}" is not a condition. Name a neighbor ({", ".join(NEIGHBORS)}) and what it '
            "must be, as in s=road or w!=~."
        )
    codes = _codes(match["value"])
    return Test(NEIGHBORS[match["subject"]], _EVERYTHING - codes if match["negated"] else codes)
