"""Packing a whole world, and unpacking one."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.sim.demand.population import Population
from roadsim.sim.demand.travel import Travel
from roadsim.sim.duty import Duty, Task
from roadsim.sim.limits import MAX_CARS, MAX_POLICE
from roadsim.sim.police.force import Police
from roadsim.sim.snapshot.arrays import Snapshot, require, take
from roadsim.sim.snapshot.lasting import pack_cars, unpack_cars
from roadsim.sim.snapshot.travel import pack_travel, unpack_travel
from roadsim.sim.snapshot.working import has_work, unpack_work
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.vehicles import Role

_SUSPECT, _HAILS, _AVOIDS, _TARGET, _TASK = range(5)
MOST_ROWS: Final = 2 * MAX_CARS + MAX_POLICE


def pack_lasting(
    fleet: Fleet, police: Police, population: Population, travel: Travel, seed: int, steps: int
) -> Snapshot:
    tally = fleet.traffic.tally[0]
    return {
        "world.counts": np.array([seed, steps, tally.next_id, population.wanted], np.int64),
        "world.measures": np.array([population.reckless, tally.driven_m, tally.driven_s]),
        "police.units": np.array(police.units, np.int64),
        "police.fugitives": np.array(police.getaways.at_large, np.int64),
        "police.duties": pack_duties(police.duties),
        **pack_cars(fleet),
        **pack_travel(fleet, travel),
    }


def unpack(
    snapshot: Snapshot, fleet: Fleet, police: Police, population: Population, travel: Travel
) -> tuple[int, int]:
    """Fill the parts of an empty world, and return its seed and its count of steps."""
    counts, ids = take(snapshot, "world.counts", np.int64, 4), take(snapshot, "car.id", np.int32)
    reckless, driven_m, driven_s = take(snapshot, "world.measures", np.float64, 3).tolist()
    seed, steps, next_id, wanted = counts.tolist()
    require(counts.min() >= 0 and next_id < 2**30 and steps < 2**48, "counts")
    require(0 <= reckless <= 1 and wanted <= MAX_CARS and len(ids) <= MOST_ROWS, "number of cars")
    require(len(np.unique(ids)) == len(ids) and ((ids > 0) & (ids < next_id)).all(), "car.id")
    is_exact = has_work(snapshot, fleet)
    unpack_cars(snapshot, fleet, find_lanes=not is_exact)
    tally = fleet.traffic.tally[0]
    tally.next_id, population.wanted, population.reckless = max(next_id, 1), wanted, reckless
    tally.driven_m, tally.driven_s = driven_m, driven_s

    police.units = take(snapshot, "police.units", np.int64).tolist()
    police.getaways.at_large = take(snapshot, "police.fugitives", np.int64).tolist()
    duties = read_duties(snapshot)
    force = sorted(ids[snapshot["car.role"] == Role.POLICE].tolist())
    require(sorted(filter(None, police.units)) == force, "police force")
    require(len(police.units) <= MAX_POLICE and {*duties} <= {*force}, "orders")
    require(all(fleet.city.is_road(t) for duty in duties.values() for t in duty.targets), "targets")
    if is_exact:
        unpack_work(snapshot, fleet)
        police.duties.update(duties)
        police.towing.find_trucks()
    unpack_travel(snapshot, fleet, travel, steps, is_exact)
    if not is_exact:
        police.resume(duties)
        fleet.sort_by_place()
    return seed, steps


def pack_duties(duties: dict[int, Duty]) -> NDArray[np.int64]:
    """Four numbers for each fact: the car, the kind of fact, and two values."""
    facts = []
    for car, duty in sorted(duties.items()):
        facts += [(car, _SUSPECT, duty.suspect, 0), (car, _HAILS, duty.hails, 0)]
        facts += [(car, _AVOIDS, wreck, 0) for wreck in duty.avoids]
        facts += [(car, _TARGET, x, y) for x, y in duty.targets]
        facts += [(car, _TASK, duty.task, duty.is_there)] * (duty.task != Task.RESPOND)
    return np.array(facts, np.int64).ravel()


def read_duties(snapshot: Snapshot) -> dict[int, Duty]:
    flat = take(snapshot, "police.duties", np.int64)
    require(len(flat) % 4 == 0 and ((flat >= 0) & (flat < 2**31)).all(), "police.duties")
    facts: dict[int, list[list[tuple[int, int]]]] = {}
    for car, kind, first, second in flat.reshape(-1, 4).tolist():
        require(kind < _TASK or (kind == _TASK and first <= max(Task)), "police.duties")
        facts.setdefault(car, [[], [], [], [], []])[kind].append((first, second))
    duties = {}
    for car, (suspect, hails, avoids, targets, tasks) in facts.items():
        require(len(suspect) == len(hails) == 1 and (targets or suspect[0][0]), "orders")
        wrecks = tuple(wreck for wreck, _ in avoids)
        task, is_there = tasks[0] if tasks and targets else (Task.RESPOND, False)
        duties[car] = Duty(
            tuple(targets), suspect[0][0], wrecks, hails[0][0], Task(task), bool(is_there)
        )
    return duties
