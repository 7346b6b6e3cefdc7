"""Times SUMO on the same grid as ours, with the same following model, step and time to decide."""

import random
import subprocess
import tempfile
import time
from pathlib import Path

from roadsim.sim.clock import DECISION_S, STEP_S

SPACING_M = 8
WARM_UP_S = 5.0
TIMED_STEPS = round(10 / STEP_S)


def updates_per_s(junctions, block_m, cars, threads):
    import libsumo
    import sumo
    import sumolib

    with tempfile.TemporaryDirectory() as folder:
        roads, trips = Path(folder, "grid.net.xml"), Path(folder, "cars.rou.xml")
        generator = Path(sumo.SUMO_HOME, "bin", "netgenerate")
        layout = f"--grid --grid.number={junctions} --grid.length={block_m} --no-turnarounds"
        subprocess.run([generator, *layout.split(), "-o", roads], check=True, capture_output=True)
        trips.write_text(_random_walks(sumolib.net.readNet(str(roads)).getEdges(), cars))
        flags = f"--step-length={STEP_S} --threads={threads} --default.carfollowmodel=IDM"
        flags += f" --default.action-step-length={DECISION_S:g}"
        quiet = "--no-step-log --no-warnings --xml-validation=never"
        libsumo.start(["sumo", "-n", str(roads), "-r", str(trips), *f"{flags} {quiet}".split()])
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
    return "\n".join(["<routes>", *lines, "</routes>"])
