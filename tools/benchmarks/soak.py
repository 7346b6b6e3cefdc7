"""A day and a night of the default city, and of crowded wandering on the classic map."""

import resource
from collections import Counter

import numpy as np

from roadsim.mapfile.bundled import DEFAULT_MAP
from roadsim.mapfile.reader import load_city
from roadsim.sim.events import EventKind
from roadsim.sim.orders import SetDemand
from roadsim.sim.world import Simulation
from tests.sim.stage import Watch

HOURS = 24
HOURS_A_ROW = 6
DRAINING_MIN = 120  # at most


def soak(world):
    watch, ended = Watch(world, contact_allowed=True), {"trip": [], "walk": []}

    def run_a_minute():
        watch.run(60)
        ended["trip"].append(world.take_ended_trips()["id"].copy())
        ended["walk"].append(world.take_ended_walks()["id"].copy())

    print(world.city.name)
    print("| Hours | Mean speed | Longest stop | Crashes | Trips arrived | Walks | Peak memory |")
    for hour in range(0, HOURS, HOURS_A_ROW):
        speeds, kinds, watch.longest_stop_s = Counter(), Counter(), 0.0
        trips, walks = world.trip_counts.arrived, world.walk_counts.arrived
        for _ in range(HOURS_A_ROW * 60):
            run_a_minute()
            speeds.update(total=float(abs(world.cars["speed"]).mean()), samples=1)
            kinds.update(event.kind for event in watch.events)
            watch.events.clear()
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"| {hour} to {hour + HOURS_A_ROW} | {speeds['total'] / speeds['samples']:.2f} m/s"
            f" | {watch.longest_stop_s:.0f} s | {kinds[EventKind.CRASH]}"
            f" | {world.trip_counts.arrived - trips:,} | {world.walk_counts.arrived - walks:,}"
            f" | {peak_mb:.0f} MB |",
            flush=True,
        )
    world.apply(SetDemand(0))
    minutes = 0
    while minutes < DRAINING_MIN and len(world.open_trips()) + len(world.open_walks()):
        run_a_minute()
        minutes += 1
    print(f"{minutes} minutes after the last fell due:")
    for name, counts in (("trip", world.trip_counts), ("walk", world.walk_counts)):
        print(f"  {name}s: {counts._asdict()}")
        ids = np.sort(np.concatenate(ended[name]))
        assert np.array_equal(ids, np.arange(counts.due) + 1), f"a {name} is not accounted for"
    assert not len(world.people), "somebody is left in the street"


def main():
    soak(Simulation(load_city(DEFAULT_MAP)))
    soak(Simulation(load_city("classic"), cars=150, police=2, reckless=0.1))
