"""Speed limits: by number, by a country's code, or by the kind of road."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Final, NamedTuple

from roadsim.city.settings import PER_MPS

# Tags that may give a country's code in place of a number, as in "DE:urban" or "DE:zone30".
_CODE_KEYS: Final = ("maxspeed:type", "source:maxspeed", "zone:maxspeed", "zone:traffic")
_CODE: Final = re.compile(r"(?P<country>[a-z]{2}(?:-[a-z]+)?):(?P<zone>\S+)")
_NUMBER: Final = re.compile(r"(?:zone:?)?([0-9]{1,3}(?:\.[0-9]+)?)\s*(mph)?")
_USUAL: Final = {
    "km/h": {"walk": 10, "living_street": 20, "bicycle_road": 30, "zone": 30, "urban": 50}
    | {"link": 60, "rural": 80, "trunk": 90, "motorway": 110, "none": 130},
    "mph": {"walk": 5, "living_street": 15, "zone": 20, "urban": 30, "link": 40, "rural": 55}
    | {"trunk": 60, "motorway": 70, "nsl_restricted": 30, "nsl_single": 60, "nsl_dual": 70},
}
# The countries whose laws differ from that, by zone and limit.
_LAWS: Final = {
    "living_street": {7: "at de", 15: "nl"},
    "urban": {25: "us", 30: "be-bru", 40: "ar ph", 60: "by ru za"},
    "rural": {
        60: "gb uk",
        70: "be-bru be-vlg se",
        90: "be bg by cz ee es hu it lt lv pl pt ro ru si sk ua",
        100: "at au de nz za",
        110: "ar",
    },
    "trunk": {100: "at ch de nl ro", 110: "cz hu it"},
    "motorway": {
        65: "us",
        100: "ph",
        120: "be ch es fi pt za",
        130: "at cz de dk fr hu it nl ro si sk ua",
        140: "bg pl",
    },
}
_LAW_OF: Final = {
    (country, zone): limit
    for zone, limits in _LAWS.items()
    for limit, countries in limits.items()
    for country in countries.split()
}
# Of a road with no limit. The other main roads are urban or rural, and the rest urban.
_ZONES: Final = {
    **{kind: kind for kind in ("living_street", "trunk", "motorway")},
    **dict.fromkeys(["trunk_link", "motorway_link"], "link"),
}
_MAIN: Final = ("tertiary", "secondary", "primary")


class Limit(NamedTuple):
    number: float
    unit: str

    @property
    def mps(self) -> float:
        return self.number / PER_MPS[self.unit]


class Law(NamedTuple):
    """What holds where no number is given."""

    country: str = ""
    unit: str = "km/h"

    @classmethod
    def of(cls, roads: Iterable[Mapping[str, str]]) -> Law:
        """That which most of their tags point to."""
        countries, units = Counter[str](), Counter[str]()
        for tags in roads:
            codes = (_CODE.match(tags.get(key, "").lower()) for key in ("maxspeed", *_CODE_KEYS))
            countries.update(code["country"] for code in codes if code)
            units.update(limit.unit for limit in [told_limit(tags)] if limit)
        unit = "mph" if units["mph"] > units["km/h"] else "km/h"
        fitting = (each for each, _ in countries.most_common() if _unit_of(each) == unit)
        return cls(next(fitting, ""), unit)

    def in_zone(self, zone: str) -> Limit | None:
        usual = _LAW_OF.get((self.country[:2], zone), _USUAL[self.unit].get(zone))
        number = _LAW_OF.get((self.country, zone), usual)
        return Limit(number, self.unit) if number else None

    def limit_of(
        self, tags: Mapping[str, str], is_forward: bool = True, is_rural: bool = False
    ) -> Limit:
        """`is_rural` says that it lies away from buildings."""
        is_open = is_rural and tags["highway"] in _MAIN and tags.get("lit") != "yes"
        zone = _ZONES.get(tags["highway"], "rural" if is_open else "urban")
        limit = told_limit(tags, is_forward) or self.in_zone(zone)
        assert limit
        return limit


def told_limit(tags: Mapping[str, str], is_forward: bool = True) -> Limit | None:
    """For traffic that goes as the way is drawn, or against that."""
    own = f"maxspeed:{'forward' if is_forward else 'backward'}"
    for key in ("maxspeed:motorcar", own, "maxspeed", *_CODE_KEYS):
        text, law = tags.get(key, "").lower(), Law()
        if code := _CODE.match(text):
            text, law = code["zone"], Law(code["country"], _unit_of(code["country"]))
        elif key in _CODE_KEYS:  # which may as well be the year of a survey
            continue
        number = _NUMBER.match(text)
        limit = Limit(float(number[1]), number[2] or law.unit) if number else law.in_zone(text)
        if limit and 5 <= limit.mps * PER_MPS["km/h"] <= 200:
            return limit
    return None


def _unit_of(country: str) -> str:
    return "mph" if country[:2] in ("gb", "uk", "us") else "km/h"
