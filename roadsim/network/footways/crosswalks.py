"""Where people may cross a road: at each arm of a junction, at crossings, and in a gap anywhere."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.cells import counted_out
from roadsim.city.city import City
from roadsim.city.easing.alignment import Reals
from roadsim.city.grid import TILE_M, Form, Turn
from roadsim.city.stages import movements
from roadsim.city.streets import Indices
from roadsim.compiled.jit import kernel
from roadsim.compiled.records import NOBODY, Rows, Table, new_rows
from roadsim.network.driveways import pose_by
from roadsim.network.footways.sidewalks import Curbs
from roadsim.network.footways.tables import WALKING_MPS, Crosswalk, CrosswalkKind, Cut
from roadsim.network.network import Network, Span

DETOUR_M: Final = 100.0  # out of their way that people go, sooner than cross in a gap
# What people reckon with when they choose their way.
DELAYS_S: Final = {
    CrosswalkKind.ZEBRA: 0.0,
    CrosswalkKind.LIGHTS: 8.0,
    CrosswalkKind.GAP: 2 * DETOUR_M / WALKING_MPS,
    CrosswalkKind.JUNCTION: 4.0,
}
AT_LIGHTS_S: Final = 8.0  # more, at a junction


def lay_crosswalks(
    city: City, network: Network, curbs: Curbs
) -> tuple[Rows[Crosswalk], NDArray[np.int32], tuple[Indices, Indices, Reals]]:
    """Their rows, that at each junction's arm, and the points that each joins with its delay."""
    at_arms, cells = np.flatnonzero(curbs.has_crosswalk), curbs.cell
    is_street = np.bitwise_count(city.arms.flat[cells]) == 2
    is_street &= (city.forms.flat[cells] != Form.FLYOVER) & ~city.ring_tiles.flat[cells]
    along = np.flatnonzero(is_street & (curbs.before > np.arange(len(cells))))
    own = np.append(at_arms, along)
    start = np.append(curbs.first_point[at_arms], curbs.middle[along])
    across = curbs.first_point[curbs.next[curbs.before[at_arms]]], curbs.middle[curbs.before[along]]
    end = np.concatenate(across)

    rows, (one, other) = new_rows(Crosswalk, len(own)), curbs.points[[start, end]]
    middle, facing = (one + other) / 2, (other - one) / abs(other - one)
    rows["x"], rows["y"] = middle.real, middle.imag
    rows["cos"], rows["sin"] = facing.real, facing.imag
    rows["tile_y"], rows["tile_x"] = np.divmod(cells[own], city.width)
    rows["arm"], rows["junction"] = curbs.arm[own], NOBODY
    kinds = np.full(city.tiles.shape, CrosswalkKind.GAP, np.uint8)
    for setting in city.settings.crossings:
        kinds[setting.tile[::-1]] = setting.kind
    rows["kind"] = kinds.flat[cells[own]]

    corners, junctions = rows[: len(at_arms)], network.junctions
    x, y = ((junctions[axis] / TILE_M).astype(np.intp) for axis in "xy")
    corners["junction"] = np.searchsorted(y * city.width + x, cells[at_arms])
    corners["kind"] = CrosswalkKind.JUNCTION
    at_arm = np.full(4 * len(junctions), NOBODY, np.int32)
    at_arm[4 * corners["junction"] + corners["arm"]] = np.arange(len(corners))
    beyond = cells[curbs.next[curbs.before[at_arms]]]
    is_inner = np.isin(beyond, city.controls.cells)  # between junctions that touch
    corners["stages"] = _stages(network, corners) * ~is_inner
    delay_s = np.array([DELAYS_S[kind] for kind in CrosswalkKind])[rows["kind"]]
    delay_s[: len(corners)] += AT_LIGHTS_S * (corners["stages"] > 0)
    delay_s[: len(corners)] += DELAYS_S[CrosswalkKind.GAP] * is_inner
    return rows, at_arm, (start, end, delay_s)


def _stages(network: Network, corners: Table) -> Table:
    """Those in which all cars wait or, if there are none, no car drives over it without turning."""
    signal = network.junctions["signal"][corners["junction"]]
    lit = np.flatnonzero(signal != NOBODY)
    plans = network.plans[signal[lit]]
    of, nth = counted_out(plans["stages"])
    stages, arm = network.stages[plans["first_stage"][of] + nth], corners["arm"][lit][of]
    over = np.array([movements(way ^ 2) | movements(way, turn=Turn.STRAIGHT) for way in range(4)])
    into = np.array(
        [sum(movements(way - turn & 3, turn=turn) for turn in Turn) for way in range(4)]
    )
    is_parallel = (stages["movements"] & over[arm] == 0) & (stages["arrows"] & into[arm] == 0)
    walks, parallels = (
        np.bincount(of, chosen << nth, len(lit))
        for chosen in (stages["movements"] == 0, is_parallel)
    )
    sets = np.zeros(len(corners), np.uint8)
    sets[lit] = np.where(walks > 0, walks, parallels)
    return sets


def cuts_of(network: Network, crosswalks: Rows[Crosswalk]) -> tuple[Rows[Cut], NDArray[np.int32]]:
    """And the first of each lane."""
    rows, width = np.flatnonzero(crosswalks["junction"] == NOBODY), network.extent[0].width
    cells = (crosswalks["tile_y"][rows] + 1) * (width + 2) + crosswalks["tile_x"][rows] + 1
    of, nth = counted_out(network.first_span[cells + 1] - network.first_span[cells])
    spans = network.spans[network.first_span[cells][of] + nth]
    # A turning place is a junction, whose spans lie beyond their lanes' ends.
    at_m = spans["from_m"] + np.where(spans["piece"] == NOBODY, TILE_M, spans["length_m"]) / 2
    _move_onto(network, spans, crosswalks[rows[of]], at_m)  # type: ignore[arg-type]
    order = np.lexsort((at_m, spans["lane"]))
    cuts = new_rows(Cut, len(order))
    cuts["at_m"], cuts["crosswalk"] = at_m[order], rows[of][order]
    firsts = np.searchsorted(spans["lane"][order], np.arange(len(network.lanes) + 1))
    return cuts, firsts.astype(np.int32)


@kernel
def _move_onto(
    network: Network, spans: Rows[Span], crosswalks: Rows[Crosswalk], at_m: Reals
) -> None:
    """From the middle of each span to its crosswalk, which a corner or a bend may have shifted."""
    for row in range(len(spans)):
        span, crosswalk = spans[row], crosswalks[row]
        if span.piece != NOBODY:
            x, y, cos, sin = pose_by(network, span, at_m[row], 0.0)
            away_m = (crosswalk.x - x) * crosswalk.sin - (crosswalk.y - y) * crosswalk.cos
            squareness = cos * crosswalk.sin - sin * crosswalk.cos
            at_m[row] += away_m / squareness if abs(squareness) > 0.5 else 0.0
