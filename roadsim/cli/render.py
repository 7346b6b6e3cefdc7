"""`roadsim render`: draw to a file, with no window."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import numpy as np
import typer
from PIL import Image

from roadsim.art.color.daylight import Daylight
from roadsim.art.filming import moments
from roadsim.art.movie import MAX_GIF_PX, MAX_MOVIE_PIXELS, gif_bytes
from roadsim.art.pcx import is_pcx, read_pcx
from roadsim.art.picture import FIT_PX, Area, Easel, checked_zoom
from roadsim.art.replay import PAGE_SUFFIXES
from roadsim.art.replay.reel import LONGEST_PAGE_S, Reel
from roadsim.art.tiles.tileset import tileset_for
from roadsim.base.errors import RoadsimError
from roadsim.base.files import reading, write_bytes
from roadsim.base.text import quoted
from roadsim.cli import world_flags as flags
from roadsim.cli.console import say, warn
from roadsim.cli.progress import progress_bar
from roadsim.games.setup import LONGEST_RUN_S, number
from roadsim.runtime.plan import Plan, read_plan
from roadsim.runtime.storage.stored import require_replaceable
from roadsim.sim.clock import STEP_S

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

USUAL_PAGE_S: Final = 60.0
USUAL_GIF_S: Final = 10.0
LONGEST_GIF_S: Final = 600
GIF_FIT_PX: Final = 1024
FRAME_STEPS: Final = 2


def render(
    source: Annotated[
        str,
        typer.Argument(metavar="FILE", help="A map, a bundled map's name, a save or a PCX file."),
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="OUT", help="A .png, .gif or .html file to write."),
    ],
    area: Annotated[
        str | None, typer.Option(metavar="X,Y,WxH", help="Draw only these tiles.")
    ] = None,
    zoom: Annotated[
        float | None,
        typer.Option(metavar="Z", help="1 is 40 pixels a tile. By default, a large map is shrunk."),
    ] = None,
    light: Annotated[
        Daylight | None,
        typer.Option(
            metavar="day|dusk|night",
            case_sensitive=False,
            help="The hour. By default, that of the map's clock, or day.",
        ),
    ] = None,
    after: Annotated[
        float | None, typer.Option(metavar="S", help="Simulate this long before drawing.")
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="The length of a GIF (10) or a page (60).")
    ] = None,
    tiles: flags.Tiles = None,
    palette: flags.Palette = None,
    cars: flags.Cars = None,
    trips: flags.Trips = None,
    walks: flags.Walks = None,
    police: flags.Police = None,
    reckless: flags.Reckless = None,
    seed: flags.Seed = None,
    orders: flags.Orders = None,
) -> None:
    """Draw a map or a PCX file as PNG, or traffic as GIF or as a web page. Needs no display.

    A PNG of a map shows empty streets, unless you ask for traffic with --after, --cars or --trips.
    A page is one file that plays the run in any browser, with no network.

    Example: roadsim render classic -o classic.gif --cars 60 --seconds 5 --light dusk
    """
    kind = output.suffix.lower()
    if kind not in (".png", ".gif", *PAGE_SUFFIXES):
        raise RoadsimError(
            "cannot tell what to write. End the name in .png, .gif or .html.", output
        )
    require_replaceable(output, "page" if kind in PAGE_SUFFIXES else "picture")
    traffic_flags = (after, seconds, cars, trips, police, reckless, seed, orders)
    wants_traffic = any(flag is not None for flag in traffic_flags)
    if _is_image(Path(source)):
        if kind in PAGE_SUFFIXES:
            raise RoadsimError("a PCX file has no traffic to play. Write it as .png.", source)
        if wants_traffic or area or tiles or palette or zoom is not None or light:
            raise RoadsimError("a PCX file is drawn as it is. Leave out all flags but -o.", source)
        _write_still(Image.fromarray(read_pcx(Path(source)).rgb), output)
        return

    number("--after", after or 0, 0, LONGEST_RUN_S)
    zoom = None if zoom is None else checked_zoom(zoom)
    plan = read_plan(
        source, orders, cars=cars, trips=trips, walks=walks, police=police, reckless=reckless,
        seed=seed,
    )  # fmt: skip
    flags.protect_inputs({"-o": output}, plan)
    tileset = tileset_for(plan.city, tiles, palette)
    for warning in tileset.warnings:
        warn(warning)
    shown = _parse_area(area) if area else None
    if kind in PAGE_SUFFIXES:
        length_s = number(
            "--seconds", USUAL_PAGE_S if seconds is None else seconds, 1, LONGEST_PAGE_S
        )
        _write_page(
            Reel(plan.city, tileset, shown, light), plan, after or 0, length_s, zoom, output
        )
        return
    fit_px = GIF_FIT_PX if kind == ".gif" else FIT_PX
    easel = Easel(plan.city, tileset, shown, zoom, light, fit_px)
    if kind == ".gif":
        _write_movie(easel, plan, after or 0, USUAL_GIF_S if seconds is None else seconds, output)
    elif wants_traffic or plan.saved or plan.ending:
        # A PNG shows the moment at which the same command's GIF would end.
        after_s = (after or 0) + number("--seconds", seconds or 0, 0, LONGEST_RUN_S)
        with progress_bar() as show_progress:
            (image,) = _frames(easel, plan.start(), after_s, 1, show_progress)
        _write_still(image, output)
    else:
        _write_still(easel.draw(), output)


def _is_image(path: Path) -> bool:
    if path.suffix.lower() == ".pcx":
        return True
    if not os.path.isfile(path):
        return False
    with reading(path, "file") as file:
        start = file.read(4)
    # A UTF-16 map that begins with a blank line starts like a PCX file, as far as the bit depth.
    return is_pcx(start) and start[3:] in (b"\1", b"\2", b"\4", b"\10")


def _parse_area(text: str) -> Area:
    found = re.fullmatch(r"(\d{1,9}),(\d{1,9}),(\d{1,9})[xX×,](\d{1,9})", text.replace(" ", ""))
    if not found:
        raise RoadsimError(
            f"--area takes a tile and a size, such as 4,9,16x10, not {quoted(text)}."
        )
    x, y, width, height = map(int, found.groups())
    return x, y, width, height


def _write_still(image: Image.Image, output: Path) -> None:
    file = io.BytesIO()
    image.save(file, output.suffix[1:])
    write_bytes(output, file.getvalue())
    say(f"Wrote {output}, {image.width}x{image.height} pixels.")


def _write_movie(easel: Easel, plan: Plan, after_s: float, seconds: float, output: Path) -> None:
    frame_s = FRAME_STEPS * STEP_S
    number("--seconds", seconds, 0, LONGEST_GIF_S)
    count, (width, height) = max(1, round(seconds / frame_s)), easel.size
    if count * width * height > MAX_MOVIE_PIXELS or max(width, height) > MAX_GIF_PX:
        raise RoadsimError(
            f"{count:,} frames of {width:,}x{height:,} pixels are too much for a GIF. "
            "Lower --seconds or --zoom, or choose an --area."
        )
    with progress_bar() as show_progress:
        game = plan.start()
        start_s = game.world.time_s + after_s
        lights = {easel.daylight_at(start_s + frame * frame_s) for frame in range(count)}
        expected = np.stack([easel.tileset.colors.table(light) for light in lights])
        movie = gif_bytes(_frames(easel, game, after_s, count, show_progress), frame_s, expected)
    write_bytes(output, movie)
    say(f"Wrote {output}, {width}x{height} pixels, {count * frame_s:g} s.")


def _write_page(
    reel: Reel, plan: Plan, after_s: float, seconds: float, zoom: float | None, output: Path
) -> None:
    from roadsim.art.replay.page import page_bytes

    with progress_bar() as show_progress:
        reel.record(plan.start(), after_s, seconds, show_progress, warn)
    page = page_bytes(plan.city.name, reel, zoom)
    write_bytes(output, page)
    say(f"Wrote {output}, {reel.seconds:g} s in {len(page) / 1e6:.1f} MB. Open it in a browser.")


def _frames(
    easel: Easel, game: Game, after_s: float, count: int, show_progress: Callable[[int, int], None]
) -> Iterator[Image.Image]:
    return map(
        easel.draw, moments(game, easel.scene, after_s, count, FRAME_STEPS, show_progress, warn)
    )
