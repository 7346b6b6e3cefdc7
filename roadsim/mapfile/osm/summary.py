"""What an import kept, changed and dropped."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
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
from roadsim.mapfile.osm.movements.verifying import Verified
from roadsim.mapfile.osm.projection import Projection
from roadsim.mapfile.osm.rules.losses import Ledger, Loss
from roadsim.mapfile.osm.shapes import tile_at
from roadsim.mapfile.osm.streets.graph import Edge
from roadsim.mapfile.osm.streets.mending import Mends
from roadsim.mapfile.syntax.settings.places import spelled

# Ways that no tile stands for. Pedestrian streets become paving.
_LEFT_OUT: Final = {
    " ".join(f"highway={kind}" for kind in RANKS): "private street",
    "highway=service highway=track highway=busway": "service road",
    "highway=footway highway=path highway=cycleway highway=steps highway=bridleway": "path",
    "railway=rail railway=tram railway=light_rail railway=subway": "railway track",
}
_NO_WAY_ROUND: Final = "the data lacks the way round"
_MOST_LINES: Final = 16  # for people, of what was lost and of what was invented
_MOST_PLACES: Final = 8  # on each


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
    lost: list[Loss]  # that the data has, and the map lacks
    invented: list[Loss]  # the other way round

    @property
    def lines(self) -> list[str]:
        """For people."""
        cut_off = [f"{self.cut_off_km:g} km of cut-off streets"] if self.cut_off_km else []
        placed = {loss.kind for loss in self.invented}
        rows = {
            "Kept": [f"{self.street_km:g} km of streets", *_listed(self.kept)],
            "Added": _listed({kind: n for kind, n in self.added.items() if kind not in placed}),
            "Dropped": cut_off + _listed(self.dropped),
        }
        doubt = "" if self.is_side_known else ", though the data does not show the side"
        return [
            *(f"{title}: {', '.join(parts)}." for title, parts in rows.items() if parts),
            *_placed("Lost", self.lost),
            *_placed("Invented", self.invented),
            f"{self.trips_an_hour:,.0f} trips an hour keep to the {self.drive}{doubt}.",
        ]


def summary_of(
    city: City,
    extract: Extract,
    project: Projection,
    mends: Mends,
    checked: Verified,
    ledger: Ledger,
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
        "turn restriction": checked.restrictions,
        "roundabout": (city.tiles == ISLAND).sum(),
        "flyover": (city.forms == Form.FLYOVER).sum(),
        "traffic light": controls[JunctionControl.LIGHTS],
        "all-way stop": controls[JunctionControl.STOP],
        **ledger.kept,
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
        lost=[
            *_at_middles(mends.dropped, "street", "the edge cuts it off"),
            *checked.lost,
            *ledger.losses,
        ],
        invented=[
            *_at_middles(mends.links, "joining street", _NO_WAY_ROUND),
            *_at_middles(mends.two_way, "return lane", _NO_WAY_ROUND),
            *checked.invented,
        ],
    )


def _at_middles(edges: list[Edge], kind: str, why: str) -> list[Loss]:
    return [Loss(kind, tile_at(edge.middle), why) for edge in edges]


def _placed(title: str, losses: list[Loss]) -> Iterator[str]:
    """A line for each kind and cause."""
    places = defaultdict(list)
    for loss in losses:
        places[loss.kind, loss.why].append(spelled(loss.tile))
    for (kind, why), tiles in list(places.items())[:_MOST_LINES]:
        where = " ".join(dict.fromkeys(tiles[:_MOST_PLACES]))
        where += " and more" * (len(tiles) > _MOST_PLACES)
        cause = f"{'each ' * (len(tiles) > 1)}because {why}"
        yield f"{title} {counted(len(tiles), kind)}, {cause}: {where}"
    if len(places) > _MOST_LINES or any(len(tiles) > _MOST_PLACES for tiles in places.values()):
        yield f"--json lists all that was {title.lower()}."


def _listed(counts: dict[str, int]) -> list[str]:
    return [counted(count, noun) for noun, count in counts.items() if count]
