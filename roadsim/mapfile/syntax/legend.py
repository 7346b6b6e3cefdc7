"""Which character stands for which tile."""

from __future__ import annotations

import unicodedata
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import ACROSS, CROSSROADS, EAST, GRASS, NORTH, SOUTH, UPRIGHT, WEST, Form

# The character of each tile code, in its first spelling.
GLYPHS: Final = "g╞╥╔╡═╗╦╨╚║╠╝╩╣╬12t~P34567o"
ARROWS: Final = ">v<^"  # by direction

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

# The roads that are more than their arms. A diagonal may turn out to have the other two.
FORMED: Final = {
    **{
        arrow: (LOOSE | (UPRIGHT if way & 1 else ACROSS), Form.ARROW_EAST + way)
        for arrows in (ARROWS, ARROWS.upper(), "→↓←↑")
        for way, arrow in enumerate(arrows)
    },
    **dict.fromkeys("xX", (LOOSE | CROSSROADS, Form.FLYOVER)),
    "/": (LOOSE | 1 << EAST | 1 << SOUTH, Form.DIAGONAL),
    "\\": (LOOSE | 1 << WEST | 1 << SOUTH, Form.DIAGONAL),
}
ASCII_ARROWS: Final = dict(zip("→↓←↑", ARROWS, strict=True))
TILE_CHARACTERS: Final = frozenset([*MARKS, *FORMED])

# A mark in the low byte and a form in the high one, so that one look-up serves for both.
_BY_CODE_POINT = np.full(0x2581, UNKNOWN, "<u2")
_BY_CODE_POINT[[ord(character) for character in MARKS]] = list(MARKS.values())
_BY_CODE_POINT[[ord(character) for character in FORMED]] = [
    mark | form << 8 for mark, form in FORMED.values()
]

_ADVICE = {
    "=_–—−": "For a road running east and west, type - or ═.",
    "!lI¦": "For a road running north and south, type | or ║.",
    "╱╲⁄∕": "For a diagonal, type / or \\, two to a row.",
    "╳×": "For a flyover, type x.",
    "0@*()°○●◯Ø": "For a roundabout, type o.",
    "»«›‹►◄▲▼▶◀⇒⇐⇑⇓➡⬅⬆⬇": "For a one-way street, type > < ^ or v.",
    "↔↕": "A road is two-way unless it has an arrow. Type - or |.",
    "#hH": "For houses, type 1.",
    "89": "Buildings are 1 houses, 2 offices, 3 apartments, 4 shops, 5 factory and 6 school.",
    "wW≈": "For water, type ~.",
    "…": "An editor may have merged three dots. For grass, type g.",
    ";": "A comment needs a line of its own.",
    "\ufffd?": "A character may have been lost in copying or saving. Save as UTF-8.",
}
_SUMMARY = "Use - | + for roads, 1 to 6 for buildings, g grass, t trees, ~ water, P police."


def slash_of(arms: int) -> str:
    """The character of a diagonal tile with these two arms."""
    return "\\" if (arms >> EAST ^ arms >> SOUTH) & 1 else "/"


def marks_and_forms(rows: list[str]) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    marks = np.full((len(rows), max(map(len, rows))), SPACE, np.uint8)
    forms = np.zeros(marks.shape, np.uint8)
    for y, row in enumerate(rows):
        code_points = np.frombuffer(row.encode("utf-32-le", "surrogatepass"), "<u4")
        both = _BY_CODE_POINT.take(code_points, mode="clip")
        marks[y, : len(row)] = both
        if both.max(initial=0) > 0xFF:
            forms[y, : len(row)] = both >> 8
    return marks, forms


def advice_for(unknown: str) -> str:
    advice = next((advice for group, advice in _ADVICE.items() if unknown in group), "")
    if unknown.isascii() and unknown.isalpha():
        marker = f'name it in a setting, such as "street {unknown}: Mill Lane".'
        return f"{advice} For a marker, {marker}" if advice else f"Type + for a road, or {marker}"
    return advice or _SUMMARY
