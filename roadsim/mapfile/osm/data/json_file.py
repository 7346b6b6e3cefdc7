"""The JSON of Overpass, and of OpenStreetMap's own API."""

from __future__ import annotations

from collections.abc import Iterator

import msgspec

from roadsim.base.errors import RoadsimError
from roadsim.mapfile.osm.data.box import Box
from roadsim.mapfile.osm.data.elements import MISSING, Element, Member, place_at, require_no_error


class _Place(msgspec.Struct):
    lon: float = MISSING.real
    lat: float = MISSING.imag


class _Object(_Place, kw_only=True):
    """Or a member of one, which has a `ref` and a `role`."""

    type: str = ""
    id: int = 0
    ref: int = 0
    role: str = ""
    version: int = 0
    visible: bool = True
    tags: dict[str, str] = {}
    nodes: list[int] = []
    geometry: list[_Place | None] = []
    members: list[_Object] = []


class _Answer(msgspec.Struct):
    elements: list[_Object] = []
    bounds: dict[str, float] = {}
    remark: str = ""
    error: str = ""
    type: str = ""  # only GeoJSON has one


def json_elements(text: str) -> Iterator[Element | Box]:
    try:
        answer = msgspec.json.decode(text, type=_Answer)
        if answer.bounds:
            yield Box.of_bounds(answer.bounds)
    except (msgspec.DecodeError, KeyError, RecursionError) as error:
        raise RoadsimError(
            f"this JSON is cut short, damaged or not OpenStreetMap's ({error}). Download it again."
        ) from None
    require_no_error(f"error: {answer.error}" if answer.error else answer.remark)
    if answer.type:
        raise RoadsimError(
            "this is GeoJSON, which does not say where streets meet. Export raw OSM data instead."
        )
    if not answer.elements:
        raise RoadsimError("this JSON has no elements. Check the query and the area that it took.")
    for each in answer.elements:
        if each.type in ("node", "way", "relation"):
            yield _element(each.type[0], each.id, each)
            yield from (_element("w", way.ref, way) for way in each.members if way.geometry)


def _element(kind: str, number: int, given: _Object) -> Element:
    places = [place_at(each.lon, each.lat) if each else MISSING for each in given.geometry]
    return Element(
        kind,
        number,
        given.version,
        not given.visible,
        given.tags,
        place_at(given.lon, given.lat),
        given.nodes if len(places) in (0, len(given.nodes)) else [0] * len(places),
        places,
        [Member(member.type[:1], member.ref, member.role) for member in given.members],
    )
