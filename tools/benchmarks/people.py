"""What a person costs beside a car in the same town, and 100,000 people against real time."""

import resource
import time
from dataclasses import replace
from typing import NamedTuple

from roadsim.mapfile.bundled import DEFAULT_MAP
from roadsim.mapfile.generators import generate
from roadsim.mapfile.reader import load_city
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.warm_up import warm_up
from roadsim.sim.world import Simulation
from tools.benchmarks.grids import apart, grid

# The town, its trips and walks an hour, and the simulated seconds that are timed.
TOWNS = {
    "Wrenmouth": (load_city, (DEFAULT_MAP,), 5800, 5800, 600),
    "A grid of 22 by 22 junctions": (grid, (22,), 12_000, 12_000, 200),
}
FILLING_S = 900
TURNS = 3  # of each, taken alternately. The best counts, since a busy machine only adds time
LOOKING_S = 10  # between counts of the people, which are not timed
MANY = 100_000
CROWDED_CITY = ("city", 512, 512), 1_000_000, 60  # likewise, with the trips and buses that it has


class Cost(NamedTuple):
    """Of one simulated second."""

    wall_s: float
    cars: float
    people: float


def cost_of(world, seconds):
    wall_s, driven_s, walked_s = 0.0, world.car_seconds, 0
    for _ in range(seconds // LOOKING_S):
        began = time.perf_counter()
        world.step(LOOKING_S * STEPS_PER_S)
        wall_s += time.perf_counter() - began
        walked_s += LOOKING_S * len(world.people)
    return Cost(wall_s / seconds, (world.car_seconds - driven_s) / seconds, walked_s / seconds)


def costs_in(city, trips, walks, seconds):
    """With cars alone, with people alone, and with both. Demand is steady, and no bus runs."""
    steady = replace(city.settings, flows=(), walks=(), buses=(), clock_s=None, head_start_s=0.0)
    city, worlds = replace(city, settings=steady), []
    for own_trips, own_walks in ((trips, 0), (0, walks), (trips, walks)):
        worlds.append(Simulation(city, 0, 0, 0, trips=own_trips, walks=own_walks))
        worlds[-1].pool.threads = 1
        worlds[-1].step(FILLING_S * STEPS_PER_S)
    turns = [[cost_of(world, seconds) for world in worlds] for _ in range(TURNS)]
    return [
        min(own, key=lambda cost: cost.wall_s / (cost.cars + cost.people))
        for own in zip(*turns, strict=True)
    ]


def crowd(shape, walks, seconds, people):
    """The cost once so many are on foot, and peak megabytes."""
    warm_up()
    world = Simulation(generate(*shape), police=0, walks=walks)
    while len(world.people) < people:
        assert world.time_s < 3600, "too few walks fall due"
        world.step(LOOKING_S * STEPS_PER_S)
    return cost_of(world, seconds), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main():
    warm_up()
    print(
        "| Town | Cars | People | A car-second | A person-second, alone | Among cars | Of a car |"
    )
    for name, (make_city, shape, *demand) in TOWNS.items():
        cars, people, both = costs_in(make_city(*shape), *demand)
        car_s, alone_s = cars.wall_s / cars.cars, people.wall_s / people.people
        # All that the cars would not have cost anyway is put down to the people.
        among_s = (both.wall_s - car_s * both.cars) / both.people
        print(
            f"| {name} | {both.cars:,.0f} | {both.people:,.0f} | {car_s * 1e6:.2f} µs"
            f" | {alone_s * 1e6:.2f} µs | {among_s * 1e6:.2f} µs | {among_s / car_s:.2f} |",
            flush=True,
        )
    cost, peak_mb = apart(crowd, *CROWDED_CITY, MANY)
    print(
        f"{cost.people:,.0f} people and {cost.cars:,.0f} vehicles:"
        f" {1 / cost.wall_s:.1f} times real time, {peak_mb:.0f} MB"
    )
