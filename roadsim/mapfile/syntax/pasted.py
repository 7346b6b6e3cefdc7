"""Recovers CP437 box drawing that a browser or an editor took for another encoding."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import CROSSROADS, EAST, NORTH, WEST
from roadsim.city.joining import arms_offered
from roadsim.mapfile.syntax.legend import CODE_BITS, GLYPHS, MARKS, ROAD_CHARACTERS, SPACE

_BOX_DRAWING = bytes(range(0xB3, 0xDB)).decode("cp437")
_DOUBLE_LINES = GLYPHS[1 : CROSSROADS + 1]
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u0327"
_STRAIGHTS = "═║─│"
_COMMON = _DOUBLE_LINES + _STRAIGHTS + "┌┐└┘"


@dataclass(frozen=True)
class Garbling:
    encoding: str
    originals: dict[str, str]  # what each garbled character was

    def undo(self, row: str) -> str:
        return row.translate(str.maketrans(self.originals))


def _garbling(name: str, codec: str, originals: list[str]) -> Garbling:
    table = {}
    for original in originals:
        with suppress(UnicodeError):
            table[original.encode("cp437").decode(codec)] = original
    table.pop("\N{NO-BREAK SPACE}", None)  # see restore_lost_tees
    return Garbling(name, table)


WINDOWS = _garbling("Windows-1252", "cp1252", list(_BOX_DRAWING))
MAC = _garbling("Mac Roman", "mac_roman", list(_BOX_DRAWING))
MAC.originals.update({"\u0394": "╞", "\u03bc": "╡", "\u2126": "╜"})  # look-alikes of ∆, µ and Ω
# Some pairs, such as ╔╗, happen to be valid UTF-8, and a tiny map may hold nothing else.
_UTF8 = _garbling("UTF-8", "utf-8", [a + b for a in _DOUBLE_LINES for b in _DOUBLE_LINES])
_GARBLINGS = (WINDOWS, MAC, _UTF8)
_GARBLED = re.compile("[" + "".join("".join(way.originals) for way in _GARBLINGS) + "]")


def composed(text: str) -> str:
    """Some editors store É as an E and an accent, which would count as two tiles."""
    if not any(accent in text for accent in _ACCENTS):
        return text
    # Normalizing the whole text would take quadratic time on a pile of accents.
    return re.sub(f"[A-Z][{_ACCENTS}]", lambda pair: unicodedata.normalize("NFC", pair[0]), text)


def garbling_of(rows: list[str]) -> Garbling | None:
    """How these rows were garbled, if they were. A stray accent in a sound map is no garbling."""
    if not any(map(_GARBLED.search, rows)):
        return None
    text = "".join(rows)
    counts = Counter({character: text.count(character) for character in _candidates(text)})
    sound = sum(counts[character] for character in ROAD_CHARACTERS)

    def recovered(way: Garbling, among: str) -> int:
        return sum(
            count * (glyph in among)
            for garbled, count in counts.items()
            for glyph in way.originals.get(garbled, "")
        )

    best = max(_GARBLINGS, key=lambda way: (recovered(way, _BOX_DRAWING), recovered(way, _COMMON)))
    if sound:
        return best if recovered(best, _STRAIGHTS) > sound else None
    return best if recovered(best, _COMMON) > 1 else None


def restore_lost_tees(marks: NDArray[np.uint8]) -> None:
    """In Mac Roman ╩ is a no-break space, which pasting makes plain. Its neighbors give it away."""
    codes = marks & CODE_BITS
    arms = codes * (codes <= CROSSROADS)
    tee = MARKS["╩"]
    is_space = marks == SPACE
    suspected = is_space & (arms_offered(arms) >> NORTH & 1 == 1)
    offered = arms_offered(np.where(suspected, np.uint8(tee), arms))
    witnesses = sum(offered >> direction & 1 for direction in (NORTH, EAST, WEST))
    marks[suspected & (witnesses >= 2)] = tee


def _candidates(text: str) -> set[str]:
    return {found for found in set(text) if found in ROAD_CHARACTERS or _GARBLED.match(found)}
