"""A day and a night of the default city's trips, and of crowded wandering on the classic map."""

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


def soak(world):
    watch, times_ended = Watch(world, contact_allowed=True), np.zeros(10**6, np.uint8)
    print(world.city.name)
    print("| Hours | Mean speed | Longest stop | Crashes | Arrived | Peak memory |")
    for hour in range(0, HOURS, HOURS_A_ROW):
        speeds, kinds, watch.longest_stop_s = Counter(), Counter(), 0.0
        arrived = world.trip_counts.arrived
        for _ in range(HOURS_A_ROW * 60):
            watch.run(60)
            speeds.update(total=float(abs(world.cars["speed"]).mean()), samples=1)
            kinds.update(event.kind for event in watch.events)
            watch.events.clear()
            np.add.at(times_ended, world.take_ended_trips()["id"], 1)
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"| {hour} to {hour + HOURS_A_ROW} | {speeds['total'] / speeds['samples']:.2f} m/s"
            f" | {watch.longest_stop_s:.0f} s | {kinds[EventKind.CRASH]}"
            f" | {world.trip_counts.arrived - arrived:,} | {peak_mb:.0f} MB |",
            flush=True,
        )
    world.apply(SetDemand(0))
    watch.run(900)
    np.add.at(times_ended, world.take_ended_trips()["id"], 1)
    print(f"15 minutes after the last trip fell due: {world.trip_counts}")
    assert (times_ended[1 : world.trip_counts.due + 1] == 1).all(), "a trip is not accounted for"


def main():
    soak(Simulation(load_city(DEFAULT_MAP)))
    soak(Simulation(load_city("classic"), cars=150, police=2, reckless=0.1))
