"""What an import kept, changed and dropped."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass
from typing import Final

import numpy as np

from roadsim.base.text import counted
from roadsim.city.city import City
from roadsim.city.grid import BUILDINGS, ISLAND, TILE_M, Form
from roadsim.city.settings import JunctionControl
from roadsim.mapfile.city_map import map_of
from roadsim.mapfile.osm.data.extract import Extract
from roadsim.mapfile.osm.data.roads import RANKS, meaning_of
from roadsim.mapfile.osm.projection import Projection
from roadsim.mapfile.osm.streets.mending import Mends

# Ways that no tile stands for. Pedestrian streets become paving.
_LEFT_OUT: Final = {
    " ".join(f"highway={kind}" for kind in RANKS): "private street",
    "highway=service highway=track highway=busway": "service road",
    "highway=footway highway=path highway=cycleway highway=steps highway=bridleway": "path",
    "railway=rail railway=tram railway=light_rail railway=subway": "railway track",
}


@dataclass(frozen=True)
class Summary:
    """Counts are by a noun in the singular."""

    name: str
    width: int
    height: int
    box: list[float]  # west, south, east and north
    turned_degrees: float  # clockwise
    to_tile: list[list[float]]
    drive: str
    is_side_known: bool
    street_km: float
    trips_an_hour: float
    kept: dict[str, int]
    added: dict[str, int]
    dropped: dict[str, int]
    cut_off_km: float  # of streets that nothing could join to the rest

    @property
    def lines(self) -> list[str]:
        """For people."""
        cut_off = [f"{self.cut_off_km:g} km of cut-off streets"] if self.cut_off_km else []
        rows = {
            "Kept": [f"{self.street_km:g} km of streets", *_listed(self.kept)],
            "Added": _listed(self.added),
            "Dropped": cut_off + _listed(self.dropped),
        }
        doubt = "" if self.is_side_known else ", though the data does not show the side"
        return [
            *(f"{title}: {', '.join(parts)}." for title, parts in rows.items() if parts),
            f"{self.trips_an_hour:,.0f} trips an hour keep to the {self.drive}{doubt}.",
        ]


def summary_of(
    city: City,
    extract: Extract,
    project: Projection,
    mends: Mends,
    real_stations: int,
    invented_buildings: int,
    is_side_known: bool,
) -> Summary:
    settings = city.settings
    controls = Counter(junction.control for junction in settings.junctions)
    arrows = (city.forms >= Form.ARROW_EAST) & (city.forms <= Form.ARROW_NORTH)
    diagonals = np.count_nonzero(city.forms == Form.DIAGONAL)
    street_tiles = np.count_nonzero(city.arms) - diagonals * (1 - math.sqrt(0.5))
    buildings = int(np.isin(city.tiles, BUILDINGS).sum())
    kept = {
        "street name": len({street.name for street in settings.streets} - {""}),
        "one-way street": arrows.sum(),
        "roundabout": (city.tiles == ISLAND).sum(),
        "flyover": (city.forms == Form.FLYOVER).sum(),
        "traffic light": controls[JunctionControl.LIGHTS],
        "all-way stop": controls[JunctionControl.STOP],
        "building tile": max(buildings - invented_buildings - (not real_stations), 0),
        "police station": real_stations,
        "gateway": len(settings.gateways),
    }
    added = {
        "joining street": len(mends.links),
        "return lane": len(mends.two_way),
        "building tile": invented_buildings,
        "police station": not real_stations,
    }
    left_out = Counter(meaning_of(way.tags, _LEFT_OUT) for way in extract.ways)
    return Summary(
        name=map_of(city).name,
        width=city.width,
        height=city.height,
        box=list(extract.box),
        turned_degrees=round(math.degrees(project.turn), 2),
        to_tile=project.matrix,
        drive="left" if settings.keep_left else "right",
        is_side_known=is_side_known,
        street_km=round(float(street_tiles) * TILE_M / 1000, 1),
        trips_an_hour=sum(flow.per_hour for flow in settings.flows),
        kept={noun: int(count) for noun, count in kept.items()},
        added={noun: int(count) for noun, count in added.items()},
        dropped={noun: left_out[noun] for noun in _LEFT_OUT.values()},
        cut_off_km=round(sum(edge.length for edge in mends.dropped) * TILE_M / 1000, 2),
    )


def _listed(counts: dict[str, int]) -> list[str]:
    return [counted(count, noun) for noun, count in counts.items() if count]
