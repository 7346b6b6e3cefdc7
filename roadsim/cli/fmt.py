"""roadsim fmt"""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated

import typer

from roadsim.cli.console import print_bytes, say, warn
from roadsim.cli.options import ForceFlag, MapArgument, require_free
from roadsim.errors import RoadsimError
from roadsim.files import write_bytes
from roadsim.mapfile.bundled import find_map
from roadsim.mapfile.encodings import grid_text
from roadsim.mapfile.reader import map_bytes, parse_map
from roadsim.mapfile.respell import Spelling, respelled

_NAMES = {Spelling.BOX: "box drawing", Spelling.ASCII: "ASCII", Spelling.CP437: "CP437"}


def fmt(
    map_name: MapArgument,
    spelling: Annotated[Spelling, typer.Option("--to", help="The new spelling.")] = Spelling.BOX,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="Write a copy instead; - prints it."),
    ] = None,
    force: ForceFlag = False,
) -> None:
    """Rewrite a map in box drawing, ASCII or CP437.

    Comments, settings, markers, arrows and o x / \\ stay. A conversion that would change the
    roads is refused.

    Examples:
      roadsim fmt town.map
      roadsim fmt classic --to ascii -o mine.map
    """
    source = find_map(map_name)
    if output is None and source != Path(map_name):
        raise RoadsimError("a bundled map is not rewritten. For a copy, add -o FILE.", map_name)
    target = output or source
    before = map_bytes(source)
    reading = parse_map(grid_text(before, source), source)
    line_end = "\r\n" if b"\r\n" in before or b"\r\0\n" in before else "\n"
    after = respelled(reading, spelling, line_end)

    in_place = os.path.realpath(target) == os.path.realpath(source)
    if target == Path("-"):
        print_bytes(after)
    elif in_place and after == before:
        say(f"{target} is already in {_NAMES[spelling]}.")
    else:
        require_free(target, force or in_place)
        write_bytes(target, after)
        say(f"Wrote {target} in {_NAMES[spelling]}.")
        settings = reading.city.settings
        has_paths = settings.palette or settings.tiles
        if has_paths and parse_map(grid_text(after, target), target).city.settings != settings:
            warn(f"{target}: warning: its palette and tiles paths now start from another folder.")
