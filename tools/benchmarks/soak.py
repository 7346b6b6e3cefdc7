"""A day and a night on the classic map, crowded and with reckless drivers."""

import resource
from collections import Counter

from roadsim.mapfile.reader import load_city
from roadsim.sim.events import EventKind
from roadsim.sim.world import World
from tests.sim.stage import Watch

HOURS = 24
HOURS_A_ROW = 6


def main():
    world = World(load_city("classic"), cars=150, police=2, reckless=0.1)
    watch = Watch(world, contact_allowed=True)
    print("| Hours | Mean speed | Longest stop | Crashes | Cars | Peak memory |")
    for hour in range(0, HOURS, HOURS_A_ROW):
        speeds, kinds, watch.longest_stop_s = Counter(), Counter(), 0.0
        for _ in range(HOURS_A_ROW * 60):
            watch.run(60)
            speeds.update(total=float(abs(world.cars["speed"]).mean()), samples=1)
            kinds.update(event.kind for event in watch.events)
            watch.events.clear()
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"| {hour} to {hour + HOURS_A_ROW} | {speeds['total'] / speeds['samples']:.2f} m/s"
            f" | {watch.longest_stop_s:.0f} s | {kinds[EventKind.CRASH]} | {world.car_count}"
            f" | {peak_mb:.0f} MB |",
            flush=True,
        )
