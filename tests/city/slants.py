"""Maps whose roads slant."""

import random
from contextlib import suppress

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.mapfile.building.sketches import Road, RoadKind, Roundabout
from roadsim.mapfile.reader import parse_city

CHARACTERS = {(1, 0): "-", (0, 1): "|", (1, 1): "\\", (1, -1): "/"}


def straight(bearing_deg, tiles=40):
    return np.linspace(0, tiles, 20 * tiles) * np.exp(1j * np.radians(bearing_deg))


def arc(radius_tiles, turn_deg=90):
    return radius_tiles * np.exp(1j * np.radians(np.linspace(-90, turn_deg - 90, 2000)))


def typed_along(line, ground="g"):
    """The staircase of a line in tiles, its tiles in order, and where the line then lies."""
    line = line - complex(line.real.min(), line.imag.min()) + 2.41 + 2.37j
    path = [(int(line[0].real), int(line[0].imag))]
    for point in line:
        for tile in ((int(point.real), path[-1][1]), (int(point.real), int(point.imag))):
            path += [tile] * (tile != path[-1])
    rows = np.full((int(line.imag.max()) + 3, int(line.real.max()) + 3), ground)
    for before, (x, y), after in zip([path[0], *path], path, [*path[1:], path[-1]], strict=False):
        dx, dy = np.sign(np.subtract(after, before)).tolist()
        rows[y, x] = CHARACTERS.get((dx, dy)) or CHARACTERS[-dx, -dy]
    return "\n".join(map("".join, rows)), path, line


def slanted_town(seed, settings=""):
    """A ring road, with streets of every kind dragged across it and each other at any angle."""
    dice = random.Random(seed)
    width, height = dice.randint(18, 32), dice.randint(16, 24)
    rows = np.array([dice.choices("1112234t..", k=width) for _ in range(height)])
    rows[[1, -2], 1:-1], rows[1:-1, [1, -2]] = "-", "|"
    rows[[1, -2], [1, -2]], rows[[1, -2], [-2, 1]] = "/", "\\"
    grid = "\n".join(map("".join, rows))
    city = parse_city(f"drive: {dice.choice(('left', 'right'))}\n{settings}\n{grid}")
    for _ in range(dice.randint(4, 9)):
        roads = [(x, y) for y, x in np.argwhere(city.arms).tolist()]
        kind = dice.choice([RoadKind.TWO_WAY, *RoadKind])
        road = Road(kind, *dice.sample(roads, 2), flies_over=dice.random() < 0.3)
        with suppress(RoadsimError):
            built = (road if dice.random() < 0.9 else Roundabout(road.start)).applied_to(city)
            is_whole = len(set(built.reach.district[built.is_open].tolist())) == 1
            city = built if is_whole and built.reach.has_way_back[built.is_open].all() else city
    return city


def center_line(city, apart_m=1.0):
    """Points along the eased streets, and the cell and the curvature at each."""
    alignment, parts = city.alignment, city.alignment.parts
    rows = np.repeat(np.arange(len(parts.start)), np.ceil(parts.length_m / apart_m).astype(int))
    along_m = (np.arange(len(rows)) - np.searchsorted(rows, rows)) * apart_m
    lines = np.searchsorted(alignment.first_part, rows, "right") - 1
    return parts.poses(rows, along_m)[0], alignment.cells[lines // 2], parts.curvature[rows]
