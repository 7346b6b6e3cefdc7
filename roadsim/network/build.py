"""Compiling a city's tiles into a network."""

from __future__ import annotations

from typing import Final, cast

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import CROSSROADS, ISLAND, WATER, Form
from roadsim.city.joining import merge
from roadsim.compiled.records import NOBODY, Rows, new_rows, raw
from roadsim.network.catalog import Catalog, catalog_of
from roadsim.network.network import Extent, Junction, Lane, Network, Piece, Span, Street
from roadsim.network.plans import plans_of
from roadsim.network.tracing import Tracing, number_spans, trace_lanes

ROUND_TRIP_APPEAL: Final = 0.15  # of a lane that only leads back to where it began


def build_network(city: City) -> Network:
    catalog = catalog_of(city)
    network = _empty_network(city, catalog)
    tracing = Tracing(
        kinds=catalog.kinds,
        crossings=catalog.crossings,
        exits=catalog.exits,
        kind=catalog.kind_of_cell,
        junction=np.zeros(len(catalog.kind_of_cell), np.int32),
        first_lane=np.zeros(len(network.junctions) + 1, np.int32),
    )
    number_spans(network, tracing)
    streets, lanes, pieces = trace_lanes(network, tracing, len(catalog.pieces))
    network.streets = cast("Rows[Street]", network.streets[:streets])
    network.lanes = cast("Rows[Lane]", network.lanes[:lanes])
    network.pieces = cast("Rows[Piece]", network.pieces[:pieces])
    network.extent[0].has_neighbors = lanes > streets

    y, x = np.divmod(city.controls.cells, city.width)
    network.junctions["signal"][tracing.junction[(y + 1) * (city.width + 2) + x + 1]] = (
        city.controls.signal
    )
    origins = np.searchsorted(tracing.first_lane, np.arange(lanes), side="right") - 1
    network.junctions["cluster"] = _clusters(network, origins)
    _apply_settings(network, city, origins)
    return network


def _empty_network(city: City, catalog: Catalog) -> Network:
    """With room for the most that there could be. Memory that is never written costs nothing."""

    def total(name: str) -> int:
        return int(catalog.counts @ catalog.kinds[name])

    pieces = new_rows(Piece, len(catalog.pieces) + total("pieces"))
    raw(pieces)[: len(catalog.pieces)] = raw(catalog.pieces)
    most_lanes = total("exits") + total("spans")
    plans, stages = plans_of(city)
    network = Network(
        streets=new_rows(Street, most_lanes),
        pieces=pieces,
        lanes=new_rows(Lane, most_lanes),
        connectors=catalog.connectors,
        conflicts=catalog.conflicts,
        junctions=new_rows(Junction, total("is_junction")),
        plans=plans,
        stages=stages,
        spans=new_rows(Span, total("spans")),
        extent=new_rows(Extent, 1),
        first_span=np.zeros(len(catalog.kind_of_cell) + 1, np.int32),
        solid=np.pad(city.tiles > CROSSROADS, 1, constant_values=True).ravel(),
        flyover=np.pad(city.forms == Form.FLYOVER, 1).ravel(),
        land=np.pad((city.arms == 0) & (city.tiles != WATER) & (city.tiles != ISLAND), 1).ravel(),
        driveways=catalog.driveways,
    )
    extent = network.extent[0]
    extent.width, extent.height = city.width, city.height
    extent.side = -1 if city.settings.keep_left else 1
    extent.has_flyovers = bool(network.flyover.any())
    return network


def _apply_settings(network: Network, city: City, origins: NDArray[np.intp]) -> None:
    streets, lanes = network.streets, network.lanes
    streets["users"] = np.bitwise_or.reduceat(lanes["users"], streets["first_lane"])
    streets["is_home"] = streets["has_way_back"] = True
    lanes["limit_mps"] = city.settings.speed_limit_mps
    lanes["appeal"] = np.where(lanes["junction"] == origins, ROUND_TRIP_APPEAL, 1)
    if not city.is_plain:
        _apply_streets(network, city)
        _carry_limits_over_links(network, origins)


def _apply_streets(network: Network, city: City) -> None:
    streets, lanes, roads, reach = network.streets, network.lanes, city.streets, city.reach
    y, x = np.divmod(streets["start"] >> 2, city.width + 2)
    runs = roads.runs_at(x - 1, y - 1, streets["start"] & 3)
    limits_mps = np.full(len(roads), city.settings.speed_limit_mps, np.float32)
    for setting in city.settings.streets:
        if setting.limit_mps:
            limits_mps[roads.street_at(setting.tile)] = setting.limit_mps
    lanes["limit_mps"] = limits_mps[roads.street[runs]][lanes["street"]]
    lanes["appeal"] *= reach.leads_home[runs][lanes["street"]]
    streets["users"] *= ~city.is_closed[runs]
    streets["is_home"], streets["has_way_back"] = reach.is_home[runs], reach.has_way_back[runs]
    # The first run of a closed street leads nowhere, but a car in it can still drive out.
    ends = np.arange(len(roads))
    ends[roads.chain[roads.ends_at_junction]] = np.flatnonzero(roads.ends_at_junction)
    streets["is_trap"] = reach.is_trap[ends[roads.chain[runs]]]


def _clusters(network: Network, origins: NDArray[np.intp]) -> NDArray[np.int32]:
    """Junctions between which no car may wait, or that count their room together, form one."""
    lanes = network.lanes
    ties = ((lanes["length_m"] == 0) | lanes["is_ring"]) & (lanes["junction"] != NOBODY)
    return merge(len(network.junctions), origins[ties], lanes["junction"][ties])


def _carry_limits_over_links(network: Network, origins: NDArray[np.intp]) -> None:
    """A link between junctions that touch is as fast as the fastest street into the first."""
    lanes, fastest_mps = network.lanes, np.zeros(len(network.junctions), np.float32)
    is_link = lanes["length_m"] == 0
    arrives = ~is_link & (lanes["junction"] != NOBODY)
    np.maximum.at(fastest_mps, lanes["junction"][arrives], lanes["limit_mps"][arrives])
    carried_mps = fastest_mps[origins[is_link]]
    lanes["limit_mps"][is_link] = np.where(carried_mps, carried_mps, lanes["limit_mps"][is_link])
