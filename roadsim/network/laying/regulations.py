"""What a map's settings make of roads that are already traced.

None of it moves a lane, so an edit that changes only these keeps the lanes and their rows.
"""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.analysis.movements import movements_at
from roadsim.city.city import City
from roadsim.city.grid import TILE_M
from roadsim.city.stages import EVERY_MOVEMENT, USUAL_STAGES, cycle_s
from roadsim.compiled.records import NOBODY, Rows, concatenated, new_rows
from roadsim.network.laying.conflicts import measure_junctions
from roadsim.network.network import Conflict, Network, SignalPlan, Stage
from roadsim.network.tiles.catalog import CONTROL_SHIFT, numbered_fittings, pattern_of
from roadsim.network.tiles.junctions import (
    conflicts_of_pattern,
    connectors_of_pattern,
    has_priority,
)
from roadsim.network.users import EVERYONE, THROUGH_BARRIER

ROUND_TRIP_APPEAL: Final = 0.15  # of a lane that only leads back to where it began


def regulate(network: Network, city: City) -> None:
    """Changes its streets, lanes and junctions in place, and replaces the other tables it sets."""
    streets, lanes = network.streets, network.lanes
    network.plans, network.stages = _plans_of(city)
    _apply_controls(network, city)
    lanes["entrants"] = EVERYONE
    streets["is_home"], streets["has_way_back"], streets["is_trap"] = True, True, False
    lanes["limit_mps"] = city.settings.speed_limit_mps
    comes_back = lanes["junction"] == streets["origin"][lanes["street"]]
    lanes["appeal"] = np.where(comes_back & (lanes["junction"] != NOBODY), ROUND_TRIP_APPEAL, 1)
    if not city.is_plain:
        _apply_streets(network, city)
        _carry_limits_over_links(network)


def _plans_of(city: City) -> tuple[Rows[SignalPlan], Rows[Stage]]:
    """Lights that have no plan of their own share the first stages."""
    plans = new_rows(SignalPlan, len(city.controls.lights))
    plans["stages"], plans["allowed"] = len(USUAL_STAGES), EVERY_MOVEMENT
    listed = [(stage.movements, 0, 0, 0.0) for stage in USUAL_STAGES]
    for signal, setting in city.controls.plans.items():
        plan, own = plans[signal], setting.stages
        plan.first_stage, plan.stages, plan.offset_s = len(listed), len(own), setting.offset_s
        plan.cycle_s = cycle_s(setting.greens_s) if setting.greens_s else 0.0
        greens, permitted = [stage.movements for stage in own], [0] * len(own)
        if own != USUAL_STAGES:
            junction = movements_at(city, setting.tile)
            greens, permitted = junction.greens(own), list(map(junction.giving_way, own))
            plan.allowed = junction.allowed
        arrows, greens_s = (stage.arrows for stage in own), setting.greens_s or (0.0,) * len(own)
        listed += zip(greens, arrows, permitted, greens_s, strict=True)
    stages = new_rows(Stage, len(listed))
    stages[:][:] = listed
    return plans, stages


def _apply_controls(network: Network, city: City) -> None:
    """Junctions of one pattern and control share their connectors, and all of it their pieces."""
    junctions, lanes, controls = network.junctions, network.lanes, city.controls
    x, y = ((junctions[axis] / TILE_M).astype(np.intp) for axis in "xy")
    rows = np.searchsorted(y * city.width + x, controls.cells)
    junctions["signal"][rows], junctions["control"][rows] = controls.signal, controls.kinds

    own_keys = junctions["pattern"] | junctions["control"].astype(np.int64) << CONTROL_SHIFT
    keys, fittings = np.unique(own_keys), numbered_fittings(city)
    kinds, is_plain = np.searchsorted(keys, own_keys), ~junctions["is_eased"]
    first_pieces, firsts = np.zeros((2, len(keys)), np.int32)
    first_pieces[kinds[is_plain]] = junctions["first_piece"][is_plain]
    priorities = np.zeros(len(keys), np.bool_)
    connectors, conflicts = [network.connectors[:1]], [new_rows(Conflict, 0)]
    connector_count, conflict_count = 1, 0
    for kind, key in enumerate(keys.tolist()):
        pattern = pattern_of(key, network.extent[0].side, fittings)
        firsts[kind], priorities[kind] = connector_count, has_priority(pattern)
        own = concatenated([connectors_of_pattern(pattern)])[:]
        own["first_piece"] += first_pieces[kind]
        own["first_conflict"] += conflict_count
        connectors.append(own)
        conflicts.append(conflicts_of_pattern(pattern))
        connector_count += len(own)
        conflict_count += len(conflicts[-1])
    formers = junctions["first_connector"].copy()
    junctions["first_connector"], junctions["has_priority"] = firsts[kinds], priorities[kinds]
    network.connectors, network.conflicts = concatenated(connectors), concatenated(conflicts)
    measure_junctions(network)
    shifts = np.append(junctions["first_connector"] - formers, np.int32(0))  # for NOBODY
    lanes["first_connector"] += shifts[lanes["junction"]]


def _apply_streets(network: Network, city: City) -> None:
    streets, lanes, roads, reach = network.streets, network.lanes, city.streets, city.reach
    y, x = np.divmod(streets["start"] >> 2, city.width + 2)
    runs = roads.runs_at(x - 1, y - 1, streets["start"] & 3)
    lanes["limit_mps"] = city.limits_mps[runs][lanes["street"]]
    lanes["appeal"] *= reach.leads_home[runs][lanes["street"]]
    users = np.zeros(len(streets), np.uint8)
    np.bitwise_or.at(users, lanes["street"], lanes["users"])
    lanes["entrants"] = (users & _let_in(city)[runs])[lanes["street"]]
    streets["is_home"], streets["has_way_back"] = reach.is_home[runs], reach.has_way_back[runs]
    # The first run of a closed street leads nowhere, but a car in it can still drive out.
    ends = np.arange(len(roads))
    ends[roads.chain[roads.ends_at_junction]] = np.flatnonzero(roads.ends_at_junction)
    streets["is_trap"] = reach.is_trap[
        np.where(city.is_closed[runs], ends[roads.chain[runs]], runs)
    ]


def _let_in(city: City) -> NDArray[np.uint8]:
    """By run, whom no closure or barrier keeps out."""
    users = np.full(len(city.streets), EVERYONE, np.uint8)
    for (tile, way), kind in city.barriers.gated.items():
        run = city.streets.run_at(tile, way)
        users[[run, run ^ 1]] = THROUGH_BARRIER[kind]
    return np.asarray(users * ~city.is_closed)


def _carry_limits_over_links(network: Network) -> None:
    """A link between junctions that touch is as fast as the fastest street into the first."""
    lanes, fastest_mps = network.lanes, np.zeros(len(network.junctions), np.float32)
    origins = network.streets["origin"][lanes["street"]]
    is_link = lanes["length_m"] == 0
    arrives = ~is_link & (lanes["junction"] != NOBODY)
    np.maximum.at(fastest_mps, lanes["junction"][arrives], lanes["limit_mps"][arrives])
    carried_mps = fastest_mps[origins[is_link]]
    lanes["limit_mps"][is_link] = np.where(carried_mps, carried_mps, lanes["limit_mps"][is_link])
