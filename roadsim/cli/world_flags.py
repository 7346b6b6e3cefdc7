"""The flags that `play`, `run` and `render` share. One left at None takes the map's setting."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from roadsim.base.errors import RoadsimError
from roadsim.games.setup import Difficulty, Mode, Setup
from roadsim.runtime.plan import Plan


def _in_range(parameter: typer.CallbackParam, value: Any) -> Any:
    if value is not None:
        try:
            Setup(**{str(parameter.name): value})
        except RoadsimError as error:
            raise RoadsimError(f"--{error.message}") from None
    return value


def _option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, callback=_in_range, show_default=False)


Cars = Annotated[int | None, _option("--cars", "N", "Civilian cars that wander, on no trip.")]
Trips = Annotated[int | None, _option("--trips", "N", "Trips an hour, between all buildings.")]
Walks = Annotated[int | None, _option("--walks", "N", "Walks an hour, between all buildings.")]
Demand = Annotated[
    int, typer.Option(metavar="PERCENT", help="More or fewer of all the trips and walks.")
]
Police = Annotated[int | None, _option("--police", "N", "Police cars.")]
Reckless = Annotated[
    float | None, _option("--reckless", "SHARE", "The share of reckless drivers, from 0 to 1.")
]
Seed = Annotated[
    int | None, _option("--seed", "K", "The same seed gives the same traffic. The default is 1.")
]
GameMode = Annotated[
    Mode | None,
    _option("--mode", "sandbox|dispatch|grow", "Free play, a shift of calls, or a town to grow."),
]
ShiftDifficulty = Annotated[
    Difficulty | None,
    _option("--difficulty", "easy|normal|hard", "How fast a shift's calls come and run out."),
]
Orders = Annotated[
    Path | None,
    typer.Option("--orders", metavar="FILE", help='Timed orders, such as "1.5 goto 1 16,15".'),
]
Auto = Annotated[
    bool, typer.Option("--auto", help="Play a shift, with the nearest free car sent to each call.")
]
Palette = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A palette file, or a bundled one's name.")
]
Tiles = Annotated[Path | None, typer.Option(metavar="DIR", help="A folder of your own tiles.")]


def protect_inputs(outputs: dict[str, Path | None], plan: Plan) -> None:
    """Refuse outputs, given by flag, that would overwrite an input or each other."""
    resumed = plan.saved is not None and plan.ending is None
    taken = [(plan.orders_file, "the orders"), (plan.source, "the file being played")]
    for flag, output in outputs.items():
        for path, what in taken:
            advances_save = flag == "--save" and resumed and path == plan.source
            if output and path and _same_file(output, path) and not advances_save:
                raise RoadsimError(f"{flag} would overwrite {what}. Choose another name.", output)
        taken.append((output, f"the output of {flag}"))


def _same_file(one: Path, other: Path) -> bool:
    try:
        return os.path.samefile(one, other) and os.path.isfile(one)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)
