"""A world's state as plain arrays, and checking such arrays before compiled code sees them."""

from __future__ import annotations

import hashlib
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.errors import RoadsimError
from roadsim.mapfile.city import City
from roadsim.mapfile.grid import TILE_M
from roadsim.network.lanes import MAX_LEGS
from roadsim.sim.drivers import TRAITS
from roadsim.sim.fleet import Fleet
from roadsim.sim.limits import MAX_CARS, MAX_POLICE
from roadsim.sim.police import Duty, Police
from roadsim.sim.population import Population
from roadsim.sim.records import CAR, NOBODY, SIGNAL, Maneuver, Reason, Table
from roadsim.sim.vehicles import LONGEST_M, MODELS, PAINTS, Activity, Role

Snapshot = dict[str, NDArray[Any]]

DERIVED: Final = ("next", "blocker")  # rows, which are found anew before they are read
_SUSPECT, _APPROACHES, _AVOIDS, _TARGET = range(4)


def pack(fleet: Fleet, police: Police, population: Population, seed: int, steps: int) -> Snapshot:
    scene, tally = fleet.scene, fleet.scene.tally[0]
    counts = seed, steps, fleet.next_id, population.wanted, tally.spent
    return {
        "world.counts": np.array(counts, np.int64),
        "world.measures": np.array([population.reckless, tally.driven_m, tally.driven_s]),
        "police.units": np.array(police.units, np.int64),
        "police.fugitives": np.array(police.fugitives, np.int64),
        "police.duties": pack_duties(police.duties),
        **columns("car", scene.cars),
        **columns("signal", scene.signals),
    }


def unpack(
    snapshot: Snapshot, city: City, fleet: Fleet, police: Police, population: Population
) -> tuple[int, int]:
    """Fill the parts of an empty world, and return its seed and its count of steps."""
    counts = take(snapshot, "world.counts", np.int64, 5)
    reckless, driven_m, driven_s = take(snapshot, "world.measures", np.float64, 3).tolist()
    seed, steps, next_id, wanted, spent = counts.tolist()
    require(counts.min() >= 0 and next_id < 2**30 and steps < 2**48, "counts")
    require(0 <= reckless <= 1 and wanted <= MAX_CARS, "number of cars")
    fleet.add(read_cars(snapshot, city, next_id))
    fleet.next_id, population.wanted, population.reckless = max(next_id, 1), wanted, reckless
    tally = fleet.scene.tally[0]
    tally.driven_m, tally.driven_s, tally.spent = driven_m, driven_s, spent

    signals = read_table(snapshot, "signal", SIGNAL, len(fleet.scene.signals))
    same_places = (signals[["x", "y"]] == fleet.scene.signals[["x", "y"]]).all()
    require(same_places and (signals["axis"] < 2).all(), "traffic lights")
    fleet.scene.signals[:] = signals

    police.units = take(snapshot, "police.units", np.int64).tolist()
    police.fugitives = take(snapshot, "police.fugitives", np.int64).tolist()
    police.duties = read_duties(snapshot, city)
    force = sorted(fleet.cars["id"][fleet.cars["role"] == Role.POLICE].tolist())
    require(sorted(filter(None, police.units)) == force, "police force")
    require(len(police.units) <= MAX_POLICE and {*police.duties} <= {*force}, "orders")
    return seed, steps


def digest(snapshot: Snapshot) -> str:
    """Field by field, since records have padding."""
    state = hashlib.sha256()
    for name, values in sorted(snapshot.items()):
        state.update(f"{name}{values.shape}".encode())
        state.update(np.ascontiguousarray(values).data)
    return state.hexdigest()[:32]


def columns(prefix: str, table: Table) -> Snapshot:
    names = (name for name in table.dtype.names or () if name not in DERIVED)
    return {f"{prefix}.{name}": table[name].copy() for name in names}


def require(holds: object, what: str) -> None:
    if not holds:
        raise RoadsimError(f"its {what} cannot be right. Use an earlier copy of this save.")


def take(snapshot: Snapshot, name: str, dtype: Any, length: int | None = None) -> NDArray[Any]:
    values = snapshot.get(name, np.zeros(()))
    fits = values.ndim == 1 and values.dtype == dtype and length in (None, len(values))
    require(fits and np.isfinite(values).all(), name)
    return values


def read_table(snapshot: Snapshot, prefix: str, dtype: np.dtype[Any], length: int) -> Table:
    table = np.zeros(length, dtype)
    for name in dtype.names or ():
        if name in DERIVED:
            table[name] = NOBODY
        else:
            table[name] = take(snapshot, f"{prefix}.{name}", dtype[name], length)
    return table


