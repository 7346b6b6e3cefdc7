"""What OpenStreetMap's tags say about a road."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final, TypeVar

from roadsim.base.text import one_line
from roadsim.city.settings import MAX_STREET_NAME, PER_MPS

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
_USUAL_KMH = {"motorway": 100, "motorway_link": 60, "living_street": 20}
_ZONE_KMH = {"walk": 10, "living_street": 20, "urban": 50, "rural": 80, "none": 130}
_LIMIT = re.compile(r"(?:\w\w:(?:zone)?:?)?([0-9]{1,3})\s*(mph)?")


@dataclass(frozen=True)
class RoadTags:
    rank: int = 0
    name: str = ""
    limit_mps: float | None = None
    in_mph: bool = False
    is_roundabout: bool = False
    is_residential: bool = False

    @property
    def precedence(self) -> int:
        """At a junction with no signs. A ramp gives way to the road that it ends on."""
        return min(self.rank, RANKS["tertiary_link"]) if self.rank in _LINKS else self.rank


def is_street(tags: Tags) -> bool:
    """Whether anybody may drive along it."""
    is_barred = any(
        tags.get(key) in ("no", "private") for key in ("access", "motor_vehicle", "motorcar")
    )
    return tags.get("highway") in RANKS and tags.get("area") != "yes" and not is_barred


def road_of(tags: Tags) -> RoadTags:
    name = plain_name(tags.get("name") or tags.get("ref", ""), MAX_STREET_NAME)
    is_residential = tags["highway"] in ("residential", "living_street")
    return RoadTags(
        RANKS[tags["highway"]], name, *_limit(tags), _is_roundabout(tags), is_residential
    )


def sense_of(tags: Tags) -> int:
    """1 if it is one-way as drawn, -1 if the other way, and 0 if it is two-way."""
    is_implied = tags["highway"] == "motorway" or _is_roundabout(tags)
    senses = {"yes": 1, "true": 1, "1": 1, "-1": -1, "reverse": -1}
    return senses.get(tags.get("oneway", "yes" if is_implied else "no"), 0)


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


def _is_roundabout(tags: Tags) -> bool:
    return tags.get("junction") in ("roundabout", "circular")


def _limit(tags: Tags) -> tuple[float | None, bool]:
    text = tags.get("maxspeed", tags.get("maxspeed:forward", "")).lower()
    if found := _LIMIT.match(text):
        limit_mps = int(found[1]) / PER_MPS[found[2] or "km/h"]
        if 5 <= limit_mps * PER_MPS["km/h"] <= 200:
            return limit_mps, bool(found[2])
    kmh = _ZONE_KMH.get(text.rpartition(":")[2]) or _USUAL_KMH.get(tags["highway"])
    return kmh / PER_MPS["km/h"] if kmh else None, False
