"""`roadsim play`: open the game in a window."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from roadsim.cli import world_flags as flags
from roadsim.cli.console import warn
from roadsim.cli.importing import imported
from roadsim.cli.options import parse_size
from roadsim.games.setup import Mode
from roadsim.mapfile.bundled import DEFAULT_MAP
from roadsim.mapfile.osm import is_osm_data


def play(
    source: Annotated[
        str | None,
        typer.Argument(metavar="MAP", help="A map, a bundled map's name, a save or a recording."),
    ] = None,
    cars: flags.Cars = None,
    trips: flags.Trips = None,
    walks: flags.Walks = None,
    police: flags.Police = None,
    reckless: flags.Reckless = None,
    seed: flags.Seed = None,
    orders: flags.Orders = None,
    mode: flags.GameMode = None,
    difficulty: flags.ShiftDifficulty = None,
    auto: flags.Auto = False,
    size: Annotated[
        str | None,
        typer.Option(
            metavar="WxH", help="The window's size. The default is 1280x720, or what fits."
        ),
    ] = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write each order as it is given, for a replay."),
    ] = None,
    tiles: flags.Tiles = None,
    palette: flags.Palette = None,
) -> None:
    """Open the game in a window. F1 lists the controls.

    Without a MAP it opens wrenmouth. Saving the map, a tile or the palette changes the running
    game. OpenStreetMap data is first imported to a map beside it. With --mode grow, MAP is a
    landscape: river, causeway or highway.

    Example: roadsim play classic --cars 80 --size 1600x900 --record evening.orders
    """
    from roadsim.games.grow.landscapes import LANDSCAPES
    from roadsim.runtime.live.recorder import Recorder
    from roadsim.runtime.plan import read_plan
    from roadsim.ui import launch
    from roadsim.ui.kit.options import Options

    window_size = parse_size(size) if size is not None else None
    if source is None:
        source = next(iter(LANDSCAPES)) if mode is Mode.GROW else DEFAULT_MAP
    elif is_osm_data(source):
        source = str(imported(Path(source)))
    plan = read_plan(
        source, orders, cars=cars, trips=trips, walks=walks, police=police, reckless=reckless,
        seed=seed, mode=mode, auto=auto or None, difficulty=difficulty,
    )  # fmt: skip
    flags.protect_inputs({"--record": record}, plan)
    recorder = Recorder(record) if record else None
    if recorder and recorder.earlier:
        warn(f"{record} exists, and will be kept as {recorder.earlier.name}.")
    options = Options(tiles, palette, recorder)
    art = options.art_for(plan.city)
    for warning in art.warnings:
        warn(warning)
    launch.play(plan, art, options, window_size)
