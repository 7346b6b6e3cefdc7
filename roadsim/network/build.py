"""Compiling a city's tiles into a network."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import SQUARE
from roadsim.city.joining import merge
from roadsim.city.lanes.strips import MOST_LANES
from roadsim.city.settings import Settings
from roadsim.compiled.records import NOBODY, Rows, concatenated, new_rows, raw
from roadsim.network.footways.build import share_footways
from roadsim.network.ground import bordered, lay_land, lay_skeletons
from roadsim.network.laying.eased_junctions import MOST_PIECES, lay_connectors
from roadsim.network.laying.eased_lanes import parts_of
from roadsim.network.laying.regulations import regulate
from roadsim.network.laying.spans import Tracing
from roadsim.network.laying.tracing import number_spans, trace_lanes
from roadsim.network.network import (
    Conflict,
    Extent,
    Junction,
    Lane,
    Network,
    Piece,
    Plot,
    SignalPlan,
    Skeleton,
    Span,
    Stage,
    Street,
)
from roadsim.network.tiles.catalog import Catalog, catalog_of


def build_network(city: City) -> Network:
    network = _trace(city)
    lay_land(network, city)
    regulate(network, city)
    return network


def network_after_edit(former: Network, was: City, city: City) -> Network:
    """As `build_network` would make it. It shares all that the edit has left alone."""
    if not city.has_roads_of(was):
        return build_network(city)
    network = Network(**{name: getattr(former, name) for name in Network.__annotations__})
    lay_land(network, city)
    if _without_demand(city.settings) != _without_demand(was.settings):
        for name in ("streets", "lanes", "junctions"):
            setattr(network, name, concatenated([getattr(former, name)]))
        regulate(network, city)
    elif np.array_equal(city.tiles == SQUARE, was.tiles == SQUARE):
        share_footways(former, network)
    return network


def _without_demand(settings: Settings) -> Settings:
    return replace(settings, flows=(), walks=(), buses=(), gateways=())


def _trace(city: City) -> Network:
    catalog = catalog_of(city)
    network = _empty_network(city, catalog)
    tracing = Tracing(
        kinds=catalog.kinds,
        crossings=catalog.crossings,
        exits=catalog.exits,
        kind=catalog.kind_of_cell,
        junction=np.zeros(len(catalog.kind_of_cell), np.int32),
        parts=parts_of(city.alignment),
        first_part=city.alignment.first_part,
        from_arm=city.alignment.from_arm,
        upper_arms=np.pad(city.upper_arms, 1).ravel(),
        first_lane=np.zeros(len(network.junctions) + 1, np.int32),
    )
    number_spans(network, tracing)
    streets, lanes, pieces = trace_lanes(network, tracing, len(catalog.pieces))
    if network.extent[0].is_eased:
        pieces = lay_connectors(network, pieces)
    network.streets = cast("Rows[Street]", network.streets[:streets])
    network.lanes = cast("Rows[Lane]", network.lanes[:lanes])
    network.pieces = cast("Rows[Piece]", network.pieces[:pieces])
    network.extent[0].has_neighbors = lanes > streets
    network.junctions["cluster"] = _clusters(network)
    return network


def _empty_network(city: City, catalog: Catalog) -> Network:
    """With room for the most that there could be. Memory that is never written costs nothing."""

    def total(name: str) -> int:
        return int(catalog.counts @ catalog.kinds[name])

    eased = catalog.kinds[catalog.kind_of_cell[bordered(city, city.alignment.cells)]]
    own_pieces = (
        2 * MOST_LANES * len(city.alignment.parts.start) + MOST_PIECES * eased["connectors"].sum()
    )
    pieces = new_rows(Piece, len(catalog.pieces) + total("pieces") + int(own_pieces) + 1)
    raw(pieces)[: len(catalog.pieces)] = raw(catalog.pieces)
    most_lanes = total("exits") + total("spans")
    network = Network(
        streets=new_rows(Street, most_lanes),
        pieces=pieces,
        lanes=new_rows(Lane, most_lanes),
        connectors=catalog.connectors,
        conflicts=new_rows(Conflict, 0),
        junctions=new_rows(Junction, total("is_junction")),
        plans=new_rows(SignalPlan, 0),
        stages=new_rows(Stage, 0),
        spans=new_rows(Span, total("spans")),
        skeletons=new_rows(Skeleton, 0),
        plots=new_rows(Plot, 0),
        extent=new_rows(Extent, 1),
        first_span=np.zeros(len(catalog.kind_of_cell) + 1, np.int32),
        solid=np.zeros(0, np.bool_),
        arms=np.pad(city.arms, 1).ravel(),
        by_line=np.zeros(0, np.bool_),
        by_flyover=np.zeros(0, np.bool_),
        skeleton_rows=np.zeros(0, np.int32),
        land=np.zeros(0, np.bool_),
        driveways=catalog.driveways,
    )
    extent = network.extent[0]
    extent.width, extent.height = city.width, city.height
    extent.side = city.settings.driving_side
    extent.has_flyovers = bool(len(city.decks.cells))
    extent.is_eased = bool(len(city.alignment.cells))
    lay_skeletons(network, city)
    return network


def _clusters(network: Network) -> NDArray[np.int32]:
    """Junctions between which no car may wait, or that count their room together, form one."""
    lanes, origins = network.lanes, network.streets["origin"][network.lanes["street"]]
    ties = ((lanes["length_m"] == 0) | lanes["is_ring"]) & (lanes["junction"] != NOBODY)
    return merge(len(network.junctions), origins[ties], lanes["junction"][ties])
