"""Finds what is painted at each junction: crossings, the lines to wait at, signs and barriers."""

from __future__ import annotations

import numpy as np

from roadsim.art.ground.site import BARE, Site
from roadsim.city.courses import Style
from roadsim.city.grid import ACROSS, CROSSROADS, UPRIGHT
from roadsim.city.settings import JunctionControl
from roadsim.city.streets import Flags, Indices


def mark_junctions(site: Site) -> Indices:
    """Gives the straights that have a sign painted on them."""
    controls = site.city.controls
    cells, kinds = site.cells_of(controls.cells), controls.kinds
    is_junction = np.zeros(len(site.tiles), np.bool_)
    is_junction[cells] = True
    is_ring = site.courses[cells] >= Style.RING_CORNER << 12
    is_cross = site.tiles[cells] == CROSSROADS

    # A character's own overlays suit two-way roads that keep right, with lights at a crossroads.
    is_special = (kinds > JunctionControl.LIGHTS) | ((kinds == JunctionControl.LIGHTS) & ~is_cross)
    is_special |= site.city.settings.keep_left | is_ring | site.is_stroked[cells]
    for arm in range(4):
        is_special |= site.is_one_way(cells, arm) | site.has_row(cells, arm)
    is_special = np.isin(controls.junction, controls.junction[is_special], kind="table")
    barred = site.ways[cells] & ~site.flat(site.city.exits)[cells]
    for heading in range(4):
        mouths = cells[barred >> heading & 1 == 1]
        is_one_way = site.is_one_way(mouths, heading)
        site.mark("closed", mouths[is_one_way], heading, heading)
        # The other lane stays open, for the cars that were in the street when it closed.
        site.mark_lanes("closed-lane", mouths[~is_one_way], heading, heading)
    cells, kinds, is_ring = cells[is_special], kinds[is_special], is_ring[is_special]
    site.place(BARE, cells[~is_ring])
    _fill_middles(site, cells[~is_ring])

    signed, arms, is_fast = [], site.tiles[cells], site.is_on_motorway(cells)
    for heading in range(4):
        arm = heading ^ 2
        before = cells + site.steps[arm]
        is_outer = (arms >> arm & 1 == 1) & ~(is_junction[before] & ~is_ring)
        is_outer &= ~is_ring | (site.courses[cells] >> 12 == Style.RING_SIDE + heading)
        is_minor = kinds == (
            JunctionControl.MAIN_EAST_WEST if heading & 1 else JunctionControl.MAIN_NORTH_SOUTH
        )
        is_stem = (arms >> heading & 1 == 0) | (arms == CROSSROADS)
        is_stop = kinds == JunctionControl.STOP
        has_line = (kinds == JunctionControl.LIGHTS) | (
            (kinds == JunctionControl.NONE) & is_stem & ~is_ring & ~is_fast
        )
        site.mark("crossing", cells[is_outer & (has_line | is_stop) & ~is_fast], heading, arm)
        is_entry = is_outer & site.leads(before, heading)
        site.mark_lanes("stop-line", cells[is_entry & has_line], heading, arm)
        has_room = site.courses[before] == (UPRIGHT if heading & 1 else ACROSS)
        has_room |= site.is_stroked[before] & (np.bitwise_count(site.tiles[before]) == 2)
        has_room &= (barred[is_special] >> arm & 1 == 0) & ~site.has_crossing(before)
        for name, chosen in (("stop", is_stop), ("give-way", is_minor | is_ring)):
            site.mark_lanes(name, cells[is_entry & chosen], heading, arm)
            site.mark_lanes(f"{name}-sign", cells[is_entry & chosen & has_room], heading, arm)
            signed.append(before[is_entry & chosen & has_room])
    return np.concatenate(signed)


def _fill_middles(site: Site, cells: Indices) -> None:
    """Where four tiles of a junction meet, there is no corner of pavement."""
    is_part = np.zeros(len(site.tiles), np.bool_)
    is_part[cells] = True
    closes: Flags = np.ones(len(cells), np.bool_)
    at, is_stroked = cells, ~closes
    for way in range(4):
        closes &= is_part[at] & (site.tiles[at] >> way & 1 == 1)
        at, is_stroked = at + site.steps[way], is_stroked | site.is_stroked[at]
    site.place("junction-middle", cells[closes & ~is_stroked])
    site.squares = cells[closes & is_stroked]
