"""The tables as they are, with which a world goes on exactly as it would have."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from typing import Final

import numpy as np

from roadsim.city.grid import TILE_M
from roadsim.compiled.records import NOBODY, Table, raw
from roadsim.sim.snapshot.arrays import Snapshot, field_limits, require, require_within, take
from roadsim.sim.snapshot.buses import RUN_FIELDS
from roadsim.sim.snapshot.lasting import FIELDS
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.kinds import Maneuver, Purpose, Reason
from roadsim.sim.state.traffic import COMPONENTS, FAR, LEGS, SHUNT_STEPS, Traffic
from roadsim.sim.vehicles import MODELS

# What is found anew before it is read.
DERIVED: Final = (
    *("next_in_cell", "ahead", "behind", "abreast", "blocker", "leader", "visit"),
    *("next_asker", "rank_s", "cluster", "moves_up", "stands_back_dm"),
    *("logged_mps", "is_unusual", "asks_first", "has_business", "has_stood"),
    *("needs_way", "is_in_town", "stays_level", "has_contact"),
    *("next_street", "last_street", "gateway"),
    *("user", "turning_dm", "sweep_dm"),  # which the model gives
    *("stage", "held", "movements"),  # of lights, which the lasting part gives
    *("stop", *RUN_FIELDS),  # of buses, likewise
    *("first_footprint", "footprints", "held_footprints"),
)


def _columns(traffic: Traffic) -> Iterator[tuple[str, str, Table]]:
    """The name in a snapshot, the field's own name and the live column."""
    for table in (*COMPONENTS, "signals"):
        for field in work_fields(traffic, table):
            yield f"work.{table}.{field}", field, getattr(traffic, table)[field]


def work_fields(traffic: Traffic, table: str) -> list[str]:
    others = (*DERIVED, *FIELDS.get(table, ()))
    return [field for field in getattr(traffic, table).dtype.names if field not in others]


def _layout(traffic: Traffic) -> Table:
    """Changes whenever a stored number could come to mean something else."""
    network = traffic.network
    fields = [(name, column.dtype.str, column.shape[1:]) for name, _, column in _columns(traffic)]
    codes = [list(kind.__members__) for kind in (Maneuver, Purpose, Reason)]
    sizes = len(network.lanes), len(network.pieces), len(raw(network.connectors))
    return np.frombuffer(hashlib.sha256(repr((fields, codes, sizes)).encode()).digest(), np.uint8)


def pack_work(fleet: Fleet) -> Snapshot:
    counts, streets = fleet.itineraries()
    return {
        "work.layout": _layout(fleet.traffic),
        "work.wrecks": np.array([fleet.traffic.tally[0].wrecks], np.int64),
        "work.itinerary_lengths": counts,
        "work.itineraries": streets,
        **{name: column.reshape(-1) for name, _, column in _columns(fleet.traffic)},
    }


def has_work(snapshot: Snapshot, fleet: Fleet) -> bool:
    return np.array_equal(snapshot.get("work.layout", ()), _layout(fleet.traffic))


def unpack_work(snapshot: Snapshot, fleet: Fleet) -> None:
    """Complete a fleet that has its lasting part."""
    traffic, city, network = fleet.traffic, fleet.city, fleet.traffic.network
    limits = field_limits(city.width * TILE_M, city.height * TILE_M) | {
        **dict.fromkeys(("reserved", "kept", "gate"), (-1, LEGS - 1)),
        **dict.fromkeys(("reason", "refusal"), (0, max(Reason))),
        **dict.fromkeys(("offset_m", "aim_m", "later_aim_m", "driven_m"), (-1e5, 1e5)),
        **dict.fromkeys(("area_x", "area_y"), (-1e7, 1e7)),
        "pedal_mps2": (-1e30, 1e3),
        "lanes": (0, len(network.lanes) - 1),
        "connectors": (0, len(network.connectors) - 1),
        "piece": (0, len(network.pieces) - 1),
        "cell": (0, len(network.solid) - 1),
        "kind": (0, max(Maneuver)),
        "side": (-1, 1),
        "steps": (0, SHUNT_STEPS),
        "load": (0, len(MODELS)),
        "span": (0, max(len(network.spans) - 1, 0)),
        "cross_lane": (NOBODY, len(network.lanes) - 1),
        **dict.fromkeys(("door_x", "from_x"), (NOBODY, city.width - 1)),
        **dict.fromkeys(("door_y", "from_y"), (NOBODY, city.height - 1)),
        "door_way": (NOBODY, 3),
        "from_way": (NOBODY, 3),
        "trip": (0, 2**46),
    }
    for name, field, column in _columns(traffic):
        values = take(snapshot, name, column.dtype, column.size)
        require_within(values, limits.get(field, (-2 * FAR, 2 * FAR)), name)
        column[:] = values.reshape(column.shape)
    counts = take(snapshot, "work.itinerary_lengths", np.int32, len(fleet))
    require(counts.min(initial=0) >= 0, "work.itinerary_lengths")
    streets = take(snapshot, "work.itineraries", np.int32, counts.sum())
    fleet.restore_itineraries((counts, streets))
    traffic.tally[0].wrecks = take(snapshot, "work.wrecks", np.int64, 1)[0]
    _check_routes(traffic)


def _check_routes(traffic: Traffic) -> None:
    """Every leg must lead into the next, and every car must be on the first of its own."""
    network, routes, places = traffic.network, traffic.routes, traffic.places
    lanes, connectors = routes["lanes"], routes["connectors"]
    nth = connectors - network.lanes["first_connector"][lanes]
    require(
        ((nth >= 0) & (nth < network.lanes["connectors"][lanes])).all(), "work.routes.connectors"
    )
    onward = network.lanes["first_exit"][lanes] + network.connectors["exit"][connectors]
    require((onward[:, :-1] == lanes[:, 1:]).all(), "work.routes.lanes")
    is_loop = network.lanes["junction"][lanes[:, 0]] == NOBODY
    require(not routes["reserved"][is_loop].any(), "work.routes.reserved")
    own_lane = network.pieces["lane"][places["piece"]]
    is_off_lane = (own_lane == NOBODY) & (~is_loop | traffic.bodies["in_driveway"])
    require(((own_lane == lanes[:, 0]) | is_off_lane).all(), "work.places.piece")
    within_m = np.concatenate([places["along_m"] - places["piece_m"], places["piece_m"]])
    require_within(within_m, (-1e5, network.lanes["length_m"].max(initial=0) + 1e5), "work.places")
