"""Reads map.lst, which says what draws each map character.

A line is `CHARACTERS FILE [ROTATION] [over] [CONDITION ...]`, or `FEATURE FILE [ROTATION]`.
docs/art.md has the details.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final

from roadsim.art.tiles.features import FEATURES, RETIRED
from roadsim.base.errors import RoadsimError
from roadsim.base.text import printable, suggestion
from roadsim.city import grid
from roadsim.city.grid import CROSSROADS
from roadsim.mapfile.syntax.encodings import read_grid_text
from roadsim.mapfile.syntax.legend import CODE_BITS, GLYPHS, MARKS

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
# To the conditions of a list that never names these characters, they look like older ones.
_LOOKS_LIKE: Final = {
    grid.APARTMENTS: grid.OFFICES,
    grid.SHOPS: grid.OFFICES,
    grid.FACTORY: grid.OFFICES,
    grid.SCHOOL: grid.STATION,
    grid.SQUARE: grid.STATION,
}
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
class TileLine:
    codes: frozenset[int]
    pattern: str  # a file name, in which * stands for anything
    quarter_turns: int  # clockwise
    is_overlay: bool
    condition: Condition
    line: int
    column: int  # of the file name
    feature: str  # that it draws, in place of any codes
    named: frozenset[int]  # the codes that it spells out, in its conditions too


class _Mistake(Exception):
    """A word that cannot be read. The caller knows its place."""


def read_tile_list(path: Path) -> list[TileLine]:
    entries = []
    for number, line in enumerate(read_grid_text(path, "tile list", MAX_LIST_BYTES).split("\n"), 1):
        content = line.partition(";")[0]
        if content.strip() and not RETIRED.fullmatch(content.split()[0]):
            entries.append(_entry(content, path, number))
    if len(entries) > MAX_LINES:
        raise RoadsimError(
            f"too many lines: the limit is {MAX_LINES:,}. Name variants with *, as in grass-*.pcx.",
            path,
            entries[MAX_LINES].line,
        )
    return _with_likenesses(entries)


def _with_likenesses(entries: list[TileLine]) -> list[TileLine]:
    """So that a list which is older than a character still gives it quays and shadows."""
    unnamed = set(_LOOKS_LIKE).difference(*(entry.named for entry in entries))

    def widened(test: Test) -> Test:
        alike = {code for code in unnamed if _LOOKS_LIKE[code] in test.codes}
        return Test(test.offset, test.codes - unnamed | alike)

    return [
        replace(
            e, condition=Condition(frozenset(map(widened, e.condition.tests)), e.condition.part)
        )
        for e in entries
    ]


def _entry(content: str, path: Path, number: int) -> TileLine:
    head = _HEAD.match(content.replace("\u00a0", " "))
    if not head:
        column = len(content) - len(content.lstrip()) + 1
        raise RoadsimError(f"cannot read this line. {_EXAMPLE}", path, number, column)
    column = head.start("tiles") + 1
    turns, is_overlay, part, tests = None, False, 0, set()
    try:
        feature = head["tiles"].lower() if head["tiles"].lower() in FEATURES else ""
        codes = frozenset() if feature else _codes(head["tiles"].lower())
        named = codes
        for match in re.compile(r"\S+").finditer(content, head.end()):
            column, word = match.start() + 1, match[0].lower()
            if feature and "=" in word:
                raise _Mistake(f"{feature} is drawn wherever the map has one. Drop the condition.")
            if word == "over":
                is_overlay = True
            elif word.startswith("part="):
                part = _part(word.removeprefix("part="))
            elif "=" in word:
                tests.add(_test(word))
                named |= _codes(word.partition("=")[2])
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
    column = head.start("file") + 1
    return TileLine(
        codes, pattern, turns or 0, is_overlay, condition, number, column, feature, named
    )


def _codes(text: str) -> frozenset[int]:
    """The tiles meant by a list such as `g,t,road`."""
    codes: set[int] = set()
    for item in text.split(","):
        if item in _WORDS:
            codes |= _WORDS[item]
        elif item in _CODES:
            codes.add(_CODES[item])
        elif len(item) > 1 and item not in FEATURES and (hint := suggestion(item, FEATURES)):
            raise _Mistake(f'"{item}" is not a map character or a feature.{hint}')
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
