"""The heading that may follow a place: the way that traffic goes on that tile."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any, Final, NamedTuple, TypeVar

from roadsim.city.city import City
from roadsim.city.grid import COMPASS, Tile
from roadsim.city.rules.one_ways import require_direction
from roadsim.city.settings import TileSetting

S = TypeVar("S", bound=TileSetting)

A_HEADING: Final = r"(?P<way>north|east|south|west)(?:[\s-]?(?:bound|wards?))?"
HEADING: Final = re.compile(rf"[\s,]*\b(?:(?:heading|going)\s+)?{A_HEADING}$", re.IGNORECASE)


class Spot(NamedTuple):
    """Where a setting stands."""

    tile: Tile
    heading: int | None = None

    @classmethod
    def of(cls, setting: TileSetting) -> Spot:
        return cls(setting.tile, getattr(setting, "heading", None))

    def given(self, setting: S) -> S:
        """The same setting, standing here."""
        heading: dict[str, Any] = {"heading": self.heading} if hasattr(setting, "heading") else {}
        return replace(setting, tile=self.tile, **heading)


def heading_in(head: str) -> int | None:
    found = HEADING.search(head.rstrip())
    return COMPASS.index(found["way"].casefold()) if found else None


def with_heading(place: str, heading: int | None) -> str:
    return place if heading is None else f"{place} {COMPASS[heading]}"


def open_chains(city: City, tile: Tile, heading: int | None) -> list[int]:
    """Those of a street's two directions that have traffic, and this heading on the tile."""
    chains = city.streets.chains_at(tile, heading).tolist()
    return [chain for chain in chains if not city.is_barred[chain]]


def chain_at(city: City, tile: Tile, heading: int | None) -> int:
    """Raises ValueError, with words that follow the place, unless that means one direction."""
    if len(chains := open_chains(city, tile, heading)) != 1:
        headings = [way for way in range(4) if open_chains(city, tile, way)]
        require_direction(heading, headings, len(open_chains(city, tile, None)) == 1)
    return chains[0]
