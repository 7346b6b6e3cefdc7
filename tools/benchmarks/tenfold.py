"""CPU time and memory with the usual lanes, stages, walks, bus lines and counts, and ten times."""

import resource
import time
from pathlib import Path
from random import Random

from roadsim.experiments.calibration.calibrating import calibrate
from roadsim.experiments.calibration.table import Row
from roadsim.mapfile.reader import parse_map
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.warm_up import warm_up
from roadsim.sim.world import Simulation
from tools.benchmarks.grids import apart, grid_text

JUNCTIONS, BLOCK_TILES = 22, 10
TRIPS = 4000  # an hour
USUAL = {"lanes": 40, "stages": 40, "walks": 2000, "buses": 3}
USUAL_COUNTS = 40
STOPS = 12
FILLING_S, TIMED_S = 900, 300

_INNER = range(BLOCK_TILES, (JUNCTIONS - 1) * BLOCK_TILES, BLOCK_TILES)
CROSSROADS = Random(1).sample([(x, y) for x in _INNER for y in _INNER], len(_INNER) ** 2)
APPROACHES = [(x - BLOCK_TILES // 2, y) for x, y in CROSSROADS]  # from the west


def town(lanes, stages, walks, buses):
    lines = [f"trips: {TRIPS}", f"walks: {walks}", "police: 0", "reckless: 0"]
    lines += (f"lanes {x},{y} east: left | straight right" for x, y in APPROACHES[:lanes])
    lines += (
        f"junction {x},{y}: lights east-west left, east-west, north-south, walk"
        for x, y in CROSSROADS[:stages]
    )
    for nth in range(buses):
        row, shift = _INNER[7 * nth % len(_INNER)], nth // len(_INNER)
        stops = " ".join(f"{x - 3 - 3 * shift},{row}" for x in _INNER[4 : 4 + STOPS])
        lines.append(f"bus {nth}: {stops} every 3 min")
    return "\n".join([*lines, grid_text(JUNCTIONS, BLOCK_TILES)])


def timed(work):
    began_s = time.process_time()
    return work(), time.process_time() - began_s


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def running(amounts):
    """The second loading is timed, since the first also loads compiled code and libraries."""

    def load():
        reading = parse_map(town(**amounts))
        assert not reading.warnings
        return Simulation(reading.city)

    warm_up()
    load()
    world, load_s = timed(load)
    world.pool.threads = 1
    world.step(FILLING_S * STEPS_PER_S)
    second_s = timed(lambda: world.step(TIMED_S * STEPS_PER_S))[1] / TIMED_S
    return (
        f"{load_s:.2f} s | {1000 * second_s:.1f} ms | {world.car_count:,} | {len(world.people):,}"
        f" | {peak_mb():.0f} MB"
    )


def fitting(counts):
    warm_up()
    city, dice = parse_map(town(**USUAL)).city, Random(1)
    rows = [Row(2, tile, "east", dice.uniform(20, 60)) for tile in APPROACHES[:counts]]
    fit_s = timed(lambda: calibrate(city, rows, Path("counts.csv")))[1]
    return f"{fit_s:.0f} s, {peak_mb():.0f} MB"


def main():
    print("| Town | Loading | A simulated second | Vehicles | People | Peak memory |")
    print(f"| {USUAL} | {apart(running, USUAL)} |", flush=True)
    for name, amount in USUAL.items():
        figures = apart(running, USUAL | {name: 10 * amount})
        print(f"| {10 * amount:,} {name} | {figures} |", flush=True)
    for counts in (USUAL_COUNTS, 10 * USUAL_COUNTS):
        print(f"Fitting {counts} counts: {apart(fitting, counts)}", flush=True)
