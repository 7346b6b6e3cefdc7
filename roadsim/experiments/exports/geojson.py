"""The streets with their traffic, as GeoJSON (RFC 7946)."""

from __future__ import annotations

import json
from typing import Any, Final

import numpy as np

from roadsim.city.grid import COMPASS, TILE_M
from roadsim.city.origin import Origin
from roadsim.city.settings import PER_MPS
from roadsim.experiments.watching.directions import Direction, Directions
from roadsim.experiments.watching.volumes import Volumes
from roadsim.network.network import is_closed

NOWHERE: Final = Origin((0, 0), 0j)  # for a map with no origin: the open sea, where shapes are true
DECIMALS: Final = 7  # of a degree: about a centimeter


def geojson_of(directions: Directions, volumes: Volumes) -> bytes:
    """With a line of text for each feature."""
    settings = directions.city.settings
    head = {"type": "FeatureCollection", "name": settings.name, "attribution": settings.credit}
    members = [f'"{key}": {_text(value)}' for key, value in head.items() if value]
    features = ",\n".join(_text(_feature(directions, each, volumes)) for each in directions.all)
    return f'{{{", ".join(members)}, "features": [\n{features}\n]}}\n'.encode()


def _text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _feature(directions: Directions, direction: Direction, volumes: Volumes) -> dict[str, Any]:
    line, network = directions.center_line(direction.moves), directions.network
    places = (directions.city.settings.origin or NOWHERE).place_of(line / TILE_M)
    longitudes = np.unwrap(places.real, period=360)  # or one at 180° would go round the world
    lane = network.lanes[network.streets[direction.street].first_lane]
    speed_mps = volumes.speed_mps(direction)
    return {
        "type": "Feature",
        "properties": {
            "name": direction.name or None,
            "x": direction.tile[0],
            "y": direction.tile[1],
            "heading": COMPASS[direction.heading],
            "meters": round(float(abs(np.diff(line)).sum()), 1),
            "lanes": len(directions.lanes_at(direction.moves[-1])),
            "closed": is_closed(lane),
            "limit_kmh": round(direction.limit_mps * PER_MPS["km/h"], 1),
            "flow": round(volumes.per_hour(direction), 1),
            "speed": speed_mps and round(speed_mps, 2),
            "speed_kmh": speed_mps and round(speed_mps * PER_MPS["km/h"], 1),
        },
        "geometry": {
            "type": "LineString",
            "coordinates": np.column_stack([longitudes, places.imag]).round(DECIMALS).tolist(),
        },
    }
