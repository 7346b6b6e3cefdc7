"""What a file holds of a town, in whichever format: each element once, as it last was."""

from __future__ import annotations

import bz2
import gzip
import os
import struct
import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, Final

from roadsim.base.errors import RoadsimError
from roadsim.base.files import reading
from roadsim.base.text import encoding_of
from roadsim.mapfile.osm.data.box import Box
from roadsim.mapfile.osm.data.elements import Element, newest, unreadable
from roadsim.mapfile.osm.data.json_file import json_elements
from roadsim.mapfile.osm.data.pbf_file import pbf_elements
from roadsim.mapfile.osm.data.sifting import sifted
from roadsim.mapfile.osm.data.xml_file import xml_elements

MAX_WHOLE_BYTES: Final = 500_000_000  # of XML, and a tenth of that if it is packed
MAX_CROPPED_BYTES: Final = 5_000_000_000
MAX_JSON_BYTES: Final = 200_000_000  # which is read all at once
MAX_POINTS: Final = 5_000_000  # that are kept
LARGE_BYTES: Final = 5_000_000  # of XML. A smaller file is not sifted, and so loses no long shore
_MOST_PACKED = 20  # times, that real data shrinks
_CHUNK_BYTES = 250_000
_UNPACKERS: Final[dict[str, Callable[[BinaryIO], Any]]] = {".gz": gzip.open, ".bz2": bz2.open}


class Contents:
    def __init__(self) -> None:
        self.nodes: dict[int, Element] = {}
        self.ways: dict[int, Element] = {}
        self.relations: dict[int, Element] = {}
        self.bounds: list[Box] = []
        self._kinds = {"n": self.nodes, "w": self.ways, "r": self.relations}
        self._points = 0

    def read(self, path: Path, near: Box | None) -> Iterator[None]:
        """Pauses after each way. Of a large file, only what has a node in `near` is kept."""
        for each in _elements(path, near):
            if isinstance(each, Box):
                self.bounds.append(each)
            else:
                kept = self._kinds[each.kind]
                old = kept.get(each.id)
                kept[each.id] = newest(old, each) if old else each
                self._points += 0 if old else len(each.nodes)
                if max(self._points, len(kept)) > MAX_POINTS:
                    raise too_large(f"the limit is {MAX_POINTS:,} points")
                if kept is self.ways:
                    yield


def too_large(limit: str, example: Box | None = None) -> RoadsimError:
    remedy = f"Choose a part with: roadsim import --box={example or 'W,S,E,N'}"
    return RoadsimError(f"too large for one town: {limit}. {remedy}")


def _elements(path: Path, near: Box | None) -> Iterator[Element | Box]:
    suffix = path.suffix.lower()
    shrunk = 10 if suffix in (*_UNPACKERS, ".pbf") else 1
    with reading(path, "file") as file:
        size_bytes = os.fstat(file.fileno()).st_size
        if near and size_bytes > MAX_CROPPED_BYTES:
            limit = f"the limit is {MAX_CROPPED_BYTES:,} bytes"
            raise RoadsimError(f"too large to crop: {limit}. Use the extract of a region.")
        if not near and size_bytes > MAX_WHOLE_BYTES // shrunk:
            raise too_large(f"the limit is {MAX_WHOLE_BYTES // shrunk:,} bytes")
        limit_bytes = _MOST_PACKED * (MAX_CROPPED_BYTES if near else MAX_WHOLE_BYTES // 10)

        def text_elements() -> Iterator[Element | Box]:
            file.seek(0)
            return _parsed(_chunks(file, suffix, limit_bytes))

        is_large = size_bytes > LARGE_BYTES // shrunk
        if suffix == ".pbf":
            yield from pbf_elements(file, near if is_large else None, is_large)
        elif near and is_large:
            try:
                yield from sifted(text_elements, near)
            except (struct.error, OverflowError):
                raise unreadable("a number is too large") from None
        else:
            yield from text_elements()


def _chunks(file: BinaryIO, suffix: str, limit_bytes: int) -> Iterator[bytes]:
    unpacked = _UNPACKERS[suffix](file) if suffix in _UNPACKERS else file
    try:
        while chunk := unpacked.read(_CHUNK_BYTES):
            if unpacked.tell() > limit_bytes:
                raise too_large(f"the limit is {limit_bytes:,} bytes when it is unpacked")
            yield chunk
    except (OSError, EOFError, zlib.error) as error:
        raise unreadable(error) from None


def _parsed(chunks: Iterator[bytes]) -> Iterator[Element | Box]:
    """By how it begins, since people save either format as town.osm."""
    start = next(chunks, b"")
    encoding = encoding_of(start, complete=False)
    if not start.decode(encoding, "replace").lstrip("\ufeff \t\r\n").startswith(("{", "[")):
        return xml_elements(chain([start], chunks))
    content = bytearray(start)
    for chunk in chunks:
        content += chunk
        if len(content) > MAX_JSON_BYTES:
            limit = f"the limit is {MAX_JSON_BYTES:,} bytes"
            raise RoadsimError(f"too large for JSON: {limit}. Download it as XML or PBF.")
    return json_elements(content.decode(encoding, "replace").removeprefix("\ufeff"))
