"""The same trips on the same grid in roadsim, SUMO and UXsim, each until the last has arrived."""

import importlib.util
import random
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from roadsim.city.grid import TILE_M
from roadsim.city.settings import Settings
from roadsim.compiled.records import new_rows
from roadsim.sim.clock import STEP_S
from roadsim.sim.trips import Trip
from roadsim.sim.warm_up import warm_up
from roadsim.sim.world import Simulation
from tools.benchmarks import sumo
from tools.benchmarks.grids import BLOCK_M, BLOCK_TILES, apart, grid

JUNCTIONS = 30  # a side
TRIPS = 2500
DUE_S = 600  # within which all fall due
LONGEST_S = 3600


class Result(NamedTuple):
    arrived: int
    mean_trip_s: float  # from when each fell due
    simulated_s: float
    wall_s: float


def demand():
    """When each trip falls due, and its two streets, each as the junctions at its ends."""
    dice, inner = random.Random(1), range(1, JUNCTIONS - 1)
    streets = [
        ((x, y), (x + east, y + south))
        for x in inner
        for y in inner
        for east, south in ((1, 0), (0, 1), (-1, 0), (0, -1))
    ]
    return sorted((dice.uniform(0, DUE_S), *dice.sample(streets, 2)) for _ in range(TRIPS))


def building_on(street):
    """On its right, about half way along."""
    (x, y), (to_x, to_y) = street
    east, south = to_x - x, to_y - y
    return x * BLOCK_TILES + 2 * east - south, y * BLOCK_TILES + 2 * south + east


def in_roadsim():
    warm_up()
    world = Simulation(grid(JUNCTIONS), cars=0, police=0)
    trips, (due_s, starts, goals) = new_rows(Trip, TRIPS), zip(*demand(), strict=True)
    trips["due_s"] = due_s
    for end, streets in ("from", starts), ("to", goals):
        trips[f"{end}_x"], trips[f"{end}_y"] = zip(*map(building_on, streets), strict=True)
    world.follow_timetable(trips)
    began = time.perf_counter()
    while world.time_s < DUE_S or (world.car_count and world.time_s < LONGEST_S):
        world.step(round(1 / STEP_S))
    wall_s, counts = time.perf_counter() - began, world.trip_counts
    return Result(counts.arrived, counts.mean_trip_s, world.time_s, wall_s)


def in_sumo():
    import libsumo

    with tempfile.TemporaryDirectory() as folder:
        lights = "--default-junction-type=traffic_light --tls.default-type=actuated"
        lights += " --tls.min-dur=3 --tls.max-dur=20 --tls.yellow.time=3"
        net = sumo.write_grid(folder, JUNCTIONS, lights)
        edges = {
            tuple(
                tuple(round(meters / BLOCK_M) for meters in node.getCoord())
                for node in (edge.getFromNode(), edge.getToNode())
            ): edge.getID()
            for edge in net.getEdges()
        }
        lines = [
            f'<trip id="{number}" depart="{due_s:.2f}" departPos="{TILE_M * 1.5}"'
            f' arrivalPos="{TILE_M * 1.5}" from="{edges[_upright(a)]}" to="{edges[_upright(b)]}"/>'
            for number, (due_s, a, b) in enumerate(demand())
        ]
        log = Path(folder, "trips.xml")
        sumo.start(folder, lines, f"--tripinfo-output={log}", "--device.rerouting.period=20",
                   "--device.rerouting.probability=1")  # fmt: skip
        began, simulated_s = time.perf_counter(), 0
        while libsumo.simulation.getMinExpectedNumber() and simulated_s < LONGEST_S:
            simulated_s += 1
            libsumo.simulationStep(simulated_s)
        wall_s = time.perf_counter() - began
        libsumo.close()
        times_s = [
            float(trip.get("duration")) + float(trip.get("departDelay"))
            for trip in ElementTree.parse(log).getroot()
        ]
    return Result(len(times_s), sum(times_s) / len(times_s), simulated_s, wall_s)


def _upright(street):
    """SUMO's y points north."""
    return tuple((x, JUNCTIONS - 1 - y) for x, y in street)


def in_uxsim():
    """Its trips run between junctions: those at the ends of the two streets."""
    import uxsim

    world = uxsim.World(
        deltan=1, tmax=LONGEST_S, duo_update_time=300, random_seed=1, cpp=True,
        print_mode=0, save_mode=0, vehicle_logging_timestep_interval=-1,
    )  # fmt: skip
    places = [(x, y) for x in range(JUNCTIONS) for y in range(JUNCTIONS)]
    for x, y in places:
        world.addNode(str((x, y)), x * BLOCK_M, y * BLOCK_M, signal=[15, 15])
    for x, y in places:
        for end in (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1):
            if min(end) >= 0 and max(end) < JUNCTIONS:
                world.addLink(
                    f"{(x, y)}{end}", str((x, y)), str(end), BLOCK_M,
                    free_flow_speed=Settings.speed_limit_mps, signal_group=[int(end[0] == x)],
                )  # fmt: skip
    trips = [(due_s, a[1], b[1]) for due_s, a, b in demand() if a[1] != b[1]]
    cars = [world.addVehicle(str(start), str(goal), due_s) for due_s, start, goal in trips]
    simulated_s = wall_s = 0
    while simulated_s < LONGEST_S and any(car.state != "end" for car in cars):
        began, simulated_s = time.perf_counter(), simulated_s + 30
        world.exec_simulation(until_t=simulated_s)
        wall_s += time.perf_counter() - began
    times_s = [
        car.arrival_time * world.DELTAT - due_s
        for car, (due_s, _, _) in zip(cars, trips, strict=True)
        if car.state == "end"
    ]
    return Result(len(times_s), sum(times_s) / len(times_s), simulated_s, wall_s)


def main():
    print("| Program | Arrived | Mean trip | Simulated | Wall time | For a simulated second |")
    for name, run, module in (
        ("roadsim", in_roadsim, "roadsim"),
        ("SUMO", in_sumo, "libsumo"),
        ("UXsim", in_uxsim, "uxsim"),
    ):
        if importlib.util.find_spec(module):
            arrived, mean_s, simulated_s, wall_s = apart(run)
            print(
                f"| {name} | {arrived:,} | {mean_s:.0f} s | {simulated_s:,.0f} s | {wall_s:.1f} s"
                f" | {1000 * wall_s / simulated_s:.1f} ms |",
                flush=True,
            )
