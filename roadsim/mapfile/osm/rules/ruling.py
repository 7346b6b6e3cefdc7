"""Gives a built town the lines that its data calls for."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from roadsim.city.city import City
from roadsim.mapfile.osm.data.extract import Extract
from roadsim.mapfile.osm.laying.router import Laying
from roadsim.mapfile.osm.projection import Projection
from roadsim.mapfile.osm.rules.barriers import with_barriers
from roadsim.mapfile.osm.rules.buses import buses_of
from roadsim.mapfile.osm.rules.crossings import crossings_of
from roadsim.mapfile.osm.rules.demand import with_demand
from roadsim.mapfile.osm.rules.lanes import lanes_in
from roadsim.mapfile.osm.rules.levels import flyover_settings
from roadsim.mapfile.osm.rules.locator import Locator
from roadsim.mapfile.osm.rules.losses import Ledger
from roadsim.mapfile.osm.rules.signs import junctions_of
from roadsim.mapfile.osm.rules.streets import with_streets
from roadsim.mapfile.osm.streets.graph import Graph
from roadsim.mapfile.syntax.layout import MAX_LINES
from roadsim.mapfile.syntax.settings.setting_lines import placed_settings

_SPARE_LINES: Final = 500  # for the other settings, and for whatever its user adds


def ruled(
    city: City, graph: Graph, laying: Laying, extract: Extract, project: Projection
) -> tuple[City, Ledger]:
    """What matters most goes first, since a large town has more rules than a map has lines."""
    ledger = Ledger(MAX_LINES - _SPARE_LINES - city.height - len(placed_settings(city.settings)))
    locator = Locator(city, graph, laying, extract, project)
    city = with_barriers(city, locator, ledger)
    flyovers = flyover_settings(city, graph, laying, extract.streets, project)
    ledger.take_room(len(flyovers), 1.0)
    junctions = junctions_of(city, locator, ledger)
    settings = with_streets(city, locator, ledger)
    lanes = lanes_in(city, locator, ledger)
    settings = replace(settings, lights=False, junctions=junctions, flyovers=flyovers, lanes=lanes)
    city = replace(city, settings=settings)
    buses = buses_of(city, locator, ledger)
    settings = replace(settings, buses=buses, crossings=crossings_of(city, locator, ledger))
    return with_demand(replace(city, settings=settings), graph), ledger
