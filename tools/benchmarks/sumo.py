"""Times SUMO on the same grid as ours, with the same following model, step and time to decide."""

import random
import subprocess
import tempfile
import time
from pathlib import Path

from roadsim.sim.clock import DECISION_S, STEP_S
from tools.benchmarks.grids import BLOCK_M

SPACING_M = 8
WARM_UP_S = 5.0
TIMED_STEPS = round(10 / STEP_S)


def write_grid(folder, junctions, flags=""):
    """Returns the network, too."""
    import sumo
    import sumolib

    roads, generator = Path(folder, "grid.net.xml"), Path(sumo.SUMO_HOME, "bin", "netgenerate")
    layout = f"--grid --grid.number={junctions} --grid.length={BLOCK_M} --no-turnarounds {flags}"
    subprocess.run([generator, *layout.split(), "-o", roads], check=True, capture_output=True)
    return sumolib.net.readNet(str(roads))


def start(folder, vehicles, *flags):
    """On the grid in this folder. `vehicles` are lines of XML."""
    import libsumo

    roads, routes = Path(folder, "grid.net.xml"), Path(folder, "cars.rou.xml")
    routes.write_text("\n".join(["<routes>", *vehicles, "</routes>"]))
    usual = f"--step-length={STEP_S} --default.action-step-length={DECISION_S:g}"
    usual += " --default.carfollowmodel=IDM --no-step-log --no-warnings --xml-validation=never"
    libsumo.start(["sumo", "-n", str(roads), "-r", str(routes), *usual.split(), *flags])


def updates_per_s(junctions, cars, threads):
    import libsumo

    with tempfile.TemporaryDirectory() as folder:
        streets = write_grid(folder, junctions).getEdges()
        start(folder, _random_walks(streets, cars), f"--threads={threads}")
    libsumo.simulationStep(WARM_UP_S)
    running, began = libsumo.vehicle.getIDCount(), time.perf_counter()
    for _ in range(TIMED_STEPS):
        libsumo.simulationStep()
    rate = running * TIMED_STEPS / (time.perf_counter() - began)
    libsumo.close()
    return rate


def _random_walks(streets, cars):
    dice = random.Random(1)
    places = [(street, seat) for street in streets for seat in range(1, 5)]
    lines = []
    for number, (street, seat) in enumerate(dice.sample(places, cars)):
        walk = [street]
        while len(walk) < 10:
            walk.append(dice.choice(list(walk[-1].getOutgoing())))
        way = " ".join(step.getID() for step in walk)
        lines.append(
            f'<vehicle id="{number}" depart="0" departPos="{seat * SPACING_M}">'
            f'<route edges="{way}"/></vehicle>'
        )
    return lines
