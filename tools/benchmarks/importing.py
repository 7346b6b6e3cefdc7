"""Importing a dense town of 3 by 3 km, whole and cropped out of a much larger file."""

import cmath
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import osmium

from tests.mapfile.osm.sketch import Sketch, box, degrees, rectangle

ACROSS_M = 3000
BLOCKS = 38
FAR_BUILDINGS = 1_000_000


def corner(column, row):
    """A square grid in the west, that grows ever more crooked toward the east."""
    point = complex(column, row) * ACROSS_M / BLOCKS
    sway = complex(math.sin(point.imag / 210), math.sin(point.real / 170))
    return point + 110 * sway * (column / BLOCKS) ** 2


def dense_town():
    sketch, rng, places = Sketch(), Random(1), range(BLOCKS + 1)

    def halves(line):
        return (-0.06, 0.06) if line % 8 == 4 else (0,)

    stops = [place + half for place in places for half in halves(place)]
    for line in stops:
        number, is_dual = round(line), line != round(line)
        is_one_way = is_dual or number % 4 in (1, 3)
        is_forward = line < number if is_dual else number % 4 == 1
        tags = {
            "highway": "primary" if is_dual else "residential",
            "oneway": "yes" * is_one_way or "no",
        }
        order = 1 if is_forward else -1
        sketch.street(*[corner(at, line) for at in stops][::order], name=f"Street {number}", **tags)
        sketch.street(
            *[corner(line, at) for at in stops][::-order], name=f"Avenue {number}", **tags
        )
    for column in places[:-1]:
        for row in places[:-1]:
            if row % 4 == column % 4 == 2:
                sketch.node(corner(column, row), highway="traffic_signals")
            for plot in range(16):
                middle = corner(column + 0.2 + 0.2 * (plot % 4), row + 0.2 + 0.2 * (plot // 4))
                kind = rng.choice(["house", "yes", "yes", "apartments", "retail", "office"])
                sketch.way(*rectangle(middle, rng.uniform(9, 15)), building=kind)
    for side in (1, -1):
        line = [300j + cmath.rect(3300 * at / 20, 0.6) - 8j * side for at in range(1, 20)]
        ramps = [corner(0, 4 - 0.06 * side), *line, corner(BLOCKS, 28 - 0.06 * side)]
        sketch.street(*ramps[::side], highway="motorway", bridge="yes")
    sketch.way(*(corner(at, 10.5) for at in places), waterway="river")
    sketch.way(-500 - 150j, 3500 - 150j, natural="coastline")
    return sketch


def write_pbf(path, sketch, far_buildings):
    """The town, and that many buildings to the north of it."""
    town = osmium.io.FileBuffer(sketch.xml().encode(), "osm")
    first = len(sketch.nodes) + 1
    with osmium.SimpleWriter(path) as writer:
        for node in osmium.FileProcessor(town, osmium.osm.NODE):
            writer.add(node)
        for at in range(4 * far_buildings):
            place = degrees(rectangle(complex(at // 4 % 1000, at // 4000 + 200) * 30, 12)[at % 4])
            writer.add_node(
                osmium.osm.mutable.Node(id=first + at, location=(place.real, place.imag))
            )
        for way in osmium.FileProcessor(town, osmium.osm.WAY):
            writer.add(way)
        for at in range(far_buildings):
            nodes = [first + 4 * at + each for each in (0, 1, 2, 3, 0)]
            writer.add_way(
                osmium.osm.mutable.Way(id=first + at, nodes=nodes, tags={"building": "yes"})
            )


def measure(title, data, *flags):
    """The whole command. A child's own count of its memory would start from this process's."""
    command = [sys.executable, "-m", "roadsim", "import", data, "-o", data.with_suffix(".map")]
    began, peak_kb = time.perf_counter(), 0
    with subprocess.Popen([*command, "--json", "--force", *flags], stdout=subprocess.PIPE) as child:
        while child.poll() is None:
            status = Path(f"/proc/{child.pid}/status").read_text()
            peak_kb = max([peak_kb, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
            time.sleep(0.05)
        street_km = json.load(child.stdout)["street_km"]
    wall_s = time.perf_counter() - began
    print(f"| {title} | {street_km:.0f} km | {wall_s:.1f} s | {peak_kb / 1024:.0f} MB |")


def main():
    print("| Import | Streets | Time | Peak memory |")
    with tempfile.TemporaryDirectory() as scratch:
        town, region = Path(scratch, "town.osm.pbf"), Path(scratch, "region.osm.pbf")
        write_pbf(town, dense_town(), 0)
        write_pbf(region, dense_town(), FAR_BUILDINGS)
        os.environ["ROADSIM_CACHE"] = scratch
        measure("The first, which compiles", town)
        measure("Later ones", town)
        crop = f"--box={box(-200 - 200j, (ACROSS_M + 200) * (1 + 1j))}"
        measure(f"Cropped from among {FAR_BUILDINGS:,} more buildings", region, crop)
