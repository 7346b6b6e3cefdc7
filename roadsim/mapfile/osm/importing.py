"""From a file of OpenStreetMap's data to a map file."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Final

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.base.files import require_writable, write_bytes
from roadsim.city.city import City
from roadsim.city.grid import GRASS
from roadsim.city.settings import Settings
from roadsim.city.streets import Grid
from roadsim.mapfile.osm import Progress, town_name
from roadsim.mapfile.osm.data.box import Box
from roadsim.mapfile.osm.data.extract import Extract, read_extract
from roadsim.mapfile.osm.data.roads import plain_name
from roadsim.mapfile.osm.ground.buildings import buildings_of
from roadsim.mapfile.osm.ground.land import land_of
from roadsim.mapfile.osm.ground.outlines import Outline, outlines_of
from roadsim.mapfile.osm.ground.settling import line_streets, place_stations, stand_back
from roadsim.mapfile.osm.laying.roadway import roadway
from roadsim.mapfile.osm.laying.router import Laying
from roadsim.mapfile.osm.movements.real import RealStreets
from roadsim.mapfile.osm.movements.verifying import verified
from roadsim.mapfile.osm.projection import Projection, projection_for
from roadsim.mapfile.osm.rules.barriers import drop_barred_links
from roadsim.mapfile.osm.rules.gateways import gateways_of
from roadsim.mapfile.osm.rules.ruling import ruled
from roadsim.mapfile.osm.streets.graph import Graph, graph_of
from roadsim.mapfile.osm.streets.mending import mend
from roadsim.mapfile.osm.streets.outskirts import add_stubs, mark_cuts, trim_scraps
from roadsim.mapfile.osm.streets.planar import make_planar
from roadsim.mapfile.osm.streets.side import keeps_left
from roadsim.mapfile.osm.streets.simplifying import drop_stubs, gather_roundabouts, simplify
from roadsim.mapfile.osm.summary import Summary, summary_of
from roadsim.mapfile.writer import city_text

CREDIT: Final = "© OpenStreetMap contributors, ODbL"
_HEADING: Final = """\
; Made from data © OpenStreetMap contributors, under the Open Database License (ODbL) 1.0.
; Keep the credit if you share this map. See openstreetmap.org/copyright
; The box is {box}, and the town is turned {degrees:.0f} degrees clockwise.
"""
# Nobody drives through against a one-way part, so it binds its street, unless so much is two-way.
_TWO_WAY_TILES: Final = 40.0
_SHORTEST_TOWN_TILES: Final = 4


def import_town(
    source: Path,
    output: Path,
    box: Box | None = None,
    keep_left: bool | None = None,
    name: str = "",
    progress: Progress = lambda doing: None,
) -> Summary:
    """Write the map whole or not at all. By default, the data decides the box and the side."""
    require_writable(output)
    extract = read_extract(source, box, progress)
    project = projection_for(extract)

    progress("Joining streets")
    graph = graph_of(extract.streets, project)
    shown_left = keeps_left(extract, graph)
    gather_roundabouts(graph)
    cuts = mark_cuts(graph, project(np.array(list(extract.cuts), complex)))
    graph.join_up(_TWO_WAY_TILES)
    barred = drop_barred_links(graph, extract, project)
    drop_stubs(graph)
    trim_scraps(graph, cuts)
    _require_town(graph, source)
    mends = mend(graph)
    add_stubs(graph, cuts)
    simplify(graph)
    _require_town(graph, source)
    make_planar(graph)

    laying = Laying(graph, project.width, project.height)
    laying.lay_all(progress)
    left = bool(shown_left if keep_left is None else keep_left)

    def draw() -> City:
        roads = roadway(graph, laying, project.width, project.height, left)
        gateways = gateways_of(roads, graph, laying)
        return replace(roads, settings=Settings(keep_left=left, gateways=gateways))

    progress("Checking turns")
    real = RealStreets(extract, project, barred)
    checked = verified(real, laying, mends.links + mends.two_way, draw)
    roads = checked.roads

    progress("Building")
    outlines = list(outlines_of(extract, project))
    tiles = _built_up(roads, extract, outlines, project)
    homely = [route.cells for edge, route in laying.routes.items() if edge.road.is_residential]
    invented = line_streets(tiles, roads, homely)
    stand_back(tiles, roads)
    stations = place_stations(tiles, roads, _stations(extract, outlines, project))
    tiles.flat[roads.tunnel_cells] = GRASS
    settings = replace(
        roads.settings,
        name=plain_name(name or town_name(source), 80),
        credit=CREDIT,
        origin=project.origin,
        reckless=0.0,  # wrecks would drown the effect of any change
    )
    city, ledger = ruled(City(tiles, settings, forms=roads.forms), graph, laying, extract, project)

    heading = _HEADING.format(box=extract.box, degrees=np.degrees(project.turn) % 360)
    write_bytes(output, (heading + city_text(city)).encode())
    is_side_known = keep_left is not None or shown_left is not None
    return summary_of(
        city, extract, project, mends, checked, ledger, stations, invented, is_side_known
    )


def _require_town(graph: Graph, source: Path) -> None:
    if sum(edge.length for edge in graph.edges) < _SHORTEST_TOWN_TILES:
        message = "there is too little street here for a town. Take a larger area."
        raise RoadsimError(message, source)


def _built_up(roads: City, extract: Extract, outlines: list[Outline], project: Projection) -> Grid:
    built = buildings_of(outlines, extract.tagged_nodes, project, roads.tiles > 0) | roads.tiles
    return np.where(built, built, land_of(extract, outlines, project))


def _stations(extract: Extract, outlines: list[Outline], project: Projection) -> list[complex]:
    points = [each.middle for each in outlines if each.tags.get("amenity") == "police"]
    points += [project(n.point) for n in extract.tagged_nodes if n.tags.get("amenity") == "police"]
    return [point for point in points if project.is_in_town(point)]
