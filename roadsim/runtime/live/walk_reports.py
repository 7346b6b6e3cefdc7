"""What an onlooker is told of one person, who may be on foot or on a bus."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.sim.frame import Frame
from roadsim.sim.walks import Walk

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation

_AT_STOP_M: Final = 20.0


class WalkReport(NamedTuple):
    person: int
    walk: Walk | None = None  # unless it is over, or has yet to begin
    way_m: NDArray[np.float64] | None = None  # points (x, y) that lie ahead on foot
    bus: int | None = None  # the id of the one that carries the person


def report_on_walk(world: Simulation, person: int, former: WalkReport | None) -> WalkReport:
    walks = world.open_walks()
    for walk in walks[walks["person"] == person]:
        way_m, is_known = world.way_of_person(person), former and former.person == person
        bus = _boarded(world.frame, walk, former) if way_m is None and former and is_known else None
        return WalkReport(person, walk, way_m, bus)
    return WalkReport(person)


def _boarded(frame: Frame, walk: Walk, former: WalkReport) -> int | None:
    """The bus of the walk's line that stands where the way on foot has ended."""
    if former.way_m is None:
        return former.bus
    buses = frame.cars[frame.cars["line"] == walk.bus]
    away_m = np.hypot(buses["x"] - former.way_m[-1, 0], buses["y"] - former.way_m[-1, 1])
    return int(buses["id"][away_m.argmin()]) if (away_m < _AT_STOP_M).any() else None
