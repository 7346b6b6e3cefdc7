"""How the traffic compares with published figures."""

import numpy as np

from roadsim.mapfile.reader import load_city
from roadsim.sim.clock import DECISION_S, STEP_S
from roadsim.sim.events import EventKind
from roadsim.sim.world import World
from tests.sim.experiments import (
    cornerless_ring_run,
    discharge_times_s,
    ring_run,
    saturation_headway_s,
    steady_gap_m,
    wave_kmh,
)
from tools.benchmarks.plots import panels

SEEDS = range(1, 11)


def following(axes):
    speeds = np.arange(1.0, 13.5, 1.0)
    measured, expected = np.transpose([steady_gap_m(speed) for speed in speeds])
    print(f"Following: at most {np.abs(measured / expected - 1).max():.2%} off the equilibrium")
    axes.plot(speeds * 3.6, expected, "k-", linewidth=1, label="The model's equilibrium")
    axes.plot(speeds * 3.6, measured, "o", label="Measured")
    axes.set(xlabel="Speed, km/h", ylabel="Gap, m", title="Steady following")
    axes.legend()


def discharge(axes):
    runs = [discharge_times_s(seed=seed) for seed in SEEDS]
    headways = [saturation_headway_s(times) for times in runs]
    print(
        f"Discharge: {np.mean(headways):.2f} s a car ({min(headways):.2f} to {max(headways):.2f})"
    )
    axes.axhspan(1.8, 2.4, color="0.9", label="Published range")
    axes.plot(range(2, len(runs[0]) + 1), np.diff(runs).mean(axis=0), "o-", label="Measured")
    axes.set(xlabel="Place in the queue", ylabel="Seconds after the car ahead", ylim=(0, 3.5))
    axes.set(title="Leaving a green light")
    axes.legend(loc="lower right")


def phantom_jam():
    for name, run in (("with corners", ring_run), ("without", cornerless_ring_run)):
        waves = [wave_kmh(*run(seed=seed)) for seed in SEEDS]
        print(f"Wave {name}: {np.mean(waves):.1f} km/h ({min(waves):.1f} to {max(waves):.1f})")
    with panels("traffic-phantom-jam", 2) as pair:
        for axes, cars in zip(pair, (22, 10), strict=True):
            places, speeds, length_m = ring_run(cars, seconds=150)
            times = np.arange(len(places))[:, None] * DECISION_S + 0 * places
            dots = axes.scatter(times, places, 0.4, speeds * 3.6, vmin=0, vmax=30)
            axes.set(xlabel="Seconds", ylabel="Meters round the ring", title=f"{cars} cars")
            print(f"{cars} cars on {length_m:.0f} m: slowest {speeds[-200:].min() * 3.6:.0f} km/h")
        pair[1].figure.colorbar(dots, label="km/h")


def crash_rate():
    world, hours = World(load_city("harbor")), 3
    world.step(round(hours * 3600 / STEP_S))
    times = [event.time_s for event in world.take_events() if event.kind == EventKind.CRASH]
    crashes = 1 + np.count_nonzero(np.diff(times) > 3)  # a pile-up counts once
    print(f"Default city: a crash every {hours * 3600 / crashes:.0f} s, over {hours} hours")


def main():
    with panels("traffic-following", 2) as (left, right):
        following(left)
        discharge(right)
    phantom_jam()
    crash_rate()
