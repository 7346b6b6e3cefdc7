"""The structured arrays that scripts are given: new ones, in plain types and words."""

from __future__ import annotations

from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import Tile
from roadsim.compiled.records import Table
from roadsim.runtime.logs import log_columns
from roadsim.sim.vehicles import MODELS, Activity
from roadsim.sim.walks import Doing

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation

_KINDS: Final = np.array([model.name for model in MODELS])
_STATES: Final = np.array([Activity(code).name.lower() for code in range(len(Activity))])
_DOINGS: Final = np.array([doing.name.lower() for doing in Doing])
_SHORTEST_PHASE_COLUMN: Final = 40  # characters


def cars_array(world: Simulation) -> NDArray[Any]:
    cars = world.cars
    measures = ("x", "y", "heading", "speed", "length", "width")
    return _array(
        id=cars["id"],
        kind=_KINDS[cars["model"]],
        state=_STATES[cars["activity"]],
        **{name: cars[name] for name in measures},
    )[np.argsort(cars["id"])]


def people_array(world: Simulation) -> NDArray[Any]:
    people = world.people
    return _array(
        id=people["id"],
        state=_DOINGS[people["doing"]],
        **{name: people[name] for name in ("x", "y", "heading", "speed")},
    )[np.argsort(people["id"])]


def log_array(log: Table) -> NDArray[Any]:
    return _array(**log_columns(log))


def lights_array(world: Simulation) -> NDArray[Any]:
    signals, queuing = world.signals, world.approaches().by_road
    stages = map(world.city.controls.stages_of, range(len(signals)))
    name_of = cache(attrgetter("name"))
    names = [name_of(own[stage]) for own, stage in zip(stages, signals["stage"], strict=True)]
    return _array(
        x=signals["x"],
        y=signals["y"],
        phase=_phases(names),
        amber=signals["amber"].astype(bool),
        elapsed_s=signals["elapsed_s"],
        east_west_queue=queuing[:, 0],
        north_south_queue=queuing[:, 1],
    )


def stages_array(world: Simulation, junction: Tile) -> NDArray[Any]:
    signal, controls = world.signal_at(junction), world.city.controls
    stages, plan = controls.stages_of(signal), controls.plans.get(signal)
    return _array(
        phase=_phases([stage.name for stage in stages]),
        green_s=np.array((plan and plan.greens_s) or [np.nan] * len(stages), float),
        queue=world.approaches().queuing[signal, : len(stages)],
    )


def _phases(names: list[str]) -> NDArray[np.str_]:
    return np.array(names, f"U{max([_SHORTEST_PHASE_COLUMN, *map(len, names)])}")


def _array(**columns: NDArray[Any]) -> NDArray[Any]:
    plain = {"i": int, "u": int, "f": float}
    types = [(name, plain.get(each.dtype.kind, each.dtype)) for name, each in columns.items()]
    array = np.empty(len(next(iter(columns.values()))), types)
    for name, column in columns.items():
        array[name] = column
    return array
