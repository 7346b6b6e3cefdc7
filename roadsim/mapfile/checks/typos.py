"""Errors in a grid: characters that are no tiles, and lines that are no rows."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from roadsim.base.text import quoted
from roadsim.mapfile.syntax.layout import Layout
from roadsim.mapfile.syntax.legend import ASCII_ARROWS, ROAD_CHARACTERS, TILE_CHARACTERS, advice_for
from roadsim.mapfile.syntax.problems import Problem
from roadsim.mapfile.syntax.settings.bus_value import LINE_NAME
from roadsim.mapfile.syntax.settings.headings import A_HEADING
from roadsim.mapfile.syntax.settings.places import PLACE
from roadsim.mapfile.syntax.settings.setting_lines import KEYS, PLACED_KEYS, as_key

# A run of one unknown character is one mistake.
_UNKNOWN_RUN = re.compile(f"([^{re.escape(''.join(TILE_CHARACTERS))}])\\1*")
_NEVER_IN_WORDS = ROAD_CHARACTERS - {"-"} | {"^", *ASCII_ARROWS}
_A_PLACE = re.sub(r"\?P<\w+>", "?:", PLACE.pattern)
# Or a rate, which needs none.
_PLACES = re.compile(f"(?:{_A_PLACE})(?: to (?:{_A_PLACE})| {A_HEADING})?|(?=[0-9])")
_PLACED_KEY = re.compile(rf"\s*(?:{'|'.join(PLACED_KEYS)}) ", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{2,}")


def is_prose(row: str, markers: frozenset[str]) -> bool:
    """Whether a line is words, such as a title, and not a row with typos in it."""
    if _PLACED_KEY.match(row):  # whose value may hold | and +
        return True
    if not _UNKNOWN_RUN.search(row) or not _NEVER_IN_WORDS.isdisjoint(row):
        return False
    if row.lstrip().startswith("```"):
        return True
    if set(row) <= TILE_CHARACTERS | markers:
        return False
    # Among other letters, an o is far more often a vowel than a roundabout.
    letters = "".join(_WORD.findall(row))
    strange = [letter for letter in letters if letter in "oO" or letter not in TILE_CHARACTERS]
    return len(set(strange)) > 1 and len(strange) * 4 > len(row.replace(" ", ""))


def typos(layout: Layout, rows: list[str], markers: frozenset[str]) -> Iterator[Problem]:
    for y, row in enumerate(rows):
        if is_prose(row, markers):
            yield layout.error_at((len(row) - len(row.lstrip()), y), _about_prose(row.strip(), y))
            continue
        for run in _UNKNOWN_RUN.finditer(row):
            if run[1] not in markers:
                yield layout.error_at((run.start(), y), _about_character(run[1]))
            if run[1] == ";":
                break


def _about_prose(words: str, y: int) -> str:
    if words.startswith("```"):
        return "this is a Markdown fence, not a row of tiles. Delete the line."
    if words.startswith(("#", "//")):
        return "this looks like a comment. Comments start with ;"
    for key in KEYS:
        if as_key(words[:40]).startswith(key + " "):
            mended = f"{key}: {words[len(key) :].strip()}"
            return f"this looks like a setting without its colon. Write {quoted(mended)}."
    key, _, rest = words.partition(" ")
    after_key = LINE_NAME if key.lower() == "bus" else _PLACES
    if key.lower() in PLACED_KEYS and (places := after_key.match(rest)):
        mended = f"{key} {places[0]}".rstrip() + f": {rest[places.end() :].strip()}"
        return f"this looks like a setting without its colon. Write {quoted(mended, 60)}."
    if y == 0:
        name = quoted(f"name: {words}", 60)
        return f"this looks like a title, not a row of tiles. Write {name}, or start it with ;"
    return "this looks like words, not a row of tiles. To make it a comment, start it with ;"


def _about_character(character: str) -> str:
    if character == "\t":
        return "a tab has no fixed width, so the columns are unclear. Use spaces, or g for grass."
    if not character.isprintable() or unicodedata.combining(character):
        name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
        return f"an invisible character ({name}) is not a tile. Delete it, or type the row again."
    return f'"{character}" is not a tile. {advice_for(character)}'
