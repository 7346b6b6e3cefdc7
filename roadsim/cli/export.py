"""`roadsim export`: hand a town and its traffic to other programs."""

from __future__ import annotations

import math
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Final

import typer

from roadsim.base.errors import RoadsimError
from roadsim.base.files import write_bytes
from roadsim.base.text import counted
from roadsim.cli import world_flags as flags
from roadsim.cli.console import print_json, say, warn
from roadsim.cli.options import JsonFlag, MapArgument, as_typed
from roadsim.cli.progress import progress_bar, status_line
from roadsim.compiled.records import Table
from roadsim.experiments.experiment import LONGEST_S, USUAL_SECONDS, stated_reckless
from roadsim.games.setup import Setup, number
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.reader import load_city
from roadsim.runtime.storage.stored import require_replaceable
from roadsim.sim.demand.flows import Flows
from roadsim.sim.vehicles import Role

GEOJSON_SUFFIXES: Final = (".geojson", ".json")
MOST_ROAD_TILES: Final = 500_000
MOST_TRIPS: Final = 1_000_000  # in a scenario


class Format(StrEnum):
    GEOJSON = "geojson"
    SUMO = "sumo"


def export(
    source: MapArgument,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="OUT", help="A .geojson file, or SUMO's folder."),
    ],
    to: Annotated[
        Format, typer.Option(metavar="geojson|sumo", case_sensitive=False, help="The format.")
    ] = Format.GEOJSON,
    seconds: Annotated[
        float, typer.Option(metavar="S", help="How long to count, or for trips to fall due.")
    ] = USUAL_SECONDS,
    cars: flags.Cars = None,
    trips: flags.Trips = None,
    walks: flags.Walks = None,
    police: flags.Police = None,
    reckless: flags.Reckless = None,
    seed: flags.Seed = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a scenario's files in the folder.")
    ] = False,
    json: JsonFlag = False,
) -> None:
    """Write the streets with their traffic as GeoJSON, or the town as a scenario for SUMO.

    Examples:
      roadsim export wrenmouth -o streets.geojson
      roadsim export wrenmouth --to sumo -o scenario
    """
    number("--seconds", seconds, 1, LONGEST_S)
    setup = Setup(cars, police, reckless, 1 if seed is None else seed, trips=trips, walks=walks)
    city = load_city(source)
    if not city.has_roads:
        raise RoadsimError("this map has no streets to export. Draw some first.", city.source)
    if (tiles := int((city.arms > 0).sum())) > MOST_ROAD_TILES:
        message = f"this map has {tiles:,} road tiles, and the limit is {MOST_ROAD_TILES:,}."
        raise RoadsimError(f"{message} Export a smaller one.", city.source)
    if to is Format.SUMO:
        figures, summary = _export_sumo(city, setup, seconds, output, force)
    else:
        figures, summary = _export_geojson(city, setup, math.ceil(seconds), output)
    if json:
        print_json({"output": str(output), "has_origin": bool(city.settings.origin), **figures})
    else:
        say(summary)


def _export_geojson(
    city: CityMap, setup: Setup, seconds: int, output: Path
) -> tuple[dict[str, Any], str]:
    if output.suffix.lower() not in GEOJSON_SUFFIXES:
        raise RoadsimError("give a name that ends in .geojson, or add --to sumo.", output)
    require_replaceable(output, "GeoJSON file")
    if not city.settings.origin:
        warn(
            "This map does not say where it lies, so it is put at 0° north, 0° east. To place it,"
            ' add a line such as "origin: 52.32,13.63 at 0,0".'
        )
    with progress_bar(each=1) as show_progress:
        from roadsim.experiments.exports.geojson import geojson_of
        from roadsim.experiments.watching.directions import Directions
        from roadsim.experiments.watching.volumes import Counter
        from roadsim.runtime.game import Game

        world = Game.new(city, setup).world
        directions = Directions(city, world.network)
        counter = Counter(directions, world)
        for second in range(seconds):
            show_progress(second, seconds)
            counter.run(1)
        write_bytes(output, geojson_of(directions, counter.volumes()))
    count = len(directions.all)
    summary = f"Wrote {output}: {counted(count, 'line')}, with the traffic of {seconds:,} s."
    return {"features": count}, summary


def _export_sumo(
    city: CityMap, setup: Setup, seconds: float, folder: Path, force: bool
) -> tuple[dict[str, Any], str]:
    settings, flows = city.settings, Flows(city, setup.trips)
    if (expected := flows.expected(seconds)) > MOST_TRIPS:
        message = f"that would be about {expected:,.0f} trips, and the limit is {MOST_TRIPS:,}."
        raise RoadsimError(f"{message} Ask for fewer --seconds.")
    # As in a comparison, which the scenario may be meant to check.
    reckless = (stated_reckless(city) or 0.0) if setup.reckless is None else setup.reckless
    with status_line():
        from roadsim.experiments.exports.folder import write_folder
        from roadsim.experiments.exports.sumo.scenario import scenario_of
        from roadsim.sim.world import Simulation

        empty = replace(city, settings=replace(settings, head_start_s=0.0))
        world = Simulation(empty, 0, 0, reckless, setup.seed)
        trips = flows.timetable(setup.seed, seconds, 1.0, reckless)
        files, counts = scenario_of(world, trips, seconds)
        write_folder(folder, files, force)
    no_route = len(trips) - counts["trip"]
    if not len(trips):
        warn("No trip falls due on this map, so SUMO gets no cars. Add --trips 1000, for example.")
    left_out = _left_out(city, setup, trips)
    missing = left_out + [f"{counted(no_route, 'trip')} with no route"] * bool(no_route)
    lines = [
        f"Wrote {folder}: {', '.join(counted(count, noun) for noun, count in counts.items())}.",
        *[f"Left out: {', '.join(missing)}."] * bool(missing),
        "To run it:",
        f"  netconvert -c {as_typed(folder / 'town.netccfg')}",
        f"  sumo -c {as_typed(folder / 'town.sumocfg')}",
    ]
    figures = {f"{noun.replace(' ', '_')}s": count for noun, count in counts.items()}
    return figures | {"trips_no_route": no_route, "left_out": left_out}, "\n".join(lines)


def _left_out(city: CityMap, setup: Setup, trips: Table) -> list[str]:
    settings = city.settings
    present = {
        "people": Flows(city, setup.walks, on_foot=True),
        "crossings": settings.crossings,
        "deliveries": (trips["role"] == Role.DELIVERY).any(),
        "wandering cars": settings.cars if setup.cars is None else setup.cars,
        "police": settings.police if setup.police is None else setup.police,
    }
    return [name for name, own in present.items() if own]
