"""OpenStreetMap's XML, with what JOSM and Overpass add to it and osmium passes over."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NoReturn
from xml.parsers import expat

from roadsim.base.text import quoted
from roadsim.mapfile.osm.data.box import Box
from roadsim.mapfile.osm.data.elements import (
    MISSING,
    NO_TAGS,
    Element,
    Member,
    place_at,
    require_no_error,
    unreadable,
)

_Attributes = dict[str, str]


def xml_elements(chunks: Iterable[bytes]) -> Iterator[Element | Box]:
    reader = _Reader()
    parser = reader.parser
    try:
        for chunk in chunks:
            parser.Parse(chunk)
            yield from reader.finished
            reader.finished.clear()
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise unreadable(expat.ErrorString(error.code), error.lineno, error.offset + 1) from None
    except (LookupError, ValueError, OverflowError) as error:
        cause = f"no {error.args[0]}" if isinstance(error, KeyError) else str(error)[:100]
        raise unreadable(cause, parser.CurrentLineNumber) from None
    reader.begin(Element("", 0))
    yield from reader.finished


class _Reader:
    """It hears only of start tags, which halves the calls. An element ends when the next begins."""

    def __init__(self) -> None:
        self.finished: list[Element | Box] = []
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start_file
        self.parser.EntityDeclHandler = _refuse_entity
        self._element = Element("", 0)
        self._drawn: list[Element] = []  # a relation's ways, of which `out geom` gives the places
        # The newest of each, while they grow.
        self._tags: dict[str, str] = {}
        self._nodes: list[int] = []
        self._places: list[complex] = []
        self._members: list[Member] = []

    def begin(self, element: Element) -> None:
        if self._element.kind:
            self.finished.append(self._element)
        if self._drawn:
            self.finished += [way for way in self._drawn if way.nodes]
            self._drawn = []
        self._element = element

    def _start_file(self, name: str, _: _Attributes) -> None:
        if name != "osm":
            raise ValueError(f"it begins with {quoted(name)}, not osm")
        self.parser.StartElementHandler = self._start

    def _start(self, name: str, given: _Attributes) -> None:
        element = self._element
        if name == "nd":
            way = self._drawn[-1] if self._drawn else element
            if not way.nodes:
                way.nodes = self._nodes = []
            if "lat" in given and not way.places:
                way.places = self._places = [MISSING] * len(way.nodes)
            self._nodes.append(int(given.get("ref", 0)))
            if way.places or "lat" in given:
                self._places.append(_place(given))
        elif name == "tag":
            if not element.tags:
                element.tags = self._tags = {}
            self._tags[given.get("k", "")] = given.get("v", "")
        elif name in ("node", "way", "relation"):
            action = given.get("action")
            version = int(given.get("version", 0)) + (0.5 if action else 0)
            is_deleted = action == "delete" or given.get("visible") == "false"
            number = int(given["id"])
            self.begin(Element(name[0], number, version, is_deleted, NO_TAGS, _place(given)))
        elif name == "member":
            if not element.members:
                element.members = self._members = []
            member = Member(given["type"][:1], int(given["ref"]), given.get("role", ""))
            self._members.append(member)
            self._drawn.append(Element("w", member.id))
        elif name == "bounds":
            # Overpass begins each way and relation with bounds of its own.
            if element.kind in ("", "n") or element.nodes or element.members:
                self.finished.append(Box.of_bounds(given))
        elif name in ("remark", "error"):
            self._check_text(name)
        elif "id" in given:  # a changeset, or one of Overpass's areas and counts
            self.begin(Element("", 0))

    def _check_text(self, name: str) -> None:
        parts: list[str] = []

        def end(_: str) -> None:
            self.parser.CharacterDataHandler = self.parser.EndElementHandler = None
            require_no_error(("error: " if name == "error" else "") + "".join(parts))

        self.parser.CharacterDataHandler, self.parser.EndElementHandler = parts.append, end


def _place(given: _Attributes) -> complex:
    return place_at(float(given["lon"]), float(given["lat"])) if "lat" in given else MISSING


def _refuse_entity(*_: object) -> NoReturn:
    raise ValueError("it declares entities")
