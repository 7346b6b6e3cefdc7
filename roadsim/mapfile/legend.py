"""Which character stands for which tile."""

from __future__ import annotations

import unicodedata
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.mapfile.grid import (
    ACROSS,
    CROSSROADS,
    EAST,
    GLYPHS,
    GRASS,
    NORTH,
    SOUTH,
    UPRIGHT,
    WEST,
)

# A mark is what a character says: a tile code, and these bits for how it was spelled.
CODE_BITS: Final = np.uint8(0x1F)
LOOSE: Final = 0x20  # plain - | +, whose spare arms are dropped without a word
SPACE: Final = 0x40
# Unknown characters join whatever they touch, so that one typo earns one message.
UNKNOWN: Final = 0x80 | LOOSE | CROSSROADS

_ARMS_OF_WORD = {
    "RIGHT": 1 << EAST,
    "DOWN": 1 << SOUTH,
    "LEFT": 1 << WEST,
    "UP": 1 << NORTH,
    "HORIZONTAL": ACROSS,
    "VERTICAL": UPRIGHT,
}


def _box_drawing() -> dict[str, int]:
    """Every style of line, from names such as BOX DRAWINGS LIGHT ARC DOWN AND RIGHT."""
    names = {chr(point): unicodedata.name(chr(point)).split() for point in range(0x2500, 0x2580)}
    return {
        character: sum(_ARMS_OF_WORD.get(word, 0) for word in set(words))
        for character, words in names.items()
        if "DIAGONAL" not in words
    }


# GLYPHS comes after box drawing: it makes dead ends of four characters that Unicode calls tees.
MARKS: Final = {
    **_box_drawing(),
    **{case(glyph): code for code, glyph in enumerate(GLYPHS) for case in (str.lower, str.upper)},
    "-": LOOSE | ACROSS,
    "|": LOOSE | UPRIGHT,
    "+": LOOSE | CROSSROADS,
    ".": GRASS,
    " ": SPACE | GRASS,
    "\N{NO-BREAK SPACE}": SPACE | GRASS,
}
ROAD_CHARACTERS: Final = frozenset(
    character for character, mark in MARKS.items() if 0 < mark & CODE_BITS <= CROSSROADS
)
# Each road character in plain text: a straight or a dead end is - or |, and the rest are +.
ASCII_ROADS: Final = {
    road: "-" if not MARKS[road] & UPRIGHT else "|" if not MARKS[road] & ACROSS else "+"
    for road in ROAD_CHARACTERS
}

_MARK_BY_CODE_POINT = np.full(0x2581, UNKNOWN, np.uint8)
_MARK_BY_CODE_POINT[[ord(character) for character in MARKS]] = list(MARKS.values())

_ADVICE = {
    "=_–—−": "For a road running east and west, type - or ═.",
    "!lI¦": "For a road running north and south, type | or ║.",
    "/\\╱╲╳": "Roads do not run diagonally. For a bend, type +.",
    "#hH": "For houses, type 1.",
    "oObB": "For offices, type 2.",
    "wW≈": "For water, type ~.",
    "…": "An editor may have merged three dots. For grass, type g.",
    ";": "A comment needs a line of its own.",
    "â": "Box drawing looks like this when UTF-8 is opened as Windows-1252. Copy it again.",
    "\ufffd?": "A character may have been lost in copying or saving. Save as UTF-8.",
}
_SUMMARY = "Use - | + for roads, 1 houses, 2 offices, g grass, t trees, ~ water, P police."


def marks_of(row: str) -> NDArray[np.uint8]:
    code_points = np.frombuffer(row.encode("utf-32-le", "surrogatepass"), "<u4")
    return _MARK_BY_CODE_POINT.take(code_points, mode="clip")


def advice_for(unknown: str) -> str:
    return next((advice for group, advice in _ADVICE.items() if unknown in group), _SUMMARY)
