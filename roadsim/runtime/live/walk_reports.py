"""What an onlooker is told of one person, who may be on foot or on a bus."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.sim.walks import Walk

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation


class WalkReport(NamedTuple):
    person: int
    walk: Walk | None = None  # unless it is over, or has yet to begin
    way_m: NDArray[np.float64] | None = None  # points (x, y) that lie ahead on foot
    bus: int | None = None  # the id of the one that carries the person


def report_on_walk(world: Simulation, person: int) -> WalkReport:
    walks = world.open_walks()
    for walk in walks[walks["person"] == person]:
        return WalkReport(person, walk, world.way_of_person(person), world.bus_of_person(person))
    return WalkReport(person)
