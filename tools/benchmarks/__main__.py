"""Measures the figures in the docs: `./dev bench [NAME ...]`. Use an idle machine."""

import argparse
import importlib

BENCHMARKS = {
    "town": "trips in Wrenmouth beside SUMO, and a comparison",
    "speed": "the simulation beside SUMO, its scaling, and where the time goes",
    "trips": "the same trips in roadsim, SUMO and UXsim",
    "people": "what a person costs beside a car, and 100,000 people against real time",
    "tenfold": "time and memory with ten times the usual lanes, stages, walks, buses or counts",
    "window": "frames, orders and start-up in the window",
    "edits": "from the mouse or a saved file to the frame that shows the change",
    "life": "following, capacities, the phantom jam and the crash rate",
    "signals": "the signal-control environment, under three controllers",
    "comparing": "what compare marks by chance, and what its counting costs",
    "eta": "the times that police cars are said to need, against those that they take",
    "importing": "a dense town of 3 by 3 km, from OpenStreetMap's format",
    "grow": "scripted players of Grow a town, on each landscape",
    "soak": "24 simulated hours of the default city, and of the classic map",
}

parser = argparse.ArgumentParser(
    prog="./dev bench",
    epilog="\n".join(f"{name}: {what}" for name, what in BENCHMARKS.items()),
    formatter_class=argparse.RawDescriptionHelpFormatter,
)
parser.add_argument("names", nargs="*", metavar="NAME", help="town, if none is named")
for name in parser.parse_args().names or ["town"]:
    if name not in BENCHMARKS:
        parser.error(f"no benchmark is called {name}")
    importlib.import_module(f"tools.benchmarks.{name}").main()
