"""What people run: the trips of a town, here and in SUMO, and a comparison."""

import importlib.util
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

import roadsim
from roadsim.city.grid import TILE_M, beside
from roadsim.network.build import build_network
from roadsim.network.network import spans_in
from roadsim.sim.clock import DECISION_S, STEP_S
from roadsim.sim.demand.flows import Flows
from roadsim.sim.trips import Outcome
from roadsim.sim.warm_up import warm_up
from roadsim.sim.world import Simulation
from tools.benchmarks.grids import for_cars_alone

TOWN = "wrenmouth"
ENDS = "from_x", "from_y", "to_x", "to_y"
DUE_S = 1800  # for which trips fall due
LAST_S = 2400
TURNS = 5  # of each, taken alternately. The best counts, since a busy machine only adds time
SAME_STEP = f"--step-length={STEP_S}", f"--default.action-step-length={DECISION_S:g}"


def in_roadsim(city, trips):
    """The times of the trips that arrived, and the wall time."""
    began = time.perf_counter()
    world = Simulation(city, cars=0, police=0, reckless=0)
    world.follow_timetable(trips)
    world.step(round(LAST_S / STEP_S))
    log = world.trip_log()
    times_s = (log["end_s"] - log["due_s"])[log["outcome"] == Outcome.ARRIVED]
    return times_s, time.perf_counter() - began


def in_sumo(folder, *flags):
    log, began = Path(folder, "log.xml"), time.perf_counter()
    files = "-n", "town.net.xml", "-r", "trips.xml", "-a", "ends.xml", "--tripinfo-output", log
    run_tool(folder, "sumo", *files, f"--end={LAST_S}", "--ignore-route-errors", *flags)
    wall_s, trips = time.perf_counter() - began, ElementTree.parse(log).getroot()
    return [float(t.get("duration")) + float(t.get("departDelay")) for t in trips], wall_s


def run_tool(folder, name, *arguments):
    import sumo

    command = [Path(sumo.SUMO_HOME, "bin", name), *arguments, "--xml-validation=never"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def write_xml(folder, name, root, lines):
    Path(folder, name).write_text("\n".join([f"<{root}>", *lines, f"</{root}>"]))


def write_streets(folder, city):
    """Each road tile is a node, and SUMO joins them into streets and junctions by its own rules."""

    def node(tile, way):
        is_upper = city.upper_arms[tile[::-1]] >> way & 1
        return "{}_{}".format(*tile) + "_upper" * bool(is_upper)

    def limit_mps(tile):
        """Inside a junction, that of the street which leads there."""
        rows = network.spans["lane"][list(spans_in(network, *tile))]
        return network.lanes["limit_mps"][rows].max()

    network, nodes, edges = build_network(city), {}, []
    for y, x in np.argwhere(city.exits).tolist():
        for way in (way for way in range(4) if city.exits[y, x] >> way & 1):
            ends = (x, y), beside((x, y), way)
            nodes |= {node(tile, way): tile for tile in ends}
            is_one_way = not city.exits[ends[1][::-1]] >> (way ^ 2) & 1
            start, end = (node(tile, way) for tile in ends)
            edges.append(
                f'<edge id="{start}to{end}" from="{start}" to="{end}" numLanes="{1 + is_one_way}"'
                f' speed="{min(map(limit_mps, ends)):.1f}"/>'
            )
    lines = []
    for name, (x, y) in nodes.items():
        index = city.controls.index_of((x, y))
        kind = ' type="traffic_light"' * bool(index >= 0 and city.controls.signal[index] >= 0)
        x_m, y_m = np.subtract(city.middle_of((x, y)), TILE_M / 2)
        lines.append(f'<node id="{name}" x="{x_m}" y="{-y_m}"{kind}/>')
    write_xml(folder, "nodes.xml", "nodes", lines)
    write_xml(folder, "edges.xml", "edges", edges)
    flags = (
        "--geometry.remove --junctions.join --junctions.join-dist=13 --tls.default-type=actuated"
    )
    flags += " --offset.disable-normalization -n nodes.xml -e edges.xml -o town.net.xml"
    run_tool(folder, "netconvert", *flags.split())


def write_trips(folder, trips):
    """Each end is the street nearest to it, in whichever direction suits the driver."""
    import sumolib

    net, zones, lines = sumolib.net.readNet(str(Path(folder, "town.net.xml"))), {}, []

    def zone(x, y):
        if (x, y) not in zones:
            near = net.getNeighboringEdges(x * TILE_M, -y * TILE_M, 10 * TILE_M)
            least_m = min(away_m for _, away_m in near)
            zones[x, y] = " ".join(edge.getID() for edge, away_m in near if away_m < least_m + 5)
        return f"{x}_{y}"

    for number, (due_s, *ends) in enumerate(trips[["due_s", *ENDS]].tolist()):
        lines.append(
            f'<trip id="{number}" depart="{due_s:.2f}" fromTaz="{zone(*ends[:2])}"'
            f' toTaz="{zone(*ends[2:])}" departPos="random_free" arrivalPos="random"/>'
        )
    write_xml(folder, "trips.xml", "routes", lines)
    ends = [f'<taz id="{x}_{y}" edges="{edges}"/>' for (x, y), edges in zones.items()]
    write_xml(folder, "ends.xml", "additional", ends)


def comparison_s():
    began = time.perf_counter()
    command = sys.executable, "-m", "roadsim", "compare", TOWN, TOWN
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def main():
    warm_up()
    city = for_cars_alone(roadsim.load_map(TOWN))
    city = replace(city, settings=replace(city.settings, head_start_s=0.0))
    trips = Flows(city, None).timetable(1, DUE_S, 1.0, 0.0)
    with tempfile.TemporaryDirectory() as folder:
        runs = {"roadsim": lambda: in_roadsim(city, trips)}
        if importlib.util.find_spec("sumo"):
            write_streets(folder, city)
            write_trips(folder, trips)
            runs["SUMO, at the same step"] = lambda: in_sumo(folder, *SAME_STEP)
            runs["SUMO, at its default step of 1 s"] = lambda: in_sumo(folder)
        turns = [{name: run() for name, run in runs.items()} for _ in range(TURNS)]
    print(f"| Program | Arrived, of {len(trips):,} | Mean trip | Wall time | Times roadsim's |")
    walls_s = {name: min(turn[name][1] for turn in turns) for name in runs}
    for name, (times_s, _) in turns[0].items():
        print(
            f"| {name} | {len(times_s):,} | {np.mean(times_s):.0f} s | {walls_s[name]:.2f} s"
            f" | {walls_s[name] / walls_s['roadsim']:.1f} |"
        )
    print(f"roadsim compare {TOWN} {TOWN}: {min(comparison_s() for _ in range(TURNS)):.1f} s")
