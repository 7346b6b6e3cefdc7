"""PBF, of which osmium sifts out the town, so that a country's file takes little time or memory.

osmium is given bytes and never a path, since on Windows it opens only those that are in ASCII.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO, Final

import osmium
from osmium.filter import KeyFilter
from osmium.osm import NODE, RELATION, WAY

from roadsim.mapfile.osm.data.box import Box
from roadsim.mapfile.osm.data.elements import (
    MISSING,
    NO_TAGS,
    SPOT_KEYS,
    Element,
    Member,
    is_area,
    is_rule,
    unreadable,
)
from roadsim.mapfile.osm.data.roads import Tags

_CHUNK_BYTES: Final = 500_000  # osmium's time grows as the square of a buffer's size
_MOST_HEADING_BYTES, _MOST_BLOCK_BYTES = 2**16, 2**25  # by the format's rule
_BLOCK_SIZE = re.compile(rb"\x18([\x80-\xff]{0,3}[\0-\x7f])\Z")  # the last field of its heading


def pbf_elements(file: BinaryIO, near: Box | None, is_large: bool) -> Iterator[Element | Box]:
    try:
        yield from _Reader(file, near).elements(is_large)
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise unreadable(error) from None


class _Reader:
    def __init__(self, file: BinaryIO, near: Box | None) -> None:
        self._file, self._near = file, near
        self._ways: dict[int, list[int]] = {}  # that were kept, with their nodes
        # The index knows no versions, nor the numbers below zero of what is not uploaded yet.
        self._is_index_enough = True

    def elements(self, is_large: bool) -> Iterator[Element | Box]:
        header = osmium.FileProcessor(osmium.io.FileBuffer(self._block(), "pbf")).header
        if (bounds := header.box()).valid():
            low, high = bounds.bottom_left, bounds.top_right
            yield Box(low.lon, low.lat, high.lon, high.lat)
        # A large file's places wait on disk, in a file that has no name for osmium to misread.
        index = osmium.index.create_map("sparse_file_array" if is_large else "sparse_mem_map")
        locations = osmium.NodeLocationsForWays(index)
        locations.ignore_errors()
        features = {header.get(f"pbf_optional_feature_{at}") for at in range(8)}
        locators = [] if "LocationsOnWays" in features else [locations]

        # A pass for each kind, since they may come in any order.
        for node in self._objects(NODE, *locators, KeyFilter(*SPOT_KEYS)):
            if self._is_near(place := _place(node)):
                yield Element("n", node.id, node.version, node.deleted, _tags(node), place)
        yield from self._near_ways(locators)
        yield from self._relations()
        if not self._is_index_enough:
            yield from self._nodes_of_ways()

    def _near_ways(self, locators: list[Any]) -> Iterator[Element]:
        last = 0
        for way in self._objects(WAY, *locators):
            if self._is_far_building(way):
                continue
            self._is_index_enough &= last < (number := way.id)
            last = number
            nodes = list(way.nodes)
            refs, places = [node.ref for node in nodes], list(map(_place, nodes))
            is_new = min(refs, default=0) < 0
            self._is_index_enough &= not is_new
            if is_new or way.deleted or number in self._ways or any(map(self._is_near, places)):
                self._ways[number] = refs
                tags = _tags(way)
                yield Element("w", number, way.version, way.deleted, tags, MISSING, refs, places)

    def _relations(self) -> Iterator[Element]:
        for each in self._objects(RELATION):
            # Even one of no use is told of, since it may replace an older version.
            element = Element("r", each.id, each.version, each.deleted)
            if is_area(each.tags) or is_rule(each.tags):
                members = [Member(member.type, member.ref, member.role) for member in each.members]
                if any(member.kind == "w" and member.id in self._ways for member in members):
                    element.tags, element.members = _tags(each), members
            yield element

    def _nodes_of_ways(self) -> Iterator[Element]:
        wanted = {ref for refs in self._ways.values() for ref in refs}
        for node in self._objects(NODE):
            if node.id in wanted:
                tags = _tags(node)
                yield Element("n", node.id, node.version, node.deleted, tags, _place(node))

    def _is_near(self, place: complex) -> bool:
        return self._near.holds(place) if self._near else True

    def _is_far_building(self, way: Any) -> bool:
        """Most ways are buildings, and those are small enough to judge by one corner."""
        if not (self._near and "building" in way.tags and len(way.nodes)):
            return False
        corner = way.nodes[0]
        return corner.ref > 0 and not self._near.holds(_place(corner))

    def _objects(self, kind: Any, *filters: Any) -> Iterator[Any]:
        self._file.seek(0)
        header = self._block()
        while chunk := self._block():
            while len(chunk) < _CHUNK_BYTES and (block := self._block()):
                chunk += block
            objects = osmium.FileProcessor(osmium.io.FileBuffer(header + chunk, "pbf"), kind)
            for each in filters:
                objects.with_filter(each)
            yield from objects

    def _block(self) -> bytes:
        """The next, with its heading. Each can be read alone, after the file's first."""
        if not (start := self._file.read(4)):
            return b""
        heading = self._file.read(min(int.from_bytes(start), _MOST_HEADING_BYTES))
        if found := _BLOCK_SIZE.search(heading):
            size = sum((byte & 0x7F) << 7 * at for at, byte in enumerate(found[1]))
            if len(body := self._file.read(min(size, _MOST_BLOCK_BYTES))) == size:
                return start + heading + body
        raise ValueError("a block of its PBF is not whole")


def _place(node: Any) -> complex:
    location = node.location
    return complex(location.lon, location.lat) if location.valid() else MISSING


def _tags(each: Any) -> Tags:
    """Stops short of the end, where osmium throws an exception that costs more than the tags."""
    return dict(islice(each.tags, count)) if (count := len(each.tags)) else NO_TAGS
