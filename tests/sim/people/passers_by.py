"""Watching a world with people in it, by geometry alone."""

import numpy as np

from roadsim.city.grid import TILE_M
from roadsim.mapfile.reader import parse_city
from roadsim.sim.clock import DECISION_S, STEPS_PER_S
from roadsim.sim.trips import Outcome
from roadsim.sim.world import Simulation
from tests.sim.stage import Stage, Watch

PLAIN = "cars: 0\npolice: 0\nreckless: 0\nslow: 0\n"
PERSON_M = 0.15  # from a person's middle, which no vehicle may come within
RUNNING_MPS = 4.5


def typed(drawing, characters):
    rows = [list(row) for row in drawing.split("\n")]
    for (x, y), character in characters.items():
        rows[y][x] = character
    return "\n".join(map("".join, rows))


def street(length, buildings=None):
    """Along row 1, from one edge of the map to the other."""
    return typed("\n".join(["g" * length, "-" * length, "g" * length]), buildings or {})


def crossroads(arm, buildings=None):
    upright = ["g" * arm + "|" + "g" * arm] * arm
    return typed("\n".join([*upright, "-" * arm + "+" + "-" * arm, *upright]), buildings or {})


def world_of(settings, drawing, seed=1):
    return Simulation(parse_city(f"{PLAIN}{settings}\n\n{drawing}"), seed=seed)


def drained(world, most_s=3600):
    """The world, once every trip and walk that has fallen due has ended."""
    for _ in range(most_s // 10):
        if world.walks_ended == world.walks_due and world.trips_ended == world.trips_due:
            return world
        world.step(10 * STEPS_PER_S)
    raise AssertionError(f"{world.walk_counts} and {world.trip_counts} at {world.time_s} s")


def all_arrived(world):
    logs = drained(world).walk_log(), world.trip_log()
    return world.walks_due > 0 and all((log["outcome"] == Outcome.ARRIVED).all() for log in logs)


def mean_s(log):
    return float(np.mean(log["end_s"] - log["due_s"]))


def gaps_m(cars, people):
    """By vehicle and person: how far outside its sides or its ends."""
    away = people["x"] + 1j * people["y"] - (cars["x"] + 1j * cars["y"])[:, None]
    away = away * np.exp(-1j * cars["heading"])[:, None]
    ends_m = abs(away.real) - cars["length"][:, None] / 2
    return np.maximum(ends_m, abs(away.imag) - cars["width"][:, None] / 2)


def among(ids, others):
    """`np.isin`, which for so few would take most of a test's time."""
    return (ids[:, None] == others).any(1)


class PeopleWatch(Watch):
    """It also fails when a person jumps, or a vehicle touches one, be it a wreck."""

    _people = None

    def _inspect(self):
        super()._inspect()
        world, cars = self.world, self.world.cars
        people = world.people[np.argsort(world.people["id"])]
        for car, person in np.argwhere(gaps_m(cars, people) < PERSON_M):
            place = np.array([complex(people["x"][person], people["y"][person])])
            is_apart = cars["underneath"][car] != people["underneath"][person]
            assert is_apart and world.city.decks.cover(place, TILE_M / 2).any(), (
                f"car {cars['id'][car]} touches person {people['id'][person]} at {world.time_s} s"
            )
        if (last := self._people) is not None:
            was, now = (
                last[among(last["id"], people["id"])],
                people[among(people["id"], last["id"])],
            )
            moved_m = np.hypot(now["x"] - was["x"], now["y"] - was["y"])
            assert (moved_m <= RUNNING_MPS * DECISION_S).all(), f"a jump at {world.time_s} s"
        self._people = people

    @property
    def dead_stops(self):
        return self.world._traffic.crowd.register[0].dead_stops


class PeopleStage(PeopleWatch, Stage):
    pass
