"""What OpenStreetMap's tags say about a road."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final, TypeVar

from roadsim.base.text import one_line
from roadsim.city.settings import MAX_STREET_NAME
from roadsim.mapfile.osm.data.limits import Law

T = TypeVar("T")
Tags = Mapping[str, str]

_MAIN = ("tertiary", "secondary", "primary", "trunk", "motorway")
# Each kind of highway that becomes a street. The higher its rank, the sooner it is laid.
RANKS: Final = {
    "living_street": 0,
    **dict.fromkeys(["residential", "unclassified", "road"], 1),
    **{f"{kind}_link": 2 + 2 * place for place, kind in enumerate(_MAIN)},
    **{kind: 3 + 2 * place for place, kind in enumerate(_MAIN)},
}
_LINKS = {RANKS[f"{kind}_link"] for kind in _MAIN}
# The keys that say who may pass, from the most specific.
CARS: Final = ("motorcar", "motor_vehicle", "vehicle", "access")
BUSES: Final = ("bus", "psv", *CARS[1:])
_FOR_OTHERS: Final = frozenset(
    {"no", "private", "permit", "delivery", "agricultural", "forestry", "emergency", "military"}
    | {"bus", "psv", "taxi"}
)
_ONE_WAY_KEYS: Final = ("oneway:motorcar", "oneway:motor_vehicle", "oneway:vehicle", "oneway")
# The directions that each value leaves open. A reversible road has neither at all hours.
_DIRECTIONS: Final = {
    **dict.fromkeys(["yes", "true", "1"], ("forward",)),
    **dict.fromkeys(["-1", "reverse"], ("backward",)),
    "reversible": (),
}


@dataclass(frozen=True)
class RoadTags:
    rank: int = 0
    name: str = ""
    limit_mps: float | None = None
    is_roundabout: bool = False
    is_residential: bool = False

    @property
    def precedence(self) -> int:
        """At a junction with no signs. A ramp gives way to the road that it ends on."""
        return min(self.rank, RANKS["tertiary_link"]) if self.rank in _LINKS else self.rank


def is_street(tags: Tags) -> bool:
    """Whether anybody may drive along it."""
    return tags.get("highway") in RANKS and tags.get("area") != "yes" and bool(_open_ways(tags))


def road_of(tags: Tags) -> RoadTags:
    name = plain_name(tags.get("name") or _numbered(tags.get("ref", "")), MAX_STREET_NAME)
    limit_mps = Law().limit_of(tags, sense_of(tags) >= 0).mps
    is_residential = tags["highway"] in ("residential", "living_street")
    return RoadTags(RANKS[tags["highway"]], name, limit_mps, _is_roundabout(tags), is_residential)


def sense_of(tags: Tags) -> int:
    """For cars: 1 if it is one-way as drawn, -1 if the other way, and 0 if it is two-way."""
    ways = _open_ways(tags)
    return ("forward" in ways) - ("backward" in ways)


def may_pass(tags: Tags, keys: tuple[str, ...], direction: str = "") -> bool | None:
    """By the most specific of the keys, any of whose values will do. None if it has none."""
    for key in keys:
        if value := tags.get(f"{key}:{direction}") or tags.get(key):
            return any(each in keys or each not in _FOR_OTHERS for each in values_of(value))
    return None


def values_of(text: str) -> list[str]:
    return [each.strip() for each in text.split(";")]


def level_of(tags: Tags) -> float:
    """Its layer. Within one, a bridge is above the ground and a tunnel below."""
    layer = re.match(r"[-+]?[0-9]{1,2}", tags.get("layer", ""))
    lift = (tags.get("bridge", "no") != "no") - is_underground(tags)
    return (int(layer[0]) if layer else 0) + lift / 4


def is_underground(tags: Tags) -> bool:
    is_covered = "underground" in (tags.get("location"), tags.get("parking"))
    return is_covered or tags.get("tunnel", "no") != "no"


def meaning_of(tags: Tags, table: Mapping[str, T]) -> T | None:
    """Of the first row that lists one of the tags, as `key=value` or `key=*`."""
    held = {f"{key}={each}" for key, value in tags.items() for each in (value, "*")}
    return next((meaning for row, meaning in table.items() if held.intersection(row.split())), None)


def plain_name(text: str, longest: int) -> str:
    """On one line, and short enough for a setting."""
    name = one_line(text)
    return name if len(name) <= longest else name[: longest - 1].rstrip() + "…"


def _numbered(ref: str) -> str:
    """The name of a road that has only its numbers, as "A23" or "Road 7/15"."""
    return "Road " * ref[:1].isdigit() + "/".join(filter(None, values_of(ref)))


def _is_roundabout(tags: Tags) -> bool:
    return tags.get("junction") in ("roundabout", "circular")


def _open_ways(tags: Tags) -> list[str]:
    is_implied = tags["highway"] in ("motorway", "motorway_link") or _is_roundabout(tags)
    rule = next((tags[key] for key in _ONE_WAY_KEYS if key in tags), "yes" if is_implied else "no")
    directions = _DIRECTIONS.get(rule, ("forward", "backward"))
    return [each for each in directions if may_pass(tags, CARS, each) is not False]
