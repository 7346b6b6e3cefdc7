"""Writes along the streets of a map, and leaves out whatever would overlap."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple
from unicodedata import east_asian_width

import numpy as np
import shapely

from roadsim.city.easing.alignment import Points
from roadsim.experiments.bands import lengths_along

REPEAT_EMS: Final = 32  # from a name to the same again
_MOST_BULGE_EMS: Final = 0.6  # of a street from the straight line of its name
_SHARES: Final = (0.5, 0.3, 0.7, 0.15, 0.85)  # of a line, at which words are tried


class Label(NamedTuple):
    words: str
    kind: str  # its class in the page
    middle: complex
    degrees: float


class Lettering:
    """Whatever is written first has its pick of the places."""

    def __init__(self, size: float, bounds: shapely.Polygon) -> None:
        self.size = size
        self.labels: list[Label] = []
        self._bounds = bounds
        self._taken: list[shapely.Geometry] = []

    def keep_off(self, lines: list[Points]) -> None:
        """From now on."""
        self._taken += [shapely.linestrings(line.real, line.imag) for line in lines]

    def length_of(self, words: str) -> float:
        return self.size * sum(map(_ems, words))

    def write(self, words: str, kind: str, line: Points, clearances: Iterable[float]) -> None:
        """Each clearance is from the line to a place beside it: to its right, or else negative."""
        length = self.length_of(words)
        same = [label.middle for label in self.labels if label.words == words]
        for middle, way in self._places(line, length, list(clearances)):
            if any(abs(middle - other) < REPEAT_EMS * self.size for other in same):
                return
            reach = complex(length + self.size / 2, 1.15 * self.size) / 2
            corners = middle + way * np.array(
                [reach, -reach.conjugate(), -reach, reach.conjugate()]
            )
            box = shapely.polygons(np.column_stack([corners.real, corners.imag]))
            if self._bounds.contains(box) and not shapely.intersects(box, self._taken).any():
                upright = (math.degrees(cmath.phase(way)) + 95) % 180 - 95
                self.labels.append(Label(words, kind, middle, upright))
                self._taken.append(box)
                return

    def _places(
        self, line: Points, length: float, clearances: list[float]
    ) -> Iterator[tuple[complex, complex]]:
        along = lengths_along(line)
        for share in _SHARES:
            marks = share * along[-1] + np.array([-length / 2, 0, length / 2])
            start, middle, end = np.interp(marks, along, line).tolist()
            way = cmath.exp(1j * cmath.phase(end - start))
            bulge = ((middle - start) / way).imag
            for clearance in clearances if abs(bulge) < _MOST_BULGE_EMS * self.size else ():
                aside = clearance + math.copysign(0.65 * self.size, clearance)
                inside_a_bend = bulge * (bulge * clearance < 0)
                yield middle + 1j * way * (aside - inside_a_bend), way


def _ems(character: str) -> float:
    """On the generous side, since the reader's browser chooses the font."""
    if east_asian_width(character) in "WF" or character in "mwMW@":
        return 1.0
    return 0.33 if character in " .,'fijlrtI" else 0.75 if character.isupper() else 0.6
