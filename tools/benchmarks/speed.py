"""Car updates a second, beside SUMO and from 10,000 cars to a million."""

import importlib.util
import resource
import time
from collections import Counter

from roadsim.base.processes import usable_cores
from roadsim.mapfile.generators import generate
from roadsim.sim import running, step
from roadsim.sim import world as simulation
from roadsim.sim.clock import STEP_S
from roadsim.sim.warm_up import warm_up
from tools.benchmarks import sumo
from tools.benchmarks.grids import apart, for_cars_alone, grid

# Junctions a side, cars, and simulated seconds to time. The density is the same throughout.
GRIDS = ((70, 10_000, 200), (220, 100_000, 30))
PHASES = ("survey", "drive", "grant_junctions", "advance_maneuvers", "move", "find_contact")
# The city, trips an hour, and the simulated seconds that it fills for and that are timed.
BUSY_GRID = (grid, (70,), 80_000, 300, 300)
BUSY_CITY = (generate, ("city", 1280, 1280), 1_600_000, 300, 60)


def measure(make_city, shape, cars, seconds, threads):
    """Updates a second, seconds to load, and peak megabytes."""
    warm_up()
    began = time.perf_counter()
    world = simulation.Simulation(for_cars_alone(make_city(*shape)), cars, police=0, trips=0)
    loading_s = time.perf_counter() - began
    assert world.car_count == cars
    world.pool.threads = threads
    world.step(round(min(seconds, 10) / STEP_S))
    steps, began = round(seconds / STEP_S), time.perf_counter()
    world.step(steps)
    rate = cars * steps / (time.perf_counter() - began)
    return rate, loading_s, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure_trips(make_city, shape, per_hour, filling_s, seconds):
    """Updates a second, the mean number of cars, and peak megabytes."""
    warm_up()
    city = for_cars_alone(make_city(*shape))
    world = simulation.Simulation(city, cars=0, police=0, trips=per_hour)
    world.step(round(filling_s / STEP_S))
    before_s, began = world.car_seconds, time.perf_counter()
    world.step(round(seconds / STEP_S))
    wall_s, driven_s = time.perf_counter() - began, world.car_seconds - before_s
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return driven_s / STEP_S / wall_s, driven_s / seconds, peak_mb


def phase_shares():
    """The list of phases runs as Python here, so that each can be timed."""
    spent_s = Counter()

    def timed(name, phase):
        def run(*arguments):
            began = time.perf_counter()
            phase(*arguments)
            spent_s[name] += time.perf_counter() - began

        return run

    world = simulation.Simulation(grid(70), 10_000, police=0)
    world.pool.threads = 1
    world.step(600)
    running.run_steps = step.run_steps.py_func
    for name in PHASES:
        setattr(step, name, timed(name, getattr(step, name)))
    timed("all", world.step)(1200)
    total_s = spent_s.pop("all")
    spent_s["the rest"] = total_s - spent_s.total()
    return {name: part_s / total_s for name, part_s in spent_s.items()}


def main():
    cores = usable_cores()
    cases = [(grid, (junctions,), cars, seconds) for junctions, cars, seconds in GRIDS]
    cases.append((generate, ("city", 3072, 3072), 1_000_000, 5))
    print(f"| Cars | Updates a second, 1 thread | {cores} threads | Loading | Peak memory |")
    rates = {}
    for case in cases:
        alone, _, _ = apart(measure, *case, 1)
        together, loading_s, peak_mb = apart(measure, *case, cores)
        rates[case[2]] = together
        print(
            f"| {case[2]:,} | {alone / 1e6:.1f} M | {together / 1e6:.1f} M"
            f" | {loading_s:.1f} s | {peak_mb:.0f} MB |",
            flush=True,
        )
    for name, case in ("grid", BUSY_GRID), ("city", BUSY_CITY):
        rate, cars, peak_mb = apart(measure_trips, *case)
        print(
            f"Trips in the {name}: {cars:,.0f} cars, {rate / 1e6:.1f} M updates a second,"
            f" {rates[10_000] / rate:.1f} times the cost of wandering,"
            f" {rate * STEP_S / cars:.1f} times real time, {peak_mb:.0f} MB",
            flush=True,
        )
    shares = apart(phase_shares)
    print(", ".join(f"{name} {share:.0%}" for name, share in shares.items()))
    if importlib.util.find_spec("libsumo"):
        theirs = max(apart(sumo.updates_per_s, 70, 10_000, n) for n in {1, cores})
        print(f"SUMO: {theirs:,.0f}, so ours is {rates[10_000] / theirs:.0f} times that")