def read_cars(snapshot: Snapshot, city: City, next_id: int) -> Table:
    count = len(take(snapshot, "car.id", np.int32))
    require(count <= 2 * MAX_CARS + MAX_POLICE, "number of cars")
    cars = read_table(snapshot, "car", CAR, count)
    width, height = city.width, city.height
    limits: dict[str, tuple[float, float]] = {
        name: (-1e3, 1e3) for name in CAR.names or () if CAR[name].kind == "f"
    }
    limits |= dict.fromkeys(TRAITS, (0.01, 200))
    limits |= {name: (-1, 1e18) for name in limits if name.endswith("_s") and name not in TRAITS}
    limits |= dict.fromkeys(("odometer_m", "switch_at_m", "end_at_m", "errand_s"), (-1e18, 1e18))
    limits |= dict.fromkeys(("gap_m", "shunted_m"), (-1e3, 1e18))
    limits |= dict.fromkeys(("speed", "forward_mps", "slip_mps"), (-200, 200))
    limits["spin"] = -10, 10
    limits |= dict.fromkeys(("cos", "sin", "curvature", "gear", "lock"), (-1.001, 1.001))
    limits |= dict.fromkeys(("planned", "granted", "gate", "berth"), (-1, MAX_LEGS))
    limits |= dict.fromkeys(("x", "last_x"), (-TILE_M, (width + 1) * TILE_M))
    limits |= dict.fromkeys(("y", "last_y"), (-TILE_M, (height + 1) * TILE_M))
    limits |= dict.fromkeys(("square_x", "box_left", "box_right"), (-1, width))
    limits |= dict.fromkeys(("square_y", "box_top", "box_bottom"), (-1, height))
    limits |= {
        "id": (1, next_id - 1),
        "tile_x": (0, width - 1),
        "tile_y": (0, height - 1),
        "entry": (0, 3),
        "turns": (0, 4**MAX_LEGS),
        "length": (1, LONGEST_M + 0.01),
        "width": (1, 3),
        "pedal_mps2": (-1e18, 20),
        "model": (0, len(MODELS) - 1),
        "paint": (0, PAINTS - 1),
        "role": (0, max(Role)),
        "activity": (0, max(Activity)),
        "maneuver": (0, max(Maneuver)),
        "reason": (0, max(Reason)),
        "refusal": (0, max(Reason)),
    }
    for name, (least, most) in limits.items():
        require(count == 0 or least <= cars[name].min() <= cars[name].max() <= most, f"car.{name}")
    boxes = cars["box_right"] - cars["box_left"], cars["box_bottom"] - cars["box_top"]
    require(np.max(boxes, initial=0) < 4, "car.box_right")
    require(len(np.unique(cars["id"])) == count, "car.id")
    require(city.arms[cars["tile_y"], cars["tile_x"]].all(), "car.tile_x")
    return cars


def pack_duties(duties: dict[int, Duty]) -> NDArray[np.int64]:
    """Four numbers for each fact: the car, the kind of fact, and two values."""
    facts = []
    for car, duty in sorted(duties.items()):
        facts += [(car, _SUSPECT, duty.suspect, 0), (car, _APPROACHES, duty.approaches, 0)]
        facts += [(car, _AVOIDS, wreck, 0) for wreck in duty.avoids]
        facts += [(car, _TARGET, x, y) for x, y in duty.targets]
    return np.array(facts, np.int64).ravel()


def read_duties(snapshot: Snapshot, city: City) -> dict[int, Duty]:
    flat = take(snapshot, "police.duties", np.int64)
    require(len(flat) % 4 == 0 and ((flat >= 0) & (flat < 2**31)).all(), "police.duties")
    facts: dict[int, list[list[tuple[int, int]]]] = {}
    for car, kind, first, second in flat.reshape(-1, 4).tolist():
        require(kind < _TARGET or (kind == _TARGET and city.is_road((first, second))), "targets")
        facts.setdefault(car, [[], [], [], []])[kind].append((first, second))
    duties = {}
    for car, (suspect, approaches, avoids, targets) in facts.items():
        require(len(suspect) == len(approaches) == 1 and (targets or suspect[0][0]), "orders")
        wrecks = tuple(wreck for wreck, _ in avoids)
        duties[car] = Duty(tuple(targets), suspect[0][0], wrecks, approaches[0][0])
    return duties
