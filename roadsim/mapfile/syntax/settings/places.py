"""How a setting points at a tile: as X,Y, by name, or by a marker typed into a road."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Final

from roadsim.city.grid import Tile
from roadsim.city.settings import NamedPlace
from roadsim.mapfile.syntax.layout import Layout
from roadsim.mapfile.syntax.legend import TILE_CHARACTERS
from roadsim.mapfile.syntax.problems import MAX_LISTED, Problem
from roadsim.mapfile.syntax.settings.words import in_quotes

_NAME: Final = r'(?:"[^"]*")+|[“„][^"“”]*["“”]'
PLACE: Final = re.compile(
    rf"(?P<name>{_NAME})(?:\s*(?i:at|and|&)\s*(?P<at>{_NAME}))?|"
    r"(?<![\w.-])(?:(?P<x>-?[0-9]{1,9})\s*,\s*(?P<y>-?[0-9]{1,9})|(?P<letter>[^\W\d_]))(?![\w.-])"
)
# The start of a bus's value.
STOPS: Final = re.compile(rf"(?:{_NAME}|(?!\b(?i:every))[^;])*")
_ORIGIN_TILE: Final = re.compile(r"(?i:\bat)\s+(-?[0-9]+\s*,\s*-?[0-9]+)")


def places_in(setting: re.Match[str]) -> list[re.Match[str]]:
    """Those of a whole line: in its head, or for a bus and the origin after the colon."""
    start, end = setting.span("head")
    key = setting["head"].split()[0].lower()
    if key == "bus":
        start, end = next(STOPS.finditer(setting.string, setting.start("value"))).span()
    elif key == "origin" and (tile := _ORIGIN_TILE.search(setting.string, end)):
        start, end = tile.span(1)
    return list(PLACE.finditer(setting.string, start, end))


def with_places(setting: re.Match[str], spell: Callable[[re.Match[str]], str]) -> str:
    """The line, with each place spelled anew. One spelled as nothing takes its space along."""
    line = setting.string
    for place in reversed(places_in(setting)):
        text, rest = spell(place), line[place.end() :]
        line = line[: place.start()] + (text + rest if text else rest.lstrip(", "))
    return line


def named_place(place: re.Match[str], heading: int | None = None) -> NamedPlace:
    """A semicolon cannot stand in an order, and a comma matches it."""
    street, at = (
        " ".join((place[part] or "")[1:-1].replace('""', '"').replace(";", ",").split())
        for part in ("name", "at")
    )
    return NamedPlace(street, at, heading)


def spelled(place: Tile | NamedPlace) -> str:
    """Without a heading."""
    if isinstance(place, NamedPlace):
        return " at ".join(map(in_quotes, filter(None, (place.street, place.at))))
    return f"{place[0]},{place[1]}"


def marker_letters(layout: Layout) -> frozenset[str]:
    """Those that settings name, in both cases. Faulty settings count, so as to earn one message."""
    named = {
        place["letter"] or "" for _, setting in layout.settings for place in places_in(setting)
    }
    cased = {case(letter) for letter in named for case in (str, str.lower, str.upper)}
    return frozenset(letter for letter in cased - TILE_CHARACTERS if len(letter) == 1)


@dataclass(frozen=True)
class Places:
    size: tuple[int, ...]  # width and height
    markers: list[tuple[str, Tile]]  # in reading order, each letter in lower case

    @classmethod
    def of(cls, rows: list[str], letters: frozenset[str], size: tuple[int, ...]) -> Places:
        markers: Iterator[tuple[str, Tile]] = iter(())
        if letters:
            marker = re.compile(f"[{''.join(letters)}]")
            markers = (
                (found[0].lower(), (found.start(), y))
                for y, row in enumerate(rows)
                for found in marker.finditer(row)
            )
        return cls(size, list(islice(markers, len(letters) + MAX_LISTED + 1)))

    @property
    def marked(self) -> list[Tile]:
        return [tile for _, tile in self.markers]

    def tile_of(self, place: re.Match[str]) -> Tile:
        """Raises ValueError with a whole message."""
        if letter := place["letter"]:
            if letter in TILE_CHARACTERS:
                raise ValueError(
                    f'"{letter}" is a tile, so it cannot be a marker.'
                    " Use a letter other than g, o, p, t, v and x."
                )
            if tile := self._firsts.get(letter.lower()):
                return tile
            raise ValueError(
                f'the marker "{letter}" is not in the grid. Type it over a tile of the road,'
                " or give that tile as X,Y."
            )
        (x, y), (width, height) = (int(place["x"]), int(place["y"])), self.size
        if not (0 <= x < width and 0 <= y < height):
            raise ValueError(
                f"{x},{y} is off the map. Give a tile from 0,0 at the top left to"
                f" {width - 1},{height - 1}, or use a marker."
            )
        return x, y

    def repeats(self, layout: Layout) -> Iterator[Problem]:
        for letter, tile in self.markers:
            if (first := self._firsts[letter]) != tile:
                line, column = layout.place_of(first)
                message = (
                    f"this marker already stands on line {line}, column {column}."
                    " Type + here, or another letter with a setting of its own."
                )
                yield layout.error_at(tile, message)

    @cached_property
    def _firsts(self) -> dict[str, Tile]:
        return dict(reversed(self.markers))
