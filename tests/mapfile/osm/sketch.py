"""Writes small OpenStreetMap files. Points are complex: meters east and north of an origin."""

import cmath
import math
from dataclasses import dataclass
from itertools import chain, pairwise
from xml.sax.saxutils import quoteattr

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import Form
from roadsim.city.origin import DEGREE_M
from roadsim.mapfile.osm.data.box import Box
from roadsim.mapfile.osm.importing import import_town
from roadsim.mapfile.osm.summary import Summary
from roadsim.mapfile.reader import read_map

ORIGIN = -3.2 + 48.5j


def degrees(point):
    east = point.real / math.cos(math.radians(ORIGIN.imag))
    return ORIGIN + complex(east, point.imag) / DEGREE_M


def box(south_west, north_east):
    return Box.of(np.array([degrees(south_west), degrees(north_east)]))


def rectangle(middle, width_m, height_m=None):
    half = complex(width_m, height_m or width_m) / 2
    return [middle + corner for corner in (-half, half.conjugate(), half, -half.conjugate(), -half)]


class Sketch:
    """Ways that have a point in common share its node. In a tag's key, __ stands for a colon."""

    def __init__(self):
        self.nodes, self.node_tags, self.ways, self.relations = {}, {}, [], []
        self.clipped = set()

    def node(self, point, **tags):
        number = self.nodes.setdefault(_rounded(point), len(self.nodes) + 1)
        self.node_tags.setdefault(number, {}).update(tags)
        return number

    def way(self, *points, **tags):
        self.ways.append(([self.node(point) for point in points], tags))
        return len(self.ways)

    def street(self, *points, highway="residential", **tags):
        return self.way(*points, highway=highway, **tags)

    def multipolygon(self, ways, **tags):
        self.relation([("way", way, "outer") for way in ways], type="multipolygon", **tags)

    def relation(self, members, **tags):
        """Each member is its type, number and role."""
        self.relations.append((members, tags))

    def clip(self, *points):
        """Leave their nodes out of the file."""
        self.clipped |= {self.node(point) for point in points}

    def grid(self, blocks=2, block_m=120, turn=1):
        places = [block_m * at for at in range(blocks + 1)]
        for number, fixed in enumerate(places):
            self.street(*(turn * complex(x, fixed) for x in places), name=f"Street {number}")
            self.street(*(turn * complex(fixed, y) for y in places), name=f"Avenue {number}")
        return self

    def roundabout(self, middle, clockwise=False, radius_m=15):
        """Returns its east, north, west and south points."""
        ring = [middle + cmath.rect(radius_m, math.tau * at / 8) for at in range(9)]
        self.street(*ring[:: -1 if clockwise else 1], junction="roundabout")
        return ring[:8:2]

    def xml(self, sign=1, nodes_first=True):
        nodes = [
            f'<node id="{sign * number}" lon="{degrees(point).real:.7f}"'
            f' lat="{degrees(point).imag:.7f}">{_tags(self.node_tags[number])}</node>'
            for point, number in self.nodes.items()
            if number not in self.clipped
        ]
        rest = [
            f'<way id="{sign * number}">{_refs("nd", nodes, sign)}{_tags(tags)}</way>'
            for number, (nodes, tags) in enumerate(self.ways, 1)
        ] + [
            f'<relation id="{sign * number}">{_members(members, sign)}{_tags(tags)}</relation>'
            for number, (members, tags) in enumerate(self.relations, 1)
        ]
        objects = nodes + rest if nodes_first else rest[::-1] + nodes
        return "\n".join(['<?xml version="1.0"?>', '<osm version="0.6">', *objects, "</osm>\n"])

    def write(self, path):
        path.write_text(self.xml(), encoding="utf-8")
        return path

    def town(self, folder, **options):
        """Imported and read back. No town may have anything to warn of."""
        summary = import_town(self.write(folder / "town.osm"), folder / "town.map", **options)
        reading = read_map(folder / "town.map")
        assert [str(warning) for warning in reading.warnings] == []
        streets, reach = reading.city.streets, reading.city.reach
        outer = streets.street[np.isin(streets.end, reading.city.gateway_cells)]
        is_inner = reading.city.is_open & ~np.isin(streets.street, outer)
        assert reach.has_way_back[is_inner].all()
        assert len(set(reach.district[is_inner])) <= 1
        return Town(reading.city, summary)


@dataclass(frozen=True)
class Town:
    city: City
    summary: Summary

    def in_tiles(self, point):
        place = degrees(point)
        return complex(*np.array(self.summary.to_tile) @ (place.real, place.imag, 1))

    def tile(self, point):
        return int(self.in_tiles(point).real), int(self.in_tiles(point).imag)

    def nearest(self, points):
        """The cell of the eased road that is nearest to each, and how far that is in meters."""
        return self.city.alignment.nearest(12 * np.array([self.in_tiles(at) for at in points]))

    def tightest_m(self, points):
        """The least radius of the eased road that is nearest to these."""
        alignment, cells = self.city.alignment, self.nearest(points)[0]
        lines = 2 * alignment.rows_of(cells[self.city.forms.flat[cells] != Form.FLYOVER])
        parts = (range(*alignment.first_part[[line, line + 1]]) for line in lines[lines >= 0])
        return 1 / abs(alignment.parts.curvature[list(chain(*parts))]).max(initial=1e-9)

    def at(self, point):
        x, y = self.tile(point)
        return self.city.rows[y][x]

    def road_near(self, point):
        roads = np.argwhere(self.city.arms)[:, ::-1]
        away = np.hypot(*(roads - self.tile(point)).T)
        assert away.min() <= 2.3, f"no road near {point}"
        return tuple(roads[away.argmin()].tolist())

    def drive_m(self, start, end):
        """The shortest way, by the map's rules."""
        goal, frontier, seen, moves = self.road_near(end), {(self.road_near(start), 15)}, set(), 0
        rows = self.city.rows
        while goal not in {tile for tile, _ in frontier}:
            assert frontier
            seen |= frontier
            steps = (
                ((x + dx, y + dy), way)
                for (x, y), allowed in frontier
                for way, (dx, dy) in enumerate([(1, 0), (0, 1), (-1, 0), (0, -1)])
                if self.city.ways[y, x] & allowed & 1 << way
            )
            frontier = {((x, y), 1 << way if rows[y][x] == "x" else 15) for (x, y), way in steps}
            frontier, moves = frontier - seen, moves + 1
        return 12 * moves

    def count(self, glyphs):
        return sum(row.count(glyph) for row in self.city.rows for glyph in glyphs)

    def follows(self, *points):
        return all(self.road_near(at) for a, b in pairwise(points) for at in np.linspace(a, b, 20))


def _members(members, sign):
    return "".join(
        _refs(f'member type="{kind}" role="{role}"', [number], sign)
        for kind, number, role in members
    )


def _rounded(point):
    return complex(round(point.real, 2), round(point.imag, 2))


def _refs(element, numbers, sign):
    return "".join(f'<{element} ref="{sign * number}"/>' for number in numbers)


def _tags(tags):
    return "".join(
        f"<tag k={quoteattr(key.replace('__', ':'))} v={quoteattr(str(value))}/>"
        for key, value in tags.items()
    )
