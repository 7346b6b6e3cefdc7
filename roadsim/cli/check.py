"""roadsim check"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from roadsim.art.color.palette import read_palette
from roadsim.art.pcx import read_pcx
from roadsim.base.assets import PALETTE_SUFFIXES
from roadsim.base.errors import RoadsimError
from roadsim.base.text import counted
from roadsim.city.grid import ISLAND, Form
from roadsim.cli.console import print_json, say, warn
from roadsim.cli.options import JsonFlag
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.reader import read_map
from roadsim.mapfile.syntax.problems import Problem


@dataclass(frozen=True)
class _Verdict:
    kind: str
    summary: str
    facts: dict[str, Any]
    warnings: Sequence[Problem | str] = ()


def check(
    name: Annotated[str, typer.Argument(metavar="FILE", help="A file, folder or bundled map.")],
    as_json: JsonFlag = False,
) -> None:
    """Check a map, a palette, a PCX file or a folder of tiles.

    Lists every problem with its place. Errors exit with 2, and warnings leave the exit code 0.

    Examples:
      roadsim check town.map
      roadsim check classic --json
    """
    verdict = _verdict(name)
    if as_json:
        headlines = [w.headline if isinstance(w, Problem) else w for w in verdict.warnings]
        print_json({"kind": verdict.kind, **verdict.facts, "warnings": headlines})
        return
    for warning in verdict.warnings:
        warn(str(warning))
    ending = counted(len(verdict.warnings), "warning") if verdict.warnings else "No problems"
    say(f"{name}: {verdict.summary}. {ending}.")


def _verdict(name: str) -> _Verdict:
    path = Path(name)
    suffix = path.suffix.lower()
    if os.path.isdir(path) or suffix == ".lst":
        return _of_tiles(path)
    if suffix == ".pcx":
        return _of_picture(path)
    if suffix in PALETTE_SUFFIXES:
        return _of_palette(path)
    try:
        return _of_map(name)
    except RoadsimError:
        if suffix != ".map" and os.path.isfile(path):
            with suppress(RoadsimError):
                return _of_palette(path)
        raise


def _of_map(name: str) -> _Verdict:
    reading = read_map(name)
    city, settings = reading.city, reading.city.settings
    warnings: list[Problem | str] = [*reading.warnings]
    if settings.tiles or settings.palette:
        from roadsim.art.tiles.tileset import tileset_for

        warnings += tileset_for(city).warnings
    counts = _counts(city)
    *some, last = (counted(n, noun) for noun, n in counts.items() if n or noun == "road tile")
    contents = f"{', '.join(some)} and {last}" if some else last
    summary = f"a map of {city.width}x{city.height} with {contents}"
    if reading.garbling:
        summary += f", read as CP437 that was pasted as {reading.garbling.encoding}"
    facts = {"name": city.name, "width": city.width, "height": city.height, "rows": city.rows}
    facts |= {re.sub("[ -]", "_", noun) + "s": count for noun, count in counts.items()}
    return _Verdict("map", summary, facts, warnings)


def _counts(city: CityMap) -> dict[str, int]:
    forms, settings, one_ways = city.forms, city.settings, 0
    if (is_arrow := (forms >= Form.ARROW_EAST) & (forms <= Form.ARROW_NORTH)).any():
        y, x = np.nonzero(is_arrow)
        runs = city.streets.runs_at(x, y, forms[y, x] - Form.ARROW_EAST)
        one_ways = len(np.unique(city.streets.street[runs]))
    return {
        "road tile": int(np.count_nonzero(city.arms)),
        "one-way street": one_ways,
        "roundabout": int(np.count_nonzero(city.tiles == ISLAND)),
        "flyover": int(np.count_nonzero(forms == Form.FLYOVER)),
        "street name": len({street.name for street in settings.streets} - {""}),
        "closed street": len(
            {city.streets.street_at(each.tile) for each in settings.streets if each.closed}
        ),
        "lane layout": len(settings.lanes),
        "barrier": len(settings.barriers),
        "zone": len(settings.zones),
        "crossing": len(settings.crossings),
        "bus line": len(settings.buses),
    }


def _of_palette(path: Path) -> _Verdict:
    colors = read_palette(path).tolist()
    return _Verdict("palette", f"a palette of {counted(len(colors), 'color')}", {"colors": colors})


def _of_picture(path: Path) -> _Verdict:
    picture = read_pcx(path)
    height, width = picture.pixels.shape[:2]
    colors = picture.palette.tolist() if picture.has_palette and picture.palette is not None else []
    warnings = []
    if picture.indexed and not colors:
        warnings.append(f"{path}: warning: it has no palette of its own. Save it with one.")
    depth = f"{len(colors) or 256} colors" if picture.indexed else "24 bits"
    facts = {"width": width, "height": height, "colors": colors}
    return _Verdict("pcx", f"a PCX picture of {width}x{height} in {depth}", facts, warnings)


def _of_tiles(path: Path) -> _Verdict:
    from roadsim.art.tiles.tileset import check_tileset

    tileset = check_tileset(path)
    pictures = counted(tileset.own_images, "picture")
    summary = f"a tile set of {pictures}, {tileset.tile_px} pixels a tile"
    facts = {"tile_px": tileset.tile_px, "pictures": tileset.own_images}
    return _Verdict("tiles", summary, facts, tileset.warnings)
