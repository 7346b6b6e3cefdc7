"""Nodes, ways and relations as a file gives them: in any order, and some of them many times."""

from __future__ import annotations

import cmath
import re
from collections.abc import Sequence
from types import MappingProxyType
from typing import Any, Final, NamedTuple

import msgspec

from roadsim.base.errors import RoadsimError
from roadsim.base.text import quoted
from roadsim.mapfile.osm import FORMATS
from roadsim.mapfile.osm.data.roads import Tags

MISSING: Final = complex("nan+nanj")
NO_TAGS: Final[Tags] = MappingProxyType({})
SPOT_KEYS: tuple[str, ...] = ("highway", "amenity", "shop", "office", "place", "natural")
SPOT_KEYS += ("barrier", "crossing", "public_transport")
BUS_ROUTES: Final = ("bus", "trolleybus")


class Member(NamedTuple):
    kind: str  # "n", "w" or "r"
    id: int
    role: str


class Element(msgspec.Struct, gc=False):
    kind: str  # "n", "w" or "r"
    id: int
    version: float = 0  # if the file gives one. An edit that is not uploaded adds a half
    is_deleted: bool = False
    tags: Tags = NO_TAGS
    place: complex = MISSING
    nodes: Sequence[int] = ()  # 0 for one that has only a place
    places: Sequence[complex] = ()  # of those, if the way itself gives them
    members: Sequence[Member] = ()


def newest(first: Element, second: Element) -> Element:
    """Copies of one version fill each other's gaps, since Overpass may print only a part."""
    worse, better = sorted((first, second), key=lambda each: (each.version, bool(each.tags)))
    if 0 < worse.version < better.version:
        return better
    way = better if any(better.nodes) or not worse.nodes else worse
    places = way.places
    if worse.places and better.places and len(worse.places) == len(better.places):
        places = list(map(_known, better.places, worse.places))
    elif worse.nodes == better.nodes:
        places = better.places or worse.places
    return msgspec.structs.replace(
        better,
        is_deleted=better.is_deleted or worse.is_deleted,
        tags=better.tags or worse.tags,
        place=_known(better.place, worse.place),
        nodes=way.nodes,
        places=places,
        members=better.members or worse.members,
    )


def _known(place: complex, other: complex) -> complex:
    return other if cmath.isnan(place) else place


def place_at(lon: float, lat: float) -> complex:
    return complex(lon, lat) if abs(lon) <= 180 and abs(lat) <= 90 else MISSING


def is_area(tags: Any) -> bool:
    return bool(tags.get("type") == "multipolygon")


def is_rule(tags: Any) -> bool:
    """Whether a relation is a turn restriction or a bus route."""
    is_restriction = tags.get("type", "").startswith("restriction") or "restriction" in tags
    return is_restriction or tags.get("route") in BUS_ROUTES


def require_no_error(remark: str) -> None:
    """A query that fails half way ends as whole data does, but for a remark."""
    if re.search(r"\berror:", remark):
        said = quoted(" ".join(remark.split()), 200)
        raise RoadsimError(
            f"this is cut short, since the server gave up: {said}. Download a smaller area."
        )


def unreadable(cause: object, line: int | None = None, column: int | None = None) -> RoadsimError:
    message = (
        f"this is cut short, damaged or not OpenStreetMap data ({cause})."
        f" Download it again, and end its name in one of {' '.join(FORMATS)}."
    )
    return RoadsimError(message, None, line, column)
